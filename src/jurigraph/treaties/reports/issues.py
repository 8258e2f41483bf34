"""The summary by issue: where each treaty deals with it, and whether and in what their rules differ."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import starmap
from typing import Any

import polars as pl

from jurigraph.ingest.treaties.records import Treaty
from jurigraph.treaties.alignment import ISSUES
from jurigraph.treaties.comparison.rows import DIFFERENCES, FORMALITY, IDENTICAL, ONLY_A, ONLY_B
from jurigraph.treaties.judge import RELEVANT, STYLISTIC
from jurigraph.treaties.judge.rules import Rule
from jurigraph.treaties.judge.units import Quantity, units_of
from jurigraph.treaties.reports.phrases import SIDES, Record, change_of, is_of_place, is_sure

_COUNTED = (*DIFFERENCES, STYLISTIC, IDENTICAL)
_SCHEMA: dict[str, Any] = {
    **dict.fromkeys(("group", "issue"), pl.String),
    **dict.fromkeys(("articles_a", "articles_b"), pl.List(pl.String)),
    "label": pl.String,
    "differs_in": pl.List(pl.String),
    **dict.fromkeys(_COUNTED, pl.Int64),
    "filed_under": pl.List(pl.String),
}
_LONGEST_EXAMPLE = 40  # characters of an edit, both sides together
_FEW_EDITS = 2  # among more, one edit's words are a fragment of a sentence that was written anew


def issue_table(rows: Sequence[Record], treaties: Sequence[Treaty]) -> pl.DataFrame:
    """A row counts for each issue that it covers. A formality counts for none."""
    covering: dict[str, list[tuple[Record, list[str]]]] = defaultdict(list)
    for row in rows:
        if row["label"] != FORMALITY:
            for issue, sides in _coverage(row).items():
                covering[issue].append((row, sides))
    labels = [list(dict.fromkeys(article.label for article in treaty.articles)) for treaty in treaties]
    return pl.DataFrame([_line(issue, covering[issue], labels) for issue in ISSUES if issue in covering], _SCHEMA)


def _coverage(row: Record) -> dict[str, list[str]]:
    """Each issue with the sides that deal with it."""
    issues = {side: row[f"issues_{side}"] for side in SIDES if row[side] is not None}
    if len(issues) == len(SIDES) and set(issues["a"]).isdisjoint(issues["b"]):
        # Counterparts deal with one issue, though each was given another.
        issues = {side: [row["issue"], *own[1:]] for side, own in issues.items()}
    return {issue: [side for side in issues if issue in issues[side]] for own in issues.values() for issue in own}


def _line(issue: str, covering: Sequence[tuple[Record, list[str]]], labels: Sequence[Sequence[str]]) -> dict[str, Any]:
    articles = {}
    for side, in_order in zip(SIDES, labels, strict=True):
        found = {row[f"article_{side}"] for row, sides in covering if side in sides}
        articles[side] = [label for label in in_order if label in found]
    counts = Counter(row["label"] if sides[1:] else ONLY_A if sides == ["a"] else ONLY_B for row, sides in covering)
    if not all(articles.values()):
        label = ONLY_A if articles["a"] else ONLY_B
    elif any(counts[each] for each in DIFFERENCES):
        label = RELEVANT
    else:
        label = STYLISTIC if counts[STYLISTIC] else IDENTICAL
    return {
        "group": ISSUES[issue],
        "issue": issue,
        **{f"articles_{side}": articles[side] for side in SIDES},
        "label": label,
        "differs_in": _points([row for row, sides in covering if sides[1:] and row["issue"] == issue]),
        **{each: counts[each] for each in _COUNTED},
        "filed_under": list(dict.fromkeys(row["issue"] for row, _ in covering)),
    }


def _points(rows: Sequence[Record]) -> list[str]:
    """In what the rows differ, the surest first."""
    edits = [
        (edit, len(row["edits"]) <= _FEW_EDITS) for row in rows for edit in row["edits"] if edit["label"] == RELEVANT
    ]
    edits.sort(key=lambda each: (not is_sure(each[0]), -(each[0]["confidence"] or 1)))
    return list(dict.fromkeys(filter(None, starmap(_point, edits))))


def _point(edit: Record, is_among_few: bool) -> str | None:
    """An edit's figures or its words, where they speak for themselves; or else its reason, if that is sure."""
    if edit["reason"] in (Rule.PERIOD.reason, Rule.AMOUNT.reason):
        a, b = (_figures(edit[side]) for side in SIDES)
        if len(a) == len(b) == 1:
            return change_of({**edit, "a": a[0], "b": b[0]})
    is_quotable = not is_of_place(edit) and edit["a"] != edit["b"] and len(edit["a"] + edit["b"]) <= _LONGEST_EXAMPLE
    if is_quotable and (is_among_few or (is_sure(edit) and edit["a"] and edit["b"])):
        return change_of(edit)
    return str(edit["reason"]) if is_sure(edit) else None


def _figures(text: str) -> list[str]:
    return [text[unit.start : unit.end] for unit in units_of(text) if isinstance(unit.meaning, Quantity)]
