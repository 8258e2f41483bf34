"""The steps of a comparison: align, note what moved, judge what changed, and put the rows in order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from jurigraph.treaties.alignment import Alignment, Match, align
from jurigraph.treaties.categories import Categoriser
from jurigraph.treaties.comparison.counterparts import SIDES, A, B, Counterparts
from jurigraph.treaties.comparison.headings import heading_rows
from jurigraph.treaties.comparison.moves import note_moves
from jurigraph.treaties.comparison.ordering import Order
from jurigraph.treaties.comparison.result import Comparison
from jurigraph.treaties.comparison.rows import Cell, Row
from jurigraph.treaties.comparison.settings import PairSetting, Treaties
from jurigraph.treaties.comparison.sides import Side
from jurigraph.treaties.comparison.table import Table
from jurigraph.treaties.judge import Judge, Question
from jurigraph.treaties.judge.cross_references import DIVISIONS
from jurigraph.treaties.markers import signals
from jurigraph.treaties.reports.redline import Draft

# The same words can point to another clause, so a sentence with a reference is judged even when it is unchanged.
_MAY_REFER = re.compile(rf"\b(?:sub)?(?:{'|'.join(DIVISIONS)})\b", re.I)


def compare_treaties(
    a: Draft, b: Draft, judge: Judge, categoriser: Categoriser, titles: Mapping[str, str]
) -> Comparison:
    """`titles` is the user's own table of categories."""
    first, second = (Side(draft.treaty, categoriser, titles) for draft in (a, b))
    alignment = align(first.clauses(), second.clauses(), judge.concepts)
    counterparts = Counterparts(first, second, alignment)
    paired = _paired_rows(counterparts, judge)
    note_moves(paired, counterparts)
    rows = [*heading_rows(counterparts), *paired, *_lone_rows(counterparts, alignment)]
    for row in rows:
        row.is_formality = not counterparts.are_versions and not _states_a_rule(row, counterparts)
    _judge(rows, counterparts, judge)
    rows.sort(key=Order(rows, counterparts).place)
    table = Table(counterparts, alignment).of(rows)
    return Comparison(a.treaty.name, b.treaty.name, table, counterparts.are_versions, (a, b))


def _paired_rows(counterparts: Counterparts, judge: Judge) -> list[Row]:
    @cache
    def are_opposed(lead_in_a: str, lead_in_b: str) -> bool:
        concepts = (judge.concepts.encode(text).wording.concepts for text in (lead_in_a, lead_in_b))
        return bool(lead_in_a and lead_in_b and {"not", "opposite"} & signals(*concepts).keys())

    def row_of(match: Match) -> Row:
        a, b = (_cell(counterparts.sides[side], match[side]) for side in SIDES)
        # An item under "includes" is not the same item under "does not include", so there the lead-in is judged too.
        if are_opposed(a.lead_in, b.lead_in):
            a, b = (cell._replace(pieces=[cell.lead_in, *cell.pieces], lead_in="") for cell in (a, b))
        return Row(a, b)

    return [row_of(match) for match in counterparts.matches]


def _lone_rows(counterparts: Counterparts, alignment: Alignment) -> Iterator[Row]:
    for side, nearest in ((A, alignment.nearest_a), (B, alignment.nearest_b)):
        for index, similarity in enumerate(nearest):
            if index not in counterparts.match_of[side]:
                cell = _cell(counterparts.sides[side], (index,))
                yield Row(cell if side == A else None, cell if side == B else None, confidence=round(1 - similarity, 3))


def _cell(side: Side, passages: tuple[int, ...]) -> Cell:
    first = side.passages[passages[0]]
    return Cell(first.article, [side.passages[i].text for i in passages], first.reference, passages, first.lead_in)


def _states_a_rule(row: Row, counterparts: Counterparts) -> bool:
    cells = zip(counterparts.sides, row.cells, strict=True)
    return any(side.passages[index].is_rule for side, cell in cells if cell for index in cell.passages)


def _judge(rows: Sequence[Row], counterparts: Counterparts, judge: Judge) -> None:
    treaties, (first, second) = Treaties(counterparts), counterparts.sides
    asked, questions = [], []
    for row in rows:
        if row.a and row.b and row.has_words and (row.a.text != row.b.text or _MAY_REFER.search(row.a.text)):
            homes = (first.passages[row.a.passages[0]], second.passages[row.b.passages[0]]) if row.a.passages else None
            asked.append(row)
            questions.append(Question(row.a.text, row.b.text, PairSetting(treaties, homes)))
    for row, verdict in zip(asked, judge.answer(questions), strict=True):
        row.take(verdict)
