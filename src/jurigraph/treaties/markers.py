"""The markers that tell the pair model most: periods, amounts, binding force, negation and exceptions."""

from collections import Counter
from collections.abc import Sequence

from jurigraph.treaties.lexicon import (
    DOMESTIC_LAW,
    ENDEAVOUR,
    EXCEPT,
    EXCEPTIONS,
    FORUMS,
    MAY,
    NOT,
    OPPOSITES,
    OTHERWISE,
    PARTY,
    SHALL,
    SHOULD,
)
from jurigraph.treaties.quantities import AMOUNT, PERIOD

SIGNALS = (
    "period", "amount", "one amount", "forum", "one forum", "may", "endeavour", "should", "not", "opposite",
    "except", "changed exception", "proviso", "domestic law",
)  # fmt: skip
_WATCHED = {word for pair in OPPOSITES for word in pair} | FORUMS


def signals(first: Sequence[str], second: Sequence[str]) -> dict[str, set[str]]:
    """Each way in which the markers of two sentences differ, with the concepts that carry it."""
    a, b = (Counter([each for each in side if each[0] == "<" or each in _WATCHED]) for side in (first, second))
    only_a, only_b = a.keys() - b.keys(), b.keys() - a.keys()
    one_sided = only_a | only_b
    amounts = [{concept for concept in side if concept.startswith(AMOUNT)} for side in (only_a, only_b)]
    is_weakened = (a[MAY] - b[MAY]) * (a[SHALL] - b[SHALL]) < 0 or MAY in one_sided
    found = {
        "period": {concept for concept in one_sided if concept.startswith(PERIOD)},
        "amount" if all(amounts) else "one amount": amounts[0] | amounts[1],
        "forum" if only_a & FORUMS and only_b & FORUMS else "one forum": one_sided & FORUMS,
        "may": {MAY, SHALL} if is_weakened else set(),
        "endeavour": {ENDEAVOUR} if a[ENDEAVOUR] != b[ENDEAVOUR] else set(),
        "should": {SHOULD} if a[SHOULD] != b[SHOULD] else set(),
        "not": {NOT} if a[NOT] != b[NOT] else set(),
        "opposite": {word for x, y in OPPOSITES if (a[x] - b[x]) * (a[y] - b[y]) < 0 for word in (x, y)},
        "except": {EXCEPT} if a[EXCEPT] != b[EXCEPT] else set(),
        "changed exception": _changed_exception(first, second),
        "proviso": {concept for concept in EXCEPTIONS - {EXCEPT} if a[concept] != b[concept]},
        "domestic law": one_sided & {DOMESTIC_LAW},
    }
    return {name: concepts for name, concepts in found.items() if concepts}


def _changed_exception(a: Sequence[str], b: Sequence[str]) -> set[str]:
    """What differs inside the exceptions of two sentences that are otherwise the same."""
    if EXCEPT not in a or EXCEPT not in b or a[: a.index(EXCEPT)] != b[: b.index(EXCEPT)]:
        return set()
    own, other = (set(x) - set(y) - {SHALL, PARTY} for x, y in ((a, b), (b, a)))
    # "Unless otherwise agreed" has many wordings and one meaning; so has an exception that is reworded throughout.
    is_reworded = OTHERWISE in a or (own and other and len(own | other) > 3)
    return set() if is_reworded else own | other
