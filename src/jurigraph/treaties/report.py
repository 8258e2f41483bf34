"""A comparison as one page of HTML."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import polars as pl
from jinja2 import Environment, PackageLoader

from jurigraph.options import KINDS


def pieces(text: str, spans: Sequence[Mapping[str, Any]]) -> Iterator[tuple[str, str | None]]:
    """A sentence cut at its spans: each piece with its kind of difference, or None."""
    done = 0
    for span in spans:
        yield text[done : span["start"]], None
        yield text[span["start"] : span["end"]], span["kind"]
        done = span["end"]
    yield text[done:], None


def report_page(name_a: str, name_b: str, rows: pl.DataFrame, summary: pl.DataFrame) -> str:
    environment = Environment(loader=PackageLoader("jurigraph"), autoescape=True, trim_blocks=True)
    environment.globals.update(explanations=KINDS, pieces=pieces)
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
    )


def _is_folded(row: Mapping[str, Any]) -> bool:
    return row["label"] in ("stylistic", "identical")
