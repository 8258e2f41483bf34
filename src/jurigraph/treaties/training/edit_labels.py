"""The model-labelled edits. They are stored as pointers into EDIT, with only our own words written out."""

import json
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import polars as pl

from jurigraph.treaties.network import MODELS
from jurigraph.treaties.training.edit import pointed_texts, with_sentences

TRAINING, WEIGHING, MEASURING = "training", "weighing", "measuring"
"""What written edits are for: the edit model, the weighing of its scores, and nothing but the figures."""
_CLEARANCE = 12  # characters between edits that are made together, so that they stay apart and grammatical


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


def reach(edit: Sequence[Replacement]) -> tuple[int, int]:
    return edit[0].start, edit[-1].end


def distance(one: tuple[int, int], other: tuple[int, int]) -> int:
    """Less than nothing where the two ranges overlap."""
    return max(one[0], other[0]) - min(one[1], other[1])


def are_apart(one: Sequence[Replacement], other: Sequence[Replacement]) -> bool:
    return distance(reach(one), reach(other)) > _CLEARANCE


def written_edits(folder: Path) -> pl.DataFrame:
    """Edits as a party would make them: `set, label, kind, among_rewordings, treaty, replacements, a, b`."""
    edits = pl.read_csv(MODELS / "edits.csv", glob=False)
    originals = pointed_texts(folder, edits.select("treaty", "span").rows())
    changed = [edited(a, replacements_of(each)) for a, each in zip(originals, edits["replacements"], strict=True)]
    return edits.with_columns(a=pl.Series(originals), b=pl.Series(changed))


def edits_as_pairs(edits: pl.DataFrame) -> pl.DataFrame:
    """With the columns of labelled pairs, and `is_one_edit`."""
    return edits.select("a", "b", "label", kinds="kind", sure=True, is_one_edit=~pl.col("among_rewordings"))


def with_rewordings(edits: pl.DataFrame) -> pl.DataFrame:
    """Each edit again, made together with those harmless edits of its sentence that fit beside it."""
    rows = {}
    for (text,), group in edits.group_by("a", maintain_order=True):
        harmless = [replacements_of(each) for each in group.filter(pl.col("kind").is_null())["replacements"]]
        for row in group.to_dicts():
            made = [replacements_of(row["replacements"])]
            for rewording in harmless:
                if all(are_apart(rewording, each) for each in made):
                    made.append(rewording)
            if len(made) > 1:
                changed = edited(text, chain(*made))
                rows[text, changed] = {**row, "b": changed, "among_rewordings": True}
    return pl.DataFrame(list(rows.values()), edits.schema)


def marked_pairs(folder: Path) -> pl.DataFrame:
    """Real pairs that hold the corpus's commonest edits. `marks` lists the edits that change the law.

    In `4-9/4-12=scope?` stand the characters in a and in b, the kind, and a question mark if the label is unsure.
    """
    return with_sentences(folder, pl.read_csv(MODELS / "marks.csv", glob=False))
