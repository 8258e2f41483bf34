"""What a comparison shows, and in which order. The terminal, the report and the dashboard only set it in type."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from jurigraph.treaties.alignment import ISSUES
from jurigraph.treaties.comparison.result import Comparison
from jurigraph.treaties.comparison.rows import DIFFERENCES, FORMALITY, IDENTICAL, ONLY_A, ONLY_B
from jurigraph.treaties.judge import RELEVANT, STYLISTIC
from jurigraph.treaties.reports.entries import VERDICTS, Entries, Entry, is_only_renumbered
from jurigraph.treaties.reports.phrases import SIDES, Places, Record, counted, short_list
from jurigraph.treaties.reports.redline import Draft

_MOST_RENUMBERED_ROWS = 3  # more are told in a line
_MOST_OPEN_SENTENCES = 5  # of one side alone, under one issue
_POINTS_SHOWN = 2  # for each issue, so that the summary keeps to a page
_CAUTION = "A model gave these verdicts, and they can be wrong. Read the clauses that you rely on."
_FOLDED = {
    STYLISTIC: "reworded, and read as the same rule",
    FORMALITY: "with no rule: titles, headings or signatures",
    IDENTICAL: "identical",
}


class Block(NamedTuple):
    entries: list[Entry]
    caption: str = ""
    """Stands for the entries while they are out of sight."""
    is_folded: bool = False
    """Shown only on request."""
    is_long: bool = False
    """Shown, though a page may put it a click away."""


class Section(NamedTuple):
    title: str
    blocks: list[Block]
    note: str = ""


class IssueLine(NamedTuple):
    group: str
    issue: str
    a: str
    b: str
    label: str
    verdict: str
    detail: str
    section: str
    """The title of the section that has its clauses."""


class View(NamedTuple):
    names: tuple[str, str]
    are_versions: bool
    headline: str
    notices: list[str]
    issues: list[IssueLine]
    """Empty for versions of one text."""
    sections: list[Section]


def view_of(comparison: Comparison, where: pl.Expr | None, unfold: bool) -> View:
    """`where` chooses rows; the headline still counts them all."""
    rows = (comparison.rows if where is None else comparison.rows.filter(where)).to_dicts()
    places = Places(draft.treaty for draft in comparison.drafts)
    entries = Entries(places, comparison.are_versions)
    headline, lines = _headline(comparison), []
    if comparison.are_versions:
        sections = _by_weight(rows, entries)
    else:
        issues = comparison.issues.to_dicts()
        sections = _by_issue(rows, issues, entries, places)
        lines = [_issue_line(issue) for issue in issues if where is None]
    if unfold:
        sections = [each._replace(blocks=[Block(block.entries) for block in each.blocks]) for each in sections]
    a, b = map(_name, comparison.drafts)
    return View((a, b), comparison.are_versions, headline, list(_notices(comparison)), lines, sections)


def _name(draft: Draft) -> str:
    """Two drafts often have one title, so a file's name comes first."""
    treaty = draft.treaty
    if not draft.source:
        return treaty.name
    return treaty.id + draft.suffix + ("" if treaty.name == treaty.id else f" · {treaty.name}")


def _headline(comparison: Comparison) -> str:
    counts = Counter(comparison.rows["label"])
    if counts.keys() <= {IDENTICAL}:
        return "Nothing differs: the two texts are the same, word for word."
    totals = ", ".join(
        f"{counts[label]:,} {verdict[0].lower()}{verdict[1:]}" for label, verdict in VERDICTS.items() if counts[label]
    )
    if comparison.are_versions:
        return f"Two versions of one text: {totals}. Every change is shown, the weightiest first."
    if counts.keys().isdisjoint(DIFFERENCES):
        return f"Two different treaties, in which no difference of law was found: {totals}."
    return f"Two different treaties: {totals}."


def _notices(comparison: Comparison) -> Iterator[str]:
    for name, draft in zip("AB", comparison.drafts, strict=True):
        if count := draft.treaty.doubled_tails:
            yield f"The file of {name} has the end of {counted(count, 'paragraph')} written twice. It was read once."
    if (comparison.rows["label"] != IDENTICAL).any():
        yield _CAUTION


def _by_weight(rows: Sequence[Record], entries: Entries) -> list[Section]:
    changes = sorted((row for row in rows if row["label"] != IDENTICAL), key=lambda row: -row["weight"])
    weighty = [row for row in changes if row["label"] in DIFFERENCES]
    light = [row for row in changes if row["label"] not in DIFFERENCES]
    renumbered = [row for row in light if is_only_renumbered(row)]
    if len(renumbered) > _MOST_RENUMBERED_ROWS:
        others = [
            *entries.each([row for row in light if not is_only_renumbered(row)]),
            entries.renumberings(renumbered),
        ]
    else:
        others = entries.each(light)
    blocks = {
        "Changes that may alter the law": Block(entries.each(weighty)),
        "Changes that were read as harmless": Block(others),
        "Unchanged": _folded([row for row in rows if row["label"] == IDENTICAL], IDENTICAL, entries),
    }
    return [Section(title, [block]) for title, block in blocks.items() if block.entries]


def _by_issue(rows: Sequence[Record], issues: Sequence[Record], entries: Entries, places: Places) -> list[Section]:
    filed: dict[str, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        filed[row["issue"]][row["label"]].append(row)
    elsewhere = {each["issue"]: [other for other in each["filed_under"] if other != each["issue"]] for each in issues}
    sections = []
    for issue in filter(filed.__contains__, ISSUES):
        own, others = filed[issue], elsewhere.get(issue)
        blocks = [
            Block(entries.each(own[RELEVANT])),
            *(_alone(own[label], side, entries, places) for side, label in zip(SIDES, (ONLY_A, ONLY_B), strict=True)),
            *(_folded(own[label], label, entries) for label in _FOLDED),
        ]
        note = f"Also dealt with under: {'; '.join(others)}." if others else ""
        sections.append(Section(issue, [block for block in blocks if block.entries], note))
    return sections


def _alone(rows: Sequence[Record], side: str, entries: Entries, places: Places) -> Block:
    articles = places.articles(list(dict.fromkeys(row[f"article_{side}"] for row in rows)))
    caption = f"Only in {side.upper()}: {counted(len(rows), 'sentence')}, in {articles}"
    return Block(entries.by_article(rows, side), caption, is_long=len(rows) > _MOST_OPEN_SENTENCES)


def _folded(rows: Sequence[Record], label: str, entries: Entries) -> Block:
    return Block(entries.each(rows), f"{len(rows):,} {_FOLDED[label]}", is_folded=True)


def _issue_line(line: Record) -> IssueLine:
    issue, label = line["issue"], line["label"]
    verdict = {RELEVANT: "Differs", STYLISTIC: "Same rule"}.get(label, VERDICTS[label])
    details = line["differs_in"][:_POINTS_SHOWN]
    if label == RELEVANT:
        if line[RELEVANT] and not details:
            details.append(f"in {counted(line[RELEVANT], 'clause')}")
        if more := [f"{name} adds {line[own]}" for name, own in (("A", ONLY_A), ("B", ONLY_B)) if line[own]]:
            details.append(", ".join(more))
    a, b = (short_list(line[f"articles_{side}"]) for side in SIDES)
    section = issue if issue in line["filed_under"] else line["filed_under"][0]
    return IssueLine(line["group"], issue, a, b, label, verdict, "; ".join(details), section)
