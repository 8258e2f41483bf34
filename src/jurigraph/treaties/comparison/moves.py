"""Sentences that stand in another place, or under another number."""

from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from jurigraph.treaties.alignment import Match
from jurigraph.treaties.comparison.counterparts import SIDES, A, B, Counterparts
from jurigraph.treaties.comparison.rows import Row, fact
from jurigraph.treaties.comparison.sides import Passage

_KIND = "scope"  # a rule in another place applies to other things
_OWN_PLACE = ("this article", "the present article")


def out_of_order(places: Sequence[int]) -> set[int]:
    """The fewest positions without which these distinct numbers ascend."""
    kept = Indel.opcodes(places, sorted(places)).as_matching_blocks()
    return set(range(len(places))).difference(*(range(run.a, run.a + run.size) for run in kept))


def note_moves(rows: Sequence[Row], counterparts: Counterparts) -> None:
    """`rows` has one for each match."""
    by_articles: dict[tuple[int, int], list[tuple[Row, Match]]] = defaultdict(list)
    for row, match in zip(rows, counterparts.matches, strict=True):
        by_articles[counterparts.articles_of(match)].append((row, match))
    for (in_a, in_b), paired in by_articles.items():
        if counterparts.articles.get(in_a) != in_b:
            for row, match in paired:
                if counterparts.are_versions or _names_its_article(row):
                    _note_move(row, match, counterparts, "moved to another article")
        elif counterparts.are_versions:
            _note_within_article(paired, counterparts)


def _names_its_article(row: Row) -> bool:
    """Different treaties arrange their rules differently, which matters only where a rule depends on its place."""
    return all(cell and any(words in cell.text.lower() for words in _OWN_PLACE) for cell in row.cells)


def _note_within_article(paired: Sequence[tuple[Row, Match]], counterparts: Counterparts) -> None:
    reordered = out_of_order([match.b[0] for _, match in paired])
    renumberings: set[tuple[tuple[str, ...], ...]] = set()
    for position, (row, match) in enumerate(paired):
        a, b = _first_passages(match, counterparts)
        if _is_in_another_list(a, b, counterparts):
            _note_move(row, match, counterparts, "moved to another list")
        elif position in reordered and not (a.lead_in and b.lead_in):
            _note_move(row, match, counterparts, "moved within the article")
        elif position in reordered:
            row.is_moved = True
            row.edits.append(fact(a.reference, b.reference, "the list has another order"))
        elif a.reference != b.reference and (renumbering := _renumbering(a, b)) not in renumberings:
            renumberings.add(renumbering)
            row.edits.append(fact(a.reference, b.reference, "the paragraph has another number"))


def _is_in_another_list(a: Passage, b: Passage, counterparts: Counterparts) -> bool:
    if a.opener is None and b.opener is None:
        return False
    openers = [
        None if each.opener is None else counterparts.match_of[side].get(each.opener)
        for side, each in enumerate((a, b))
    ]
    return openers[A] != openers[B] and a.lead_in != b.lead_in


def _renumbering(a: Passage, b: Passage) -> tuple[tuple[str, ...], ...]:
    """`3(a)` for `4(a)` says no more than `3` for `4`."""
    old, new = a.paragraphs, b.paragraphs
    if old == new:  # a footnote's number, or a letter's case
        return (a.reference,), (b.reference,)
    while old and new and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    return old, new


def _note_move(row: Row, match: Match, counterparts: Counterparts, reason: str) -> None:
    passages = _first_passages(match, counterparts)
    old, new = (counterparts.sides[side].place(passages[side]) for side in SIDES)
    row.is_moved = True
    row.edits.append(fact(old, new, reason, _KIND))


def _first_passages(match: Match, counterparts: Counterparts) -> tuple[Passage, Passage]:
    return counterparts.sides[A].passages[match.a[0]], counterparts.sides[B].passages[match.b[0]]
