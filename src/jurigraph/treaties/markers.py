"""Differences that the wording itself settles: periods, amounts, binding force, negation and exceptions."""

from collections import Counter
from collections.abc import Sequence

from jurigraph.treaties.lexicon import DOMESTIC_LAW, ENDEAVOUR, EXCEPT, EXCEPTIONS, MAY, NOT, OPPOSITES, SHALL
from jurigraph.treaties.quantities import AMOUNT, PERIOD

SIGNALS = ("period", "amount", "one amount", "may", "endeavour", "not", "opposite", "except", "proviso", "domestic law")
KIND_OF_SIGNAL = dict(
    zip(SIGNALS, [*["quantity"] * 3, *["modality"] * 2, *["negation"] * 2, *["condition"] * 3], strict=True)
)
_OPPOSED = {word for pair in OPPOSITES for word in pair}
Markers = Counter[str]


def markers_of(concepts: Sequence[str]) -> Markers:
    return Counter(concept for concept in concepts if concept[0] == "<" or concept in _OPPOSED)


def signals(a: Markers, b: Markers) -> dict[str, set[str]]:
    """Each way in which two sentences' markers differ, with the concepts that carry it."""
    if a == b:
        return {}
    only_a, only_b = a.keys() - b.keys(), b.keys() - a.keys()
    one_sided = only_a | only_b
    amounts = [{concept for concept in side if concept.startswith(AMOUNT)} for side in (only_a, only_b)]
    is_weakened = (a[MAY] - b[MAY]) * (a[SHALL] - b[SHALL]) < 0 or MAY in one_sided
    found = {
        "period": {concept for concept in one_sided if concept.startswith(PERIOD)},
        "amount" if all(amounts) else "one amount": amounts[0] | amounts[1],
        "may": {MAY, SHALL} if is_weakened else set(),
        "endeavour": {ENDEAVOUR} if a[ENDEAVOUR] != b[ENDEAVOUR] else set(),
        "not": {NOT} if a[NOT] != b[NOT] else set(),
        "opposite": {word for x, y in OPPOSITES if (a[x] - b[x]) * (a[y] - b[y]) < 0 for word in (x, y)},
        "except": {EXCEPT} if a[EXCEPT] != b[EXCEPT] else set(),
        "proviso": {concept for concept in EXCEPTIONS - {EXCEPT} if a[concept] != b[concept]},
        "domestic law": one_sided & {DOMESTIC_LAW},
    }
    return {name: concepts for name, concepts in found.items() if concepts}
