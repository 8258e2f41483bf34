"""Tables of sentence pairs."""

from pathlib import Path

import polars as pl

from jurigraph.errors import InputError
from jurigraph.ingest.files import reading
from jurigraph.ingest.language import is_foreign
from jurigraph.ingest.sheets import ROW, Header, read_sheets
from jurigraph.treaties.judge import LABELS

_SIDES = {"a": "a sentence_a text_a sentence1", "b": "b sentence_b text_b sentence2"}
_PAIRS = Header(_SIDES, lambda found: len(found) == 2, "Name the columns of sentences a and b.")
_LABELLED = Header(
    {
        **_SIDES,
        "label": "label",
        "kinds": "kinds",
        "sure": "sure",
        "treaty_a": "treaty_a doc1",
        "treaty_b": "treaty_b doc2",
    },
    lambda found: {"a", "b", "label"} <= found,
    "Name the columns a, b and label; kinds and sure are optional.",
)


def read_pairs(path: Path, header: Header = _PAIRS) -> pl.DataFrame:
    with reading(path):
        pairs = pl.concat(read_sheets(path, header), how="diagonal")
        half = pairs.filter(pl.col("a").is_null() | pl.col("b").is_null())
        if half.height:
            raise InputError(f"row {half[ROW][0]} lacks a sentence. Fill in both a and b, or delete the row.")
    return pairs


def read_labelled_pairs(path: Path) -> pl.DataFrame:
    """`a, b, label, kinds, treaty_a, treaty_b, sure`."""
    pairs = pl.concat(
        [
            read_pairs(path, _LABELLED),
            pl.DataFrame(schema=dict.fromkeys(("kinds", "sure", "treaty_a", "treaty_b"), pl.String)),
        ],
        how="diagonal",
    )
    pairs = pairs.with_columns(
        pl.col("label").str.to_lowercase().replace("stylystic", LABELS[0]).fill_null("")
    )  # sic, in the paper's
    wrong = pairs.filter(~pl.col("label").is_in(LABELS))
    if wrong.height:
        raise InputError(f"{path}: row {wrong[ROW][0]} has the label {wrong['label'][0]!r}. Use {', '.join(LABELS)}.")
    is_sure = ~pl.col("sure").str.to_lowercase().is_in(["false", "no", "0"]).fill_null(False)
    return pairs.select("a", "b", "label", "kinds", "treaty_a", "treaty_b", sure=is_sure)


def check_english(pairs: pl.DataFrame) -> None:
    sample = pairs.gather_every(max(1, pairs.height // 50))
    for side in "ab":
        if sum(is_foreign(text) for text in sample[side]) > sample.height / 2:
            raise InputError(f"The sentences in {side} are not English, and the judge knows only English.")
