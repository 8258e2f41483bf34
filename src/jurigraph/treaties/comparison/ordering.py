"""The order of the rows: that of the first treaty, with a protocol's items after the articles that they qualify."""

from bisect import bisect_left
from collections.abc import Sequence

from jurigraph.treaties.comparison.counterparts import A, B, Counterparts
from jurigraph.treaties.comparison.rows import CHAPTER_HEADING, Cell, Row

# A row's place is an article of A, a passage of A, and what follows that passage. These come before any passage:
_CHAPTER, _HEADING, _OPENING = -3, -2, -1
_Place = tuple[float, ...]


class Order:
    def __init__(self, rows: Sequence[Row], counterparts: Counterparts, qualified: Sequence[Sequence[int | None]]):
        """`qualified` gives, for each side and passage, the article that it qualifies."""
        self._sides, self._qualified = counterparts.sides, qualified
        self._article_in_a = {in_b: in_a for in_a, in_b in counterparts.articles.items()}
        self._paired_articles = sorted(self._article_in_a)
        self._anchors = {
            index: row.a for row in rows if row.a and row.b and not row.is_moved for index in row.b.passages
        }
        self._anchored = sorted(self._anchors)

    def place(self, row: Row) -> _Place:
        if row.a:
            return self._in_a(row.a)
        assert row.b
        return self._in_b(row.b)

    def _in_a(self, cell: Cell) -> _Place:
        if not cell.passages:
            return cell.article, _CHAPTER if cell.reference == CHAPTER_HEADING else _HEADING
        qualified = self._qualified[A][cell.passages[0]]
        return cell.article if qualified is None else qualified, cell.passages[0]

    def _in_b(self, cell: Cell) -> _Place:
        """By the nearest paired sentence of its article, or else after the counterpart of the article before."""
        start, extent = self._start_of(cell.article), self._sides[B].extents[cell.article]
        if not cell.passages:
            return *start, _CHAPTER if cell.reference == CHAPTER_HEADING else _HEADING
        index = cell.passages[0]
        if (qualified := self._qualified[B][index]) is not None:
            return *self._start_of(qualified), sum(len(side.passages) for side in self._sides), index
        following = bisect_left(self._anchored, index)
        for neighbour in self._anchored[max(following - 1, 0) : following + 1]:
            if neighbour in extent:
                article, passage = self._in_a(self._anchors[neighbour])
                return (article, passage, index) if neighbour < index else (article, passage - 0.5, index)
        return *start, _OPENING, index

    def _start_of(self, article: int) -> _Place:
        if article in self._article_in_a:
            return (self._article_in_a[article],)
        earlier = bisect_left(self._paired_articles, article)
        return (self._article_in_a[self._paired_articles[earlier - 1]] if earlier else -1) + 0.5, article
