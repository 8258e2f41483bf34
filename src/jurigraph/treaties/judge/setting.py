"""What the treaties around two sentences say about the States and the clauses that those sentences name."""

from typing import Protocol

from jurigraph.treaties.judge.cross_references import CrossReference
from jurigraph.treaties.judge.states import State


class Setting(Protocol):
    """`compare` gives the judge one for each pair. `judge` has none."""

    @property
    def names(self) -> frozenset[str]:
        """The parties that are not on the list of countries."""

    @property
    def has_other_parties(self) -> bool:
        """Whether the two texts are between different States."""

    @property
    def are_versions(self) -> bool:
        """Whether the two texts are versions of one."""

    @property
    def is_heading(self) -> bool: ...

    def follows_from_parties(self, a: State, b: State) -> bool:
        """Whether each is a party to its own treaty and not to the other."""

    def points_to_counterpart(self, a: CrossReference, b: CrossReference) -> bool | None:
        """None where the clauses that they name cannot be found."""
