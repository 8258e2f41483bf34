"""What a comparison shows, and in which order. The terminal, the report and the dashboard only set it in type."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from jurigraph.treaties.alignment import ISSUES, OTHER
from jurigraph.treaties.comparison.result import Comparison
from jurigraph.treaties.comparison.rows import DIFFERENCES, FORMALITY, IDENTICAL, ONLY_A, ONLY_B
from jurigraph.treaties.judge import RELEVANT, STYLISTIC
from jurigraph.treaties.reports.entries import CONTEXT, VERDICTS, Entries, Entry, Excerpt, is_only_renumbered
from jurigraph.treaties.reports.issues import NOT_COMPARED, TO_CHECK, Coverage, coverage
from jurigraph.treaties.reports.phrases import SIDES, Places, Record, counted, short_list
from jurigraph.treaties.reports.redline import Draft

_MOST_RENUMBERED_ROWS = 3  # more are told in a line
_MOST_OPEN_SENTENCES = 5  # of one side alone, under one issue
_POINTS_SHOWN = 2  # for each issue, so that the summary keeps to a page
_CAUTION = "A model gave these verdicts, and they can be wrong. Read the clauses that you rely on."
_FINDINGS = {
    RELEVANT: "Differs",
    STYLISTIC: "Same rule",
    IDENTICAL: "Identical",
    ONLY_A: "None found in B",
    ONLY_B: "None found in A",
    TO_CHECK: "Check",
}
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
        sections = _by_issue(rows, issues, coverage(rows) if where is None else {}, entries, places)
        lines = [_issue_line(issue, places) for issue in issues if where is None]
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


def _by_issue(
    rows: Sequence[Record], issues: Sequence[Record], covered: dict[str, Coverage], entries: Entries, places: Places
) -> list[Section]:
    apart = {issue: found for issue, found in covered.items() if any(found.not_compared.values())}
    filed: dict[str, dict[str, list[Record]]] = {issue: defaultdict(list) for issue in apart}
    for row in rows:
        found, side = apart.get(row["issue"]), {ONLY_A: "a", ONLY_B: "b"}.get(row["label"])
        if not (found and side and row in found.not_compared[side]):
            filed.setdefault(row["issue"], defaultdict(list))[row["label"]].append(row)
    notes = {line["issue"]: _section_note(line, places) for line in issues}
    sections = []
    for issue in filter(filed.__contains__, ISSUES):
        own = filed[issue]
        blocks = [
            Block(entries.each(own[RELEVANT])),
            *([_side_by_side(apart[issue], entries)] if issue in apart else []),
            *(_alone(own[label], side, entries, places) for side, label in zip(SIDES, (ONLY_A, ONLY_B), strict=True)),
            *(_folded(own[label], label, entries) for label in _FOLDED),
        ]
        sections.append(Section(issue, [block for block in blocks if block.entries], notes.get(issue, "")))
    return sections


def _section_note(line: Record, places: Places) -> str:
    others = [other for other in line["filed_under"] if other != line["issue"]]
    notes = [f"Also dealt with under: {'; '.join(others)}"] if others else []
    return " ".join(f"{note}." for note in [*_pointers(line, places), *notes])


def _pointers(line: Record, places: Places) -> list[str]:
    return [f"{side.upper()} may cover it in {places.articles(see)}" for side in SIDES if (see := line[f"see_{side}"])]


def _side_by_side(found: Coverage, entries: Entries) -> Block:
    """A sentence has one row, so where it covers a second issue it is shown again, with no verdict on its words."""
    shown = {side: found.not_compared[side] or found.of(side) for side in SIDES}
    a, b = (_joined([getattr(entry, side) for entry in entries.by_article(shown[side], side)]) for side in SIDES)
    entry = Entry(TO_CHECK, "Not compared", ["read these side by side"], a, b, [])
    is_long = max(map(len, shown.values())) > _MOST_OPEN_SENTENCES
    return Block([entry], "Not compared: sentences of both treaties on this issue", is_long=is_long)


def _joined(excerpts: Sequence[Excerpt]) -> Excerpt:
    first, *later = excerpts
    rest = [piece for each in later for piece in ((f"\n{each.place}\n", CONTEXT), *each.pieces)]
    return Excerpt(first.place, [*first.pieces, *rest])


def _alone(rows: Sequence[Record], side: str, entries: Entries, places: Places) -> Block:
    articles = places.articles(list(dict.fromkeys(row[f"article_{side}"] for row in rows)))
    caption = f"No counterpart found for {counted(len(rows), 'sentence')} of {side.upper()}, in {articles}"
    return Block(entries.by_article(rows, side), caption, is_long=len(rows) > _MOST_OPEN_SENTENCES)


def _folded(rows: Sequence[Record], label: str, entries: Entries) -> Block:
    return Block(entries.each(rows), f"{len(rows):,} {_FOLDED[label]}", is_folded=True)


def _issue_line(line: Record, places: Places) -> IssueLine:
    issue, label = line["issue"], line["label"]
    details = [*line["differs_in"][:_POINTS_SHOWN], *_pointers(line, places)]
    if label == RELEVANT:
        if line[RELEVANT] and not details:
            details.append(f"in {counted(line[RELEVANT], 'clause')}")
        if more := [f"{name} adds {line[own]}" for name, own in (("A", ONLY_A), ("B", ONLY_B)) if line[own]]:
            details.append(", ".join(more))
    if line[NOT_COMPARED]:
        details.append(f"{line[NOT_COMPARED]} not compared" if label == RELEVANT else "in both, but not all compared")
    if issue == OTHER and label == TO_CHECK:
        details.append("these sentences fit no issue")
    a, b = (short_list(line[f"articles_{side}"]) for side in SIDES)
    section = issue if line[NOT_COMPARED] or issue in line["filed_under"] else line["filed_under"][0]
    return IssueLine(line["group"], issue, a, b, label, _FINDINGS[label], "; ".join(details), section)
