"""How much a row deserves a reader's first attention."""

from jurigraph.treaties.alignment import ISSUES
from jurigraph.treaties.alignment.issues import FRAME, STATE_STATE
from jurigraph.treaties.comparison.rows import DIFFERENCES, IDENTICAL, Row
from jurigraph.treaties.judge import RELEVANT

# What is at stake, beside a rule on which an investor can sue. These are our estimates, and only order the rows.
_STAKE_OF_GROUP = {FRAME: 0.5, STATE_STATE: 0.8}
_STAKE_WITHOUT_RULE = 0.4  # a heading or a signature


def weight(row: Row, issue: str, states_a_rule: bool) -> float:
    """Over one half for a row that may change the law, under it for any other change, and 0 for none."""
    if row.label == IDENTICAL:
        return 0
    stake = _STAKE_OF_GROUP.get(ISSUES[issue], 1) if states_a_rule else _STAKE_WITHOUT_RULE
    return round(((row.label in DIFFERENCES) + stake * _risk(row)) / 2, 3)


def _risk(row: Row) -> float:
    """The chance that its worst edit changes the law."""
    if not (row.a and row.b):
        return 1
    sureness = ((edit.label, 1 if edit.confidence is None else edit.confidence) for edit in row.edits)
    return max(sure if label == RELEVANT else 1 - sure for label, sure in sureness)
