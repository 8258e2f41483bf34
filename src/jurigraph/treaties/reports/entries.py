"""Rows as a reader sees them: a verdict, each side's place and marked words, and notes on the edits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from jurigraph.treaties.comparison.rows import FORMALITY, HEADING, IDENTICAL, ONLY_A, ONLY_B
from jurigraph.treaties.judge import RELEVANT, STYLISTIC
from jurigraph.treaties.reports.phrases import SIDES, Places, Record, counted, describe_edits, is_of_place

CONTEXT = "context"
VERDICTS = {
    RELEVANT: "Relevant",
    ONLY_A: "Only in A",
    ONLY_B: "Only in B",
    STYLISTIC: "Stylistic",
    FORMALITY: "Formality",
    IDENTICAL: "Identical",
}
# Sentences of different treaties have many long edits. Their words stand in full in the marked text.
_LONGEST_QUOTATION = 50  # characters


class Excerpt(NamedTuple):
    place: str
    pieces: list[tuple[str, str | None]]
    """Each with the label of its edit, or `context` for a lead-in or a paragraph's number, or None if unchanged.

    An empty piece with a label is where the other side has more words.
    """


class Entry(NamedTuple):
    label: str
    verdict: str
    tags: list[str]
    a: Excerpt | None
    b: Excerpt | None
    notes: list[str]


def pieces(text: str, spans: Sequence[Record]) -> Iterator[tuple[str, str | None]]:
    """A sentence cut at its spans: each piece with its kind of difference, or None."""
    done = 0
    for span in spans:
        yield text[done : span["start"]], None
        yield text[span["start"] : span["end"]], span["kind"]
        done = span["end"]
    yield text[done:], None


def is_only_renumbered(row: Record) -> bool:
    return row["label"] == STYLISTIC and not row["moved"] and all(map(is_of_place, row["edits"]))


class Entries:
    def __init__(self, places: Places, are_versions: bool) -> None:
        self._places, self._are_versions = places, are_versions

    def each(self, rows: Sequence[Record]) -> list[Entry]:
        """One for each row."""
        return [self._entry(row, rows[index - 1] if index else None) for index, row in enumerate(rows)]

    def by_article(self, rows: Sequence[Record], side: str) -> list[Entry]:
        """Rows of one side only, as one entry for each article."""
        entries = []
        for _, same in groupby(rows, lambda row: (row[f"article_{side}"], row[f"qualifies_{side}"])):
            run = list(same)
            excerpt = Excerpt(self._places.of(run[0], side, has_paragraph=False), list(_running_text(run, side)))
            a, b = (excerpt if each == side else None for each in SIDES)
            notes = list(dict.fromkeys(line for row in run for line in self._places.consequences(row)))
            label = run[0]["label"]
            entries.append(Entry(label, VERDICTS[label], [counted(len(run), "sentence")], a, b, notes))
        return entries

    def renumberings(self, rows: Sequence[Record]) -> Entry:
        """One line for the articles, and one for the paragraphs of each article."""
        numbers: dict[str, list[str]] = defaultdict(list)
        for row in rows:
            is_article = row["reference_a"] == HEADING
            what = "Articles" if is_article else f"Paragraphs of {self._places.article(row['article_a'])}"
            numbers[what] += [f"{edit['a'] or 'none'} → {edit['b'] or 'none'}" for edit in row["edits"]]
        notes = [f"{what}: {', '.join(changes)}" for what, changes in numbers.items()]
        return Entry(STYLISTIC, "Renumbered", ["the same words"], None, None, notes)

    def _entry(self, row: Record, before: Record | None) -> Entry:
        tags = ["moved"] if row["moved"] else []
        if row["label"] in (RELEVANT, STYLISTIC) and row["confidence"] is not None:
            tags.append(f"{row['confidence']:.0%} confident")
        a, b = (None if row[side] is None else self._excerpt(row, side, before) for side in SIDES)
        notes = describe_edits(row["edits"], None if self._are_versions else _LONGEST_QUOTATION)
        if not is_only_renumbered(row):
            notes += self._places.consequences(row)
        return Entry(row["label"], VERDICTS[row["label"]], tags, a, b, notes)

    def _excerpt(self, row: Record, side: str, before: Record | None) -> Excerpt:
        lead_in = row[f"lead_in_{side}"]
        is_just_shown = before and lead_in in (before[side], before[f"lead_in_{side}"])
        context = [(f"{lead_in}\n", CONTEXT)] if lead_in and not is_just_shown else []
        return Excerpt(self._places.of(row, side), [*context, *_marked(row, side)])


def _marked(row: Record, side: str) -> Iterator[tuple[str, str | None]]:
    if row["a"] is None or row["b"] is None:
        return iter([(row[side], STYLISTIC if row["label"] == FORMALITY else RELEVANT)])
    spans = [
        {"start": edit[f"start_{side}"], "end": edit[f"end_{side}"], "kind": edit["label"]}
        for edit in row["edits"]
        if not is_of_place(edit)
    ]
    return pieces(row[side], spans)


def _running_text(rows: Sequence[Record], side: str) -> Iterator[tuple[str, str | None]]:
    shown, paragraph = {None}, None
    for index, row in enumerate(rows):
        lead_in, reference = row[f"lead_in_{side}"], row[f"reference_{side}"]
        if index:
            yield " " if reference and reference == paragraph else "\n", None
        if lead_in not in shown:
            yield f"{lead_in}\n", CONTEXT
        if reference and reference != paragraph:
            yield f"¶ {reference} ", CONTEXT
        yield row[side], None
        shown |= {lead_in, row[side]}
        paragraph = reference
