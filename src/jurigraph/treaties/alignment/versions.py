"""Whether two texts are versions of one, or different treaties. A doubt is settled for versions, which shows more."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from jurigraph.treaties.alignment.pairing import CLOSE_COSINE
from jurigraph.treaties.alignment.records import Clause
from jurigraph.treaties.alignment.sides import Side, cosine_blocks
from jurigraph.treaties.countries import NAMES

_COUNTRY_OF = {name.replace("_", " "): names.split()[0] for names in NAMES.split(",") for name in names.split()}
_WORD = re.compile(r"[^\W\d_]+")
_STATE = re.compile(
    rf"""\b(?:
        ({"|".join(sorted(map(re.escape, _COUNTRY_OF), key=len, reverse=True))})  # the longest name: guinea bissau
        | (?:(?<=republic\ of\ )|(?<=kingdom\ of\ ))(?!the\b)(\w+)               # a State that the list lacks
    )\b""",
    re.X,
)
_OPENING_PARTS = ("title", "preamble")
_FEWEST_MENTIONS_OF_PARTY = 3  # clauses, in a text such as a chapter whose opening names no State

_TOO_SHORT_TO_TELL = 12  # clauses
# Any of these shares of the shorter text makes it a version. Treaties from different models seldom reach one.
_IDENTICAL_SHARE, _CLOSE_SHARE, _IN_SEQUENCE_SHARE = 0.15, 0.4, 0.35


def are_versions(a: Side, b: Side) -> bool:
    """True unless the texts have other parties, or are long enough to show that their wording is unrelated."""
    shorter, longer = sorted((a, b), key=len)
    is_identical = np.isin(shorter.texts, longer.texts)
    # A name that changes in one place only is an edit.
    if (~is_identical).sum() > 1 and _have_other_parties(a.clauses, b.clauses):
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
    parties_a, parties_b = _parties(a), _parties(b)
    return bool(parties_a - parties_b and parties_b - parties_a)


def _parties(clauses: Sequence[Clause]) -> set[str]:
    opening = {state for clause in clauses if clause.part in _OPENING_PARTS for state in _states(clause.text)}
    if opening:
        return opening
    mentions = Counter(state for clause in clauses for state in _states(clause.text))
    return {state for state, count in mentions.items() if count >= _FEWEST_MENTIONS_OF_PARTY}


def _states(text: str) -> set[str]:
    words = _WORD.findall(text)
    capitalised = {word.lower() for word in words if word[0].isupper()}
    found = _STATE.findall(" ".join(words).lower())
    return {_COUNTRY_OF.get(listed, other) for listed, other in found if listed or other in capitalised}
