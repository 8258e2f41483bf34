"""A row of a comparison while it is made: what stands on each side, and what was found."""

from dataclasses import dataclass, field
from typing import NamedTuple

from jurigraph.treaties.judge import RELEVANT, STYLISTIC, Edit, Verdict
from jurigraph.treaties.judge.verdicts import kinds_of

IDENTICAL, ONLY_A, ONLY_B, FORMALITY = "identical", "only_a", "only_b", "formality"
DIFFERENCES = (RELEVANT, ONLY_A, ONLY_B)
"""The labels of the rows that may change the law."""
ROW_LABELS = (*DIFFERENCES, STYLISTIC, FORMALITY, IDENTICAL)
HEADING, CHAPTER_HEADING = "heading", "chapter heading"
"""The reference of a row that holds no sentence."""


class Cell(NamedTuple):
    """One side of a row."""

    article: int
    pieces: list[str]
    """Its sentences, after the lead-in where that is judged with them; or a heading."""
    reference: str
    passages: tuple[int, ...] = ()
    lead_in: str = ""
    """Where it is not among the pieces."""

    @property
    def text(self) -> str:
        return " ".join(self.pieces)


@dataclass
class Row:
    a: Cell | None
    b: Cell | None
    edits: list[Edit] = field(default_factory=list)
    confidence: float | None = None
    """None where the label rests on a fact, and not on a model."""
    is_moved: bool = False
    is_formality: bool = False
    has_words: bool = True
    """False for the bare numbers of two articles, which leave the judge nothing to read."""

    @property
    def cells(self) -> tuple[Cell | None, Cell | None]:
        return self.a, self.b

    @property
    def label(self) -> str:
        if self.a and self.b and not self.edits:
            return IDENTICAL
        if self.is_formality:
            return FORMALITY
        if not (self.a and self.b):
            return ONLY_A if self.a else ONLY_B
        return RELEVANT if any(edit.label == RELEVANT for edit in self.edits) else STYLISTIC

    @property
    def kinds(self) -> list[str]:
        return kinds_of(self.edits) if self.label == RELEVANT else []

    def take(self, verdict: Verdict) -> None:
        """Add the judge's edits to the facts that are already known."""
        is_settled = self.label == RELEVANT and verdict.label != RELEVANT
        self.edits += verdict.edits
        self.confidence = verdict.confidence if verdict.edits and not is_settled else None


def fact(a: str, b: str, reason: str, kind: str | None = None) -> Edit:
    """An edit of a sentence's place or number, which has no characters in its text."""
    return Edit(a, b, RELEVANT if kind else STYLISTIC, kind, reason, None)
