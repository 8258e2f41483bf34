"""Two aligned treaties: which sentences stand in one row, and which articles are each other's counterparts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator

from jurigraph.ingest.treaties.records import Article
from jurigraph.treaties.alignment import Alignment, Match
from jurigraph.treaties.comparison.definitions import Definitions
from jurigraph.treaties.comparison.protocols import Qualified
from jurigraph.treaties.comparison.sides import Side

A, B = SIDES = (0, 1)
# What speaks for two articles being counterparts, beside the share (0-1) of their text that is paired.
_SAME_TITLE, _SAME_NUMBER = 1.0, 0.4


class Counterparts:
    def __init__(self, a: Side, b: Side, alignment: Alignment) -> None:
        self.sides, self.matches, self.are_versions = (a, b), alignment.matches, alignment.are_versions
        self.match_of = [{i: n for n, match in enumerate(self.matches) for i in match[side]} for side in SIDES]
        """For each side, the number of the match that holds a passage."""
        self.qualified = Qualified(a), Qualified(b)
        self.definitions = Definitions(a), Definitions(b)
        self.articles = self._paired_articles()
        """From the position of an article of A to that of its counterpart."""

    def articles_of(self, match: Match) -> tuple[int, int]:
        return self.sides[A].passages[match.a[0]].article, self.sides[B].passages[match.b[0]].article

    def length(self, match: Match) -> int:
        """In characters, of both sides."""
        return sum(len(self.sides[side].passages[index].text) for side in SIDES for index in match[side])

    def _paired_articles(self) -> dict[int, int]:
        a, b = self.sides
        lengths = [[len(article.text) for article in side.articles] for side in self.sides]
        scores: dict[tuple[int, int], float] = defaultdict(float)
        for match in self.matches:
            i, j = self.articles_of(match)
            scores[i, j] += self.length(match) / (lengths[A][i] + lengths[B][j])
        for pair in _alone_alike(a, b, lambda article: (article.part, (article.title or article.part).casefold())):
            scores[pair] += _SAME_TITLE
        if self.are_versions:
            for pair in _alone_alike(a, b, lambda article: (article.part, article.chapter, article.number)):
                scores[pair] += _SAME_NUMBER
        paired: dict[int, int] = {}
        taken: set[int] = set()
        for i, j in sorted(scores, key=lambda pair: (-scores[pair], pair)):
            if i not in paired and j not in taken:
                paired[i] = j
                taken.add(j)
        return dict(sorted(paired.items()))


def _alone_alike(a: Side, b: Side, key_of: Callable[[Article], Hashable]) -> Iterator[tuple[int, int]]:
    """The pairs of articles that share a key, which no other article has."""
    keys_a, keys_b = ([key_of(article) for article in side.articles] for side in (a, b))
    counts_a, counts_b, in_b = Counter(keys_a), Counter(keys_b), {key: j for j, key in enumerate(keys_b)}
    return ((i, in_b[key]) for i, key in enumerate(keys_a) if counts_a[key] == counts_b[key] == 1)
