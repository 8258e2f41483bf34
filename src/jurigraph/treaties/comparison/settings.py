"""What the two treaties tell the judge about the States and the clauses that a pair of sentences names."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from jurigraph.treaties.alignment.parties import parties_of
from jurigraph.treaties.comparison.counterparts import SIDES, A, B, Counterparts
from jurigraph.treaties.comparison.sides import Passage, Side
from jurigraph.treaties.judge.cross_references import ARTICLE, PARAGRAPH, CrossReference, Target, plain_number
from jurigraph.treaties.judge.states import State


class Place(NamedTuple):
    """An article by its position, or a paragraph of it."""

    article: int
    paragraphs: tuple[str, ...] = ()


class Outline:
    """The places of one treaty that a cross-reference can name."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self._numbered: dict[str, list[int]] = defaultdict(list)
        for position, article in enumerate(side.articles):
            if article.number and article.part in ("article", "annex"):
                self._numbered[plain_number(article.number)].append(position)
        self.passages: dict[Place, list[int]] = defaultdict(list)
        for index, passage in enumerate(side.passages):
            labels = passage.paragraphs
            for depth in range(len(labels) + 1):
                self.passages[Place(passage.article, labels[:depth])].append(index)

    def find(self, target: Target, home: Passage) -> Place | None:
        """Where a reference in the passage `home` points."""
        if target.division == ARTICLE:
            # "Article 9.2" is an article of that number, or else the second paragraph of Article 9.
            outer, _, paragraph = target.number.rpartition(".")
            readings = ((target.number, target.paragraphs), (outer, (paragraph, *target.paragraphs)))
            articles = ((self._article(number, home), paragraphs) for number, paragraphs in readings)
            candidates = [Place(article, paragraphs) for article, paragraphs in articles if article is not None]
        elif target.division == PARAGRAPH:  # "subparagraph (a)" is looked for in the nearest paragraph first
            depths = range(len(home.paragraphs), -1, -1)
            candidates = [Place(home.article, home.paragraphs[:depth] + target.paragraphs) for depth in depths]
        else:
            candidates = []
        return next((place for place in candidates if place in self.passages), None)

    def _article(self, number: str, home: Passage) -> int | None:
        """Chapters and annexes may each start again at 1."""
        articles, found = self._side.articles, self._numbered.get(number, [])
        own = articles[home.article]
        near = [at for at in found if (articles[at].part, articles[at].chapter) == (own.part, own.chapter)]
        in_body = [at for at in found if articles[at].part == "article"]
        return next((each[0] for each in (found, near, in_body) if len(each) == 1), None)


class Treaties:
    """What holds for every pair of one comparison."""

    def __init__(self, counterparts: Counterparts) -> None:
        self.counterparts = counterparts
        self.parties = [parties_of(side.clauses()) for side in counterparts.sides]
        self.names = frozenset(self.parties[A] | self.parties[B])
        are_known = all(self.parties)
        self.have_other_parties = self.parties[A] != self.parties[B] if are_known else not counterparts.are_versions
        self.outlines = [Outline(side) for side in counterparts.sides]
        self.are_same_clauses = cache(self._are_same_clauses)

    def _are_same_clauses(self, in_a: tuple[Place, ...], in_b: tuple[Place, ...]) -> bool:
        """Most of each place must have its counterpart among the other's. `5(1)` for `5` must leave out nothing."""
        places = (in_a, in_b)
        held = [[self.outlines[side].passages[place] for place in places[side]] for side in SIDES]
        match_of, matches = self.counterparts.match_of, self.counterparts.matches
        links = [[{match_of[side].get(index) for index in each} for each in held[side]] for side in SIDES]
        if len({len(place.paragraphs) for place in (*in_a, *in_b)}) > 1 and self.counterparts.are_versions:
            of_a, of_b = (set().union(*links[side]) for side in SIDES)
            return of_a == of_b and None not in of_a
        for side in SIDES:
            others = set().union(*links[1 - side])
            for place, own in zip(places[side], links[side], strict=True):
                lengths = {link: self.counterparts.length(matches[link]) for link in own if link is not None}
                shared = sum(length for link, length in lengths.items() if link in others)
                if not (2 * shared > sum(lengths.values()) or self._is_paired(place, side, places[1 - side])):
                    return False
        return True

    def _is_paired(self, place: Place, side: int, others: Sequence[Place]) -> bool:
        """A whole article keeps its counterpart, however much of it is rewritten."""
        pairs = ((place, other) if side == A else (other, place) for other in others)
        return any(
            self.counterparts.articles.get(a.article) == b.article and not a.paragraphs and not b.paragraphs
            for a, b in pairs
        )


class PairSetting(NamedTuple):
    """The judge's `Setting` for two passages."""

    treaties: Treaties
    homes: tuple[Passage, Passage] | None = None
    """None for headings."""

    @property
    def names(self) -> frozenset[str]:
        return self.treaties.names

    @property
    def has_other_parties(self) -> bool:
        return self.treaties.have_other_parties

    @property
    def are_versions(self) -> bool:
        return self.treaties.counterparts.are_versions

    @property
    def is_heading(self) -> bool:
        return self.homes is None

    def follows_from_parties(self, a: State, b: State) -> bool:
        of_a, of_b = self.treaties.parties
        return a.country in of_a - of_b and b.country in of_b - of_a

    def points_to_counterpart(self, a: CrossReference, b: CrossReference) -> bool | None:
        a, b = a.spelt_out, b.spelt_out
        if not self.homes or "to" in a.joiners + b.joiners:
            return None
        if a.joiners and b.joiners and set(a.joiners) != set(b.joiners):
            return False
        in_a, in_b = (self._places(side, each.targets, self.homes[side]) for side, each in enumerate((a, b)))
        if in_a and in_b:
            return self.treaties.are_same_clauses(in_a, in_b)
        if (in_a or in_b) and self.treaties.counterparts.are_versions:
            return False  # one of them points at nothing
        # Paragraphs that are not numbered cannot be found, but their articles can.
        whole = [[target._replace(paragraphs=()) for target in each.targets if target.number] for each in (a, b)]
        in_a, in_b = (self._places(side, whole[side], self.homes[side]) for side in SIDES)
        return False if in_a and in_b and not self.treaties.are_same_clauses(in_a, in_b) else None

    def _places(self, side: int, targets: Sequence[Target], home: Passage) -> tuple[Place, ...]:
        """Empty unless all are found."""
        places = [self.treaties.outlines[side].find(target, home) for target in targets]
        return () if None in places else tuple(filter(None, places))
