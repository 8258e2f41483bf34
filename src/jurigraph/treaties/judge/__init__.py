"""The judge: which edits between two sentences change the law."""

from jurigraph.treaties.judge.judging import Judge, Question
from jurigraph.treaties.judge.loading import load_judge
from jurigraph.treaties.judge.verdicts import (
    EDITS,
    IRRELEVANT,
    LABELS,
    RELEVANT,
    STYLISTIC,
    Edit,
    Verdict,
    verdict_table,
)

__all__ = [
    "EDITS",
    "IRRELEVANT",
    "LABELS",
    "RELEVANT",
    "STYLISTIC",
    "Edit",
    "Judge",
    "Question",
    "Verdict",
    "load_judge",
    "verdict_table",
]
