"""What the aligner is given, and what it finds."""

from typing import NamedTuple


class Clause(NamedTuple):
    """A sentence or list item, with its place in the treaty."""

    text: str
    lead_in: str
    """For a list item, the words that open the list."""
    article: int
    """The position of its article."""
    title: str
    """The article's title, or an empty string."""
    category: str
    part: str


class Match(NamedTuple):
    """The clauses that stand in one row: ascending, within one article a side, and not always adjacent."""

    a: tuple[int, ...]
    b: tuple[int, ...]


class Alignment(NamedTuple):
    """The counterparts of two treaties, and the issue of each clause."""

    matches: list[Match]
    """Disjoint, in the order of the first treaty."""
    issues_a: list[str]
    issues_b: list[str]
    nearest_a: list[float]
    """For each clause, its similarity (0-1) to the nearest unmatched clause of the other treaty."""
    nearest_b: list[float]
    further_issues_a: list[tuple[str, ...]]
    """For each clause, what else it covers: one sentence often grants national and most-favoured-nation treatment."""
    further_issues_b: list[tuple[str, ...]]
    are_versions: bool
    """Whether the two are versions of one text, rather than different treaties."""
