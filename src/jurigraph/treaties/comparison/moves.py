"""Sentences that stand in another place, or under another number."""

from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from jurigraph.treaties.alignment import Match
from jurigraph.treaties.comparison.counterparts import SIDES, A, B, Counterparts
from jurigraph.treaties.comparison.rows import Row, fact
from jurigraph.treaties.comparison.sides import Passage

KIND_OF_MOVE = "scope"  # a rule in another place applies to other things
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
    # A note has no order of its own: it follows its mark.
    in_body = [match for _, match in paired if _first_passages(match, counterparts)[A].carrier is None]
    reordered = {in_body[position] for position in out_of_order([match.b[0] for match in in_body])}
    renumberings: set[tuple[tuple[str, ...], ...]] = set()
    for row, match in paired:
        a, b = _first_passages(match, counterparts)
        if not _stand_in_one_row(a.carrier, b.carrier, counterparts):
            _note_move(row, match, counterparts, "the note belongs to another sentence")
        elif a.lead_in != b.lead_in and not _stand_in_one_row(a.opener, b.opener, counterparts):
            _note_move(row, match, counterparts, "moved to another list")
        elif match in reordered and not (a.lead_in and b.lead_in) and not _opens_a_definition(match, counterparts):
            _note_move(row, match, counterparts, "moved within the article")
        elif match in reordered:
            _note_move(row, match, counterparts, "the list has another order", None)
        elif a.reference != b.reference and (renumbering := _renumbering(a, b)) not in renumberings:
            renumberings.add(renumbering)
            row.edits.append(fact(a.reference, b.reference, "the paragraph has another number"))


def _stand_in_one_row(in_a: int | None, in_b: int | None, counterparts: Counterparts) -> bool:
    """Also where neither has a counterpart: those are shown in rows of their own."""
    if in_a is None or in_b is None:
        return in_a is in_b
    return counterparts.match_of[A].get(in_a) == counterparts.match_of[B].get(in_b)


def _opens_a_definition(match: Match, counterparts: Counterparts) -> bool:
    """Definitions may stand in any order."""
    terms, index = counterparts.definitions[A].terms, match.a[0]
    return bool(terms[index]) and (index == 0 or terms[index - 1] != terms[index])


def _renumbering(a: Passage, b: Passage) -> tuple[tuple[str, ...], ...]:
    """`3(a)` for `4(a)` says no more than `3` for `4`."""
    old, new = a.paragraphs, b.paragraphs
    if old == new:  # a footnote's number, or a letter's case
        return (a.reference,), (b.reference,)
    while old and new and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    return old, new


def _note_move(
    row: Row, match: Match, counterparts: Counterparts, reason: str, kind: str | None = KIND_OF_MOVE
) -> None:
    passages = _first_passages(match, counterparts)
    old, new = (counterparts.sides[side].place(passages[side]) for side in SIDES)
    row.is_moved = True
    row.edits.append(fact(old, new, reason, kind))


def _first_passages(match: Match, counterparts: Counterparts) -> tuple[Passage, Passage]:
    return counterparts.sides[A].passages[match.a[0]], counterparts.sides[B].passages[match.b[0]]
