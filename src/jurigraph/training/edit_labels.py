"""The model-labelled edits. They are stored as pointers into EDIT, with only our own words written out."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import polars as pl

from jurigraph.treaties.network import MODELS
from jurigraph.treaties.training.edit import pointed_texts, with_sentences

TRAINING, WEIGHING, MEASURING = "training", "weighing", "measuring"
"""What written edits are for: the edit model, the weighing of its scores, and nothing but the figures."""


class Replacement(NamedTuple):
    start: int
    end: int
    words: str


def edited(text: str, replacements: Iterable[Replacement]) -> str:
    for start, end, words in sorted(replacements, reverse=True):
        text = text[:start] + words + text[end:]
    return " ".join(text.split())


def replacements_of(written: str) -> list[Replacement]:
    return [Replacement(*each) for each in json.loads(written)]


def written_edits(folder: Path) -> pl.DataFrame:
    """Edits as a party would make them: `set, label, kind, among_rewordings, treaty, replacements, a, b`."""
    edits = pl.read_csv(MODELS / "edits.csv", glob=False)
    originals = pointed_texts(folder, edits.select("treaty", "span").rows())
    changed = [edited(a, replacements_of(each)) for a, each in zip(originals, edits["replacements"], strict=True)]
    return edits.with_columns(a=pl.Series(originals), b=pl.Series(changed))


def marked_pairs(folder: Path) -> pl.DataFrame:
    """Real pairs that hold the corpus's commonest edits. `marks` lists the edits that change the law.

    In `4-9/4-12=scope?` stand the characters in a and in b, the kind, and a question mark if the label is unsure.
    """
    return with_sentences(folder, pl.read_csv(MODELS / "marks.csv", glob=False))


def measuring_pairs(folder: Path) -> pl.DataFrame:
    """Pairs from test treaties, from which nothing learns."""
    return with_sentences(folder, pl.read_csv(MODELS / "measuring-pairs.csv", glob=False))
