"""What the judge says of a pair of sentences, and of each edit between them."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from jurigraph import options

STYLISTIC, RELEVANT, IRRELEVANT = LABELS = ("stylistic", "relevant", "irrelevant")
KINDS = tuple(options.KINDS)


class Edit(NamedTuple):
    """Words of A, and what B has in their place. Either may be empty."""

    a: str
    b: str
    label: str
    kind: str | None
    """The likeliest, for a relevant edit."""
    reason: str
    confidence: float | None
    """None for what is a fact, such as a new number on a paragraph."""
    start_a: int | None = None
    end_a: int | None = None
    start_b: int | None = None
    end_b: int | None = None


def kinds_of(edits: Iterable[Edit]) -> list[str]:
    return in_order(edit.kind for edit in edits)


def in_order(kinds: Iterable[str | None]) -> list[str]:
    """Each once."""
    named = set(kinds)
    return [kind for kind in KINDS if kind in named]


class Verdict(NamedTuple):
    label: str
    kinds: list[str]
    confidence: float
    edits: list[Edit]


def verdict_table(verdicts: Iterable[Verdict]) -> pl.DataFrame:
    """`label, kinds, confidence`."""
    schema = pl.Schema({"label": pl.String(), "kinds": pl.List(pl.String), "confidence": pl.Float64()})
    return pl.DataFrame([verdict[: len(schema)] for verdict in verdicts], schema, orient="row")


EDITS = pl.List(
    pl.Struct(
        {
            **dict.fromkeys(("a", "b", "label", "kind", "reason"), pl.String),
            "confidence": pl.Float64,
            **dict.fromkeys(("start_a", "end_a", "start_b", "end_b"), pl.Int64),
        }
    )
)
