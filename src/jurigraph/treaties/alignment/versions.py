"""Whether two texts are versions of one, or different treaties. A doubt is settled for versions, which shows more."""

from collections.abc import Sequence

import numpy as np

from jurigraph.treaties.alignment.pairing import CLOSE_COSINE
from jurigraph.treaties.alignment.parties import parties_of
from jurigraph.treaties.alignment.records import Clause
from jurigraph.treaties.alignment.sides import Side, cosine_blocks

_COPIED_SHARE = 0.75  # of the clauses; then another name is an edit, or one treaty was made from the other
_TOO_SHORT_TO_TELL = 12  # clauses
# Any of these shares of the shorter text makes it a version. Treaties from different models seldom reach one.
_IDENTICAL_SHARE, _CLOSE_SHARE, _IN_SEQUENCE_SHARE = 0.15, 0.4, 0.35


def are_versions(a: Side, b: Side) -> bool:
    """True unless the texts have other parties, or are long enough to show that their wording is unrelated."""
    shorter, longer = sorted((a, b), key=len)
    is_identical = np.isin(shorter.texts, longer.texts)
    is_copied = (~is_identical).sum() <= 1 or is_identical.mean() >= _COPIED_SHARE
    if not is_copied and _have_other_parties(a.clauses, b.clauses):
        return False
    if len(longer) <= _TOO_SHORT_TO_TELL or is_identical.mean() >= _IDENTICAL_SHARE:
        return True
    blocks = cosine_blocks(shorter.unit_terms, longer.unit_terms)
    best = [(cosines.max(axis=1), cosines.argmax(axis=1)) for _, cosines in blocks]
    cosines, nearest = map(np.concatenate, zip(*best, strict=True))
    # However heavily a draft is edited, its clauses mostly still follow one another.
    in_sequence = (np.diff(nearest) == 1).sum() / len(shorter)
    return bool((cosines >= CLOSE_COSINE).mean() >= _CLOSE_SHARE or in_sequence >= _IN_SEQUENCE_SHARE)


def _have_other_parties(a: Sequence[Clause], b: Sequence[Clause]) -> bool:
    """Each has a party that the other lacks. So a model with a blank is a version of the treaty that fills it."""
    parties_a, parties_b = parties_of(a), parties_of(b)
    return bool(parties_a - parties_b and parties_b - parties_a)
