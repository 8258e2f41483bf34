"""The summary by issue: where each treaty deals with it, and whether and in what their rules differ."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import starmap
from typing import Any, NamedTuple

import polars as pl

from jurigraph.ingest.treaties.records import Treaty
from jurigraph.treaties.alignment import ISSUES, OTHER
from jurigraph.treaties.alignment.cues import is_bare_lead_in, may_touch
from jurigraph.treaties.alignment.issues import FRAME
from jurigraph.treaties.comparison.rows import DIFFERENCES, FORMALITY, IDENTICAL, ONLY_A, ONLY_B
from jurigraph.treaties.judge import RELEVANT, STYLISTIC
from jurigraph.treaties.judge.rules import Rule
from jurigraph.treaties.judge.units import Quantity, units_of
from jurigraph.treaties.reports.phrases import SIDES, Record, change_of, is_of_place, is_sure

TO_CHECK = "to_check"
"""The label of an issue that a treaty may cover in passing, or whose sentences were not all compared."""
NOT_COMPARED = "not_compared"
_ONLY = dict(zip(SIDES, (ONLY_A, ONLY_B), strict=True))
_COUNTED = (*DIFFERENCES, STYLISTIC, IDENTICAL, NOT_COMPARED)
_SCHEMA: dict[str, Any] = {
    **dict.fromkeys(("group", "issue"), pl.String),
    **dict.fromkeys(("articles_a", "articles_b", "see_a", "see_b"), pl.List(pl.String)),
    "label": pl.String,
    "differs_in": pl.List(pl.String),
    **dict.fromkeys(_COUNTED, pl.Int64),
    "filed_under": pl.List(pl.String),
}
_LONGEST_EXAMPLE = 40  # characters of an edit, both sides together
_FEW_EDITS = 2  # among more, one edit's words are a fragment of a sentence that was written anew


class Coverage(NamedTuple):
    """The rows that deal with one issue."""

    paired: list[Record]
    """On both sides."""
    added: dict[str, list[Record]]
    """For each side, those for which the other treaty has nothing left to compare."""
    not_compared: dict[str, list[Record]]
    """For each side, those that stand in another issue's row, or whose counterpart may stand in one."""

    def of(self, side: str) -> list[Record]:
        return [*self.paired, *self.added[side], *self.not_compared[side]]


def issue_table(rows: Sequence[Record], treaties: Sequence[Treaty]) -> pl.DataFrame:
    """A row counts for each issue that it covers. A formality or a bare lead-in counts for none."""
    labels = {
        side: list(dict.fromkeys(article.label for article in treaty.articles))
        for side, treaty in zip(SIDES, treaties, strict=True)
    }
    return pl.DataFrame([_line(issue, found, rows, labels) for issue, found in coverage(rows).items()], _SCHEMA)


def coverage(rows: Sequence[Record]) -> dict[str, Coverage]:
    """Each issue that either treaty deals with, in the order of `ISSUES`."""
    covering: dict[str, list[tuple[Record, list[str]]]] = defaultdict(list)
    for row in rows:
        if row["label"] != FORMALITY:
            for issue, sides in _issues_of(row).items():
                covering[issue].append((row, sides))
    return {issue: _coverage(issue, covering[issue]) for issue in ISSUES if issue in covering}


def _issues_of(row: Record) -> dict[str, list[str]]:
    """Each issue with the sides that deal with it."""
    issues = {side: row[f"issues_{side}"] for side in SIDES if row[side] is not None}
    if all(is_bare_lead_in(row[side]) for side in issues):
        return {}
    if len(issues) == len(SIDES) and set(issues["a"]).isdisjoint(issues["b"]):
        # Counterparts deal with one issue, though each was given another.
        issues = {side: [row["issue"], *own[1:]] for side, own in issues.items()}
    return {issue: [side for side in issues if issue in issues[side]] for own in issues.values() for issue in own}


def _coverage(issue: str, covering: Sequence[tuple[Record, list[str]]]) -> Coverage:
    paired = [row for row, sides in covering if sides[1:]]
    alone = {side: [row for row, sides in covering if sides == [side]] for side in SIDES}
    found = Coverage(paired, {side: [] for side in SIDES}, {side: [] for side in SIDES})
    if not paired and not all(alone.values()):
        return found._replace(added=alone)

    def is_elsewhere(row: Record) -> bool:
        return row["issue"] != issue or row["label"] not in _ONLY.values()

    for side, other in zip(SIDES, reversed(SIDES), strict=True):
        may_be_met = any(map(is_elsewhere, alone[other]))
        for row in alone[side]:
            (found.not_compared if may_be_met or is_elsewhere(row) else found.added)[side].append(row)
    return found


def _line(issue: str, found: Coverage, rows: Sequence[Record], labels: dict[str, list[str]]) -> dict[str, Any]:
    def articles(side: str, own: Sequence[Record]) -> list[str]:
        return sorted({row[f"article_{side}"] for row in own}, key=labels[side].index)

    mentions = {side: [] if found.of(side) else _mentions(issue, rows, side) for side in SIDES}
    counts = Counter(row["label"] for row in found.paired)
    counts.update({label: len(found.added[side]) for side, label in _ONLY.items()})
    counts[NOT_COMPARED] = sum(map(len, found.not_compared.values()))
    if not all(map(found.of, SIDES)):
        label = TO_CHECK if issue == OTHER or any(mentions.values()) else ONLY_A if found.of("a") else ONLY_B
    elif any(counts[each] for each in DIFFERENCES):
        label = RELEVANT
    else:
        label = TO_CHECK if counts[NOT_COMPARED] else STYLISTIC if counts[STYLISTIC] else IDENTICAL
    return {
        "group": ISSUES[issue],
        "issue": issue,
        **{f"articles_{side}": articles(side, found.of(side)) for side in SIDES},
        **{f"see_{side}": articles(side, mentions[side]) for side in SIDES},
        "label": label,
        "differs_in": _points([row for row in found.paired if row["issue"] == issue]),
        **{each: counts[each] for each in _COUNTED},
        "filed_under": list(dict.fromkeys(row["issue"] for side in SIDES for row in found.of(side))),
    }


def _mentions(issue: str, rows: Sequence[Record], side: str) -> list[Record]:
    """The rows in which a treaty may cover an issue in passing. A preamble names many issues and settles none."""
    if ISSUES[issue] == FRAME:
        return [row for row in rows if issue in row[f"issues_{side}"]]
    rules = (row for row in rows if row[side] and row["label"] != FORMALITY and ISSUES[row["issue"]] != FRAME)
    return [row for row in rules if may_touch(issue, row[side], row[f"issues_{side}"])]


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
