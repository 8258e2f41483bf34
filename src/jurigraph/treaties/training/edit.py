"""EDIT as training data: its treaties, the split between training and test, and labels as pointers into it."""

import hashlib
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import polars as pl

from jurigraph.errors import InputError, JurigraphError
from jurigraph.ingest.documents import read_treaty
from jurigraph.ingest.files import reading
from jurigraph.ingest.markup import parse_xml
from jurigraph.ingest.treaties.records import Treaty
from jurigraph.progress import track
from jurigraph.treaties.network import MODELS

LABELS = MODELS / "labels.csv"


def is_test_treaty(treaty_id: str) -> bool:
    """No shipped model learns from these."""
    return hashlib.sha256(treaty_id.encode()).digest()[0] % 4 == 0


def read_edit(folder: Path) -> list[Treaty]:
    treaties = []
    for path in track(sorted(folder.glob("*.xml")), "Reading EDIT"):
        try:
            treaties.append(read_treaty(path))
        except InputError:
            continue  # EDIT has empty files, and entries without a text
    if not treaties:
        raise JurigraphError(f"{folder} holds no treaties in XML. `jurigraph fetch edit` downloads them.")
    return treaties


@cache
def flat_text(path: Path) -> str:
    """What pointers count in: all text of the file in NFC, with one space between words and between elements."""
    with reading(path):
        pieces = map(str, parse_xml(path.read_bytes()).itertext())
        return unicodedata.normalize("NFC", " ".join(" ".join(pieces).split()))


def pointed_texts(folder: Path, pointers: Iterable[tuple[str, str]]) -> list[str]:
    """A pointer is a treaty, and ranges of its flat text such as `120-180 185-240`."""
    texts = []
    for treaty, spans in pointers:
        bounds = (span.split("-") for span in spans.split())
        texts.append(" ".join(flat_text(folder / f"{treaty}.xml")[int(start) : int(end)] for start, end in bounds))
    return texts


def with_sentences(folder: Path, labels: pl.DataFrame) -> pl.DataFrame:
    """Adds the sentences `a` and `b` to which `treaty_a, spans_a, treaty_b, spans_b` point."""
    return labels.with_columns(
        pl.Series(side, pointed_texts(folder, labels.select(f"treaty_{side}", f"spans_{side}").rows())) for side in "ab"
    )


def labelled_pairs(folder: Path) -> pl.DataFrame:
    """The shipped labels, with their sentences."""
    return with_sentences(folder, pl.read_csv(LABELS, glob=False))
