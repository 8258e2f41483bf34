"""Differences that the wording itself settles: periods, amounts, binding force, negation and exceptions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel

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

KIND_OF_SIGNAL = {
    **dict.fromkeys(("period", "amount", "one amount"), "quantity"),
    **dict.fromkeys(("forum", "one forum"), "procedure"),
    **dict.fromkeys(("may", "endeavour", "should"), "modality"),
    **dict.fromkeys(("not", "opposite"), "negation"),
    **dict.fromkeys(("except", "changed exception", "proviso", "domestic law"), "condition"),
}
SIGNALS = tuple(KIND_OF_SIGNAL)
_WATCHED = {word for pair in OPPOSITES for word in pair} | FORUMS
_ALWAYS = ("period", "forum", "opposite", "endeavour", "changed exception")
_SUBSTANTIAL = re.compile(rf"{AMOUNT}.*(?:%|\d{{5}}|000|third|quarter)")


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


def settled(a: Sequence[str], b: Sequence[str], found: dict[str, set[str]]) -> list[str]:
    """The signals that rule out `stylistic`.

    A period, for one, always does. Another marker does unless other words stand in its place, which may say the same
    (`not contrary to` for `in accordance with`), so that the model has to decide.
    """
    certain = [name for name, concepts in found.items() if name in _ALWAYS or any(map(_SUBSTANTIAL.search, concepts))]
    # A stray number on one side is mostly a footnote mark, a date or "the two arbitrators".
    if doubtful := [name for name in found if name not in (*certain, "one amount", "one forum")]:
        bare = {
            concept
            for own, other in _edits(a, b)
            if sum(concept[0] != "<" for concept in other) <= (len(own) > 1)
            for concept in own
        }
        certain += [name for name in doubtful if found[name] & (bare - {SHALL})]
    return certain


def _changed_exception(a: Sequence[str], b: Sequence[str]) -> set[str]:
    """What differs inside the exceptions of two sentences that are otherwise the same."""
    if EXCEPT not in a or EXCEPT not in b or a[: a.index(EXCEPT)] != b[: b.index(EXCEPT)]:
        return set()
    own, other = (set(x) - set(y) - {SHALL, PARTY} for x, y in ((a, b), (b, a)))
    # "Unless otherwise agreed" has many wordings and one meaning; so has an exception that is reworded throughout.
    is_reworded = OTHERWISE in a or (own and other and len(own | other) > 3)
    return set() if is_reworded else own | other


def _edits(a: Sequence[str], b: Sequence[str]) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    """What stands between the stretches that both share, from each side's point of view."""
    end_a = end_b = 0
    for block in Indel.opcodes(a, b).as_matching_blocks():
        gap_a, gap_b = a[end_a : block.a], b[end_b : block.b]
        yield from ((gap_a, gap_b), (gap_b, gap_a))
        end_a, end_b = block.a + block.size, block.b + block.size
