"""Which stretches of a sentence carry its difference from another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from rapidfuzz.distance import Indel

from jurigraph.treaties.lexicon import PARTY, SHALL
from jurigraph.treaties.markers import KIND_OF_SIGNAL, signals
from jurigraph.treaties.network import Array


def carrying_runs(own: Sequence[str], other: Sequence[str], weights: Array) -> Iterator[tuple[slice, str | None]]:
    """Runs of concepts, each with its kind where a marker settles that.

    `weights` says how strongly each concept, when on one side only, speaks for a relevant difference.
    """
    kinds = {concept: KIND_OF_SIGNAL[name] for name, found in signals(own, other).items() for concept in found}
    surplus = Counter(own) - Counter(other)
    is_shared = [False] * len(own)
    for block in Indel.opcodes(own, other).as_matching_blocks():
        is_shared[block.a : block.a + block.size] = [True] * block.size
    stretches = [list(run) for shared, run in groupby(range(len(own)), is_shared.__getitem__) if not shared]
    # Words that only moved are not a difference.
    stretches = [
        [i for i in run if own[i] in surplus and (own[i] not in (PARTY, SHALL) or own[i] in kinds)] for run in stretches
    ]
    stretches = [run for run in stretches if run]
    if not set(own).symmetric_difference(other) and not kinds:
        stretches = [[i] for i, shared in enumerate(is_shared) if not shared]
    strongest = max((weights[run].max() for run in stretches), default=0)
    for run in stretches:
        kind = next((kinds[own[i]] for i in run if own[i] in kinds), None)
        if kind or len(run) > 1 or weights[run].max() >= min(strongest, 0.05):
            yield slice(run[0], run[-1] + 1), kind
