"""The order of the rows: that of the first treaty, with a protocol's items after the articles that they qualify."""

from bisect import bisect_left
from collections.abc import Sequence

from jurigraph.treaties.comparison.counterparts import A, B, Counterparts
from jurigraph.treaties.comparison.rows import CHAPTER_HEADING, Cell, Row

type Place = tuple[float, ...]
"""An article of A, a passage of A, and then what tells apart the rows of B that follow that passage."""
_CHAPTER, _HEADING, _OPENING = -3, -2, -1  # in an article, these come before its first passage
_JUST = 0.5  # before or after an article or a passage


class Order:
    def __init__(self, rows: Sequence[Row], counterparts: Counterparts) -> None:
        self._sides, self._qualified = counterparts.sides, counterparts.qualified
        self._article_in_a = {in_b: in_a for in_a, in_b in counterparts.articles.items()}
        self._paired_articles = sorted(self._article_in_a)
        self._anchors = {
            index: row.a
            for row in rows
            if row.a and row.b and not row.is_moved and self._article_in_a.get(row.b.article) == row.a.article
            for index in row.b.passages
        }
        self._anchored = sorted(self._anchors)

    def place(self, row: Row) -> Place:
        if row.a:
            return self._in_a(row.a)
        assert row.b
        return self._in_b(row.b)

    def _in_a(self, cell: Cell) -> Place:
        if (qualified := self._qualified[A].by(cell)) is not None:
            return qualified, self._in_protocol(A, cell)
        return cell.article, cell.passages[0] if cell.passages else _heading(cell)

    def _in_b(self, cell: Cell) -> Place:
        """By the nearest paired sentence of its article, or else at the start of the article."""
        if (qualified := self._qualified[B].by(cell)) is not None:
            return (
                *self._start_of(qualified),
                sum(len(side.passages) for side in self._sides),
                self._in_protocol(B, cell),
            )
        if not cell.passages:
            return *self._start_of(cell.article), _heading(cell)
        index = cell.passages[0]
        following = bisect_left(self._anchored, index)
        for neighbour in self._anchored[max(following - 1, 0) : following + 1]:
            if neighbour in self._sides[B].extents[cell.article]:
                article, passage = self._in_a(self._anchors[neighbour])
                return article, passage if neighbour < index else passage - _JUST, index
        return *self._start_of(cell.article), _OPENING, index

    def _in_protocol(self, side: int, cell: Cell) -> float:
        return cell.passages[0] if cell.passages else self._sides[side].extents[cell.article].start - _JUST

    def _start_of(self, article: int) -> Place:
        """An article of B that has no counterpart follows the counterpart of the one before."""
        if article in self._article_in_a:
            return (self._article_in_a[article],)
        earlier = bisect_left(self._paired_articles, article)
        return (self._article_in_a[self._paired_articles[earlier - 1]] if earlier else -1) + _JUST, article


def _heading(cell: Cell) -> int:
    return _CHAPTER if cell.reference == CHAPTER_HEADING else _HEADING
