"""The rows of a comparison as a table."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

import polars as pl

from jurigraph.treaties.alignment import OTHER, Alignment
from jurigraph.treaties.comparison.counterparts import SIDES, A, B, Counterparts
from jurigraph.treaties.comparison.rows import IDENTICAL, Cell, Row
from jurigraph.treaties.comparison.weights import weight
from jurigraph.treaties.judge import EDITS, Edit

_TEXTS = pl.List(pl.String)
_SPANS = pl.List(pl.Struct({"start": pl.Int64, "end": pl.Int64, "kind": pl.String}))


def _of_both(**types: Any) -> dict[str, Any]:
    return {f"{name}_{letter}": kind for name, kind in types.items() for letter in "ab"}


SCHEMA = pl.Schema(
    {
        **_of_both(article=pl.String),
        **dict.fromkeys(("a", "b", "label"), pl.String),
        "kinds": _TEXTS,
        "confidence": pl.Float64,
        "category": pl.String,
        **_of_both(title=pl.String, reference=pl.String, lead_in=pl.String, spans=_SPANS),
        "edits": EDITS,
        "weight": pl.Float64,
        "moved": pl.Boolean,
        "issue": pl.String,
        "term": pl.String,
        **_of_both(issues=_TEXTS, used_in=_TEXTS, qualifies=pl.String),
    }
)


class Table:
    def __init__(self, counterparts: Counterparts, alignment: Alignment) -> None:
        self._sides, self._qualified = counterparts.sides, counterparts.qualified
        self._issues = alignment.issues_a, alignment.issues_b
        self._further_issues = alignment.further_issues_a, alignment.further_issues_b
        self._definitions = counterparts.definitions
        self._issues_of_article = cache(self._count_issues)

    def of(self, rows: Sequence[Row]) -> pl.DataFrame:
        return pl.DataFrame([self._values(row) for row in rows], SCHEMA)

    def _values(self, row: Row) -> dict[str, Any]:
        cells = {side: cell for side, cell in enumerate(row.cells) if cell}
        first, label = min(cells), row.label
        issues = {side: self._issues_of(side, cell) for side, cell in cells.items()}
        issue = next((each[0] for each in issues.values() if each[0] != OTHER), OTHER)
        terms = {side: self._definitions[side].terms[cell.passages[0]] for side, cell in cells.items() if cell.passages}
        is_rule = any(self._sides[side].passages[i].is_rule for side, cell in cells.items() for i in cell.passages)
        term = terms.get(A) or terms.get(B)
        values: dict[str, Any] = {
            "label": label,
            "kinds": row.kinds,
            "confidence": row.confidence,
            "category": self._sides[first].categories[cells[first].article],
            "edits": [edit._asdict() for edit in row.edits],
            "weight": weight(row, issue, is_rule),
            "moved": row.is_moved,
            "issue": issue,
            "term": term,
        }
        for side, letter in zip(SIDES, "ab", strict=True):
            own = {
                "spans": _spans(row.edits, side),
                "issues": issues.get(side, []),
                "used_in": self._definitions[side].uses(term) if term and label != IDENTICAL else [],
                **(self._place(side, cells[side]) if side in cells else {}),
            }
            values |= {f"{name}_{letter}": value for name, value in own.items()}
            values[letter] = cells[side].text if side in cells else None
        return values

    def _place(self, side: int, cell: Cell) -> dict[str, str | None]:
        articles = self._sides[side].articles
        qualified = self._qualified[side].by(cell)
        return {
            "article": articles[cell.article].label,
            "title": articles[cell.article].title,
            "reference": cell.reference or None,
            "lead_in": cell.lead_in or None,
            "qualifies": None if qualified is None else articles[qualified].label,
        }

    def _issues_of(self, side: int, cell: Cell) -> list[str]:
        """The main one first. A heading has its article's, and a protocol's item one of the article it qualifies."""
        own = [each for i in cell.passages for each in (self._issues[side][i], *self._further_issues[side][i])]
        article = self._qualified[side].by(cell)
        if article is None and not cell.passages:
            article = cell.article
        if article is not None:
            usual = self._issues_of_article(side, article)
            own = [*([issue for issue in own if issue in usual] or usual[:1]), *own]
        return list(dict.fromkeys(own)) or [OTHER]

    def _count_issues(self, side: int, article: int) -> list[str]:
        """The commonest first."""
        counts = Counter(self._issues[side][index] for index in self._sides[side].extents[article])
        return [issue for issue, _ in counts.most_common()]


def _spans(edits: Sequence[Edit], side: int) -> list[dict[str, Any]]:
    """The changed words of one side. Those of a harmless edit have no kind."""
    places = (((e.start_a, e.end_a) if side == A else (e.start_b, e.end_b), e.kind) for e in edits)
    return [{"start": start, "end": end, "kind": kind} for (start, end), kind in places if start != end]
