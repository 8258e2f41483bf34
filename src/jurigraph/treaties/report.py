"""A comparison as one page of HTML."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import polars as pl
from jinja2 import Environment, PackageLoader

EXPLANATIONS = {
    "modality": "how binding the rule is",
    "negation": "the opposite rule",
    "quantity": "a period, date or amount",
    "scope": "who or what is covered",
    "condition": "a condition or exception",
    "standard": "the legal test",
    "procedure": "the forum or a formal step",
    "duty": "a further right or duty",
    "subject": "another subject",
}


def pieces(text: str, spans: Sequence[Mapping[str, Any]]) -> Iterator[tuple[str, str | None]]:
    """A sentence cut at its spans: each piece with its kind of difference, or None."""
    done = 0
    for span in spans:
        yield text[done : span["start"]], None
        yield text[span["start"] : span["end"]], span["kind"]
        done = span["end"]
    yield text[done:], None


def report_page(name_a: str, name_b: str, rows: pl.DataFrame, summary: pl.DataFrame) -> str:
    environment = Environment(loader=PackageLoader("jurigraph.treaties", "."), autoescape=True, trim_blocks=True)
    sections = [
        (
            counts,
            [
                (folded, list(run))
                for folded, run in groupby(rows.filter(category=counts["category"]).to_dicts(), _is_folded)
            ],
        )
        for counts in summary.to_dicts()
    ]
    return environment.get_template("report.html").render(
        names={"a": name_a, "b": name_b},
        totals=summary.drop("category").sum().row(0, named=True),
        sections=sections,
        explanations=EXPLANATIONS,
        pieces=pieces,
    )


def _is_folded(row: Mapping[str, Any]) -> bool:
    return row["label"] in ("stylistic", "identical")
