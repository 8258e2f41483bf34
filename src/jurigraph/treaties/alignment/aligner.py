"""The steps of an alignment."""

from collections.abc import Sequence

import numpy as np

from jurigraph.treaties import align as by_words
from jurigraph.treaties.alignment.issues import OTHER
from jurigraph.treaties.alignment.records import Alignment, Clause, Match
from jurigraph.treaties.concepts import Concepts


def align(a: Sequence[Clause], b: Sequence[Clause], concepts: Concepts) -> Alignment:
    """Pair the clauses that do the same job."""
    sides = [
        by_words.Side(
            [concepts.encode(c.text) for c in each],
            np.array([c.article for c in each], int),
            np.array([c.category for c in each], str),
            concepts,
        )
        for each in (a, b)
    ]
    runs, similarity = by_words.align(*sides)
    matches = sorted(Match(tuple(in_a), tuple(in_b)) for in_a, in_b in runs)
    free_a = ~np.isin(np.arange(len(a)), [i for match in matches for i in match.a])
    free_b = ~np.isin(np.arange(len(b)), [j for match in matches for j in match.b])
    nearest = (similarity * free_b).max(axis=1, initial=0), (similarity.T * free_a).max(axis=1, initial=0)
    issues = [
        ["Preamble" if c.part == "preamble" else "Expropriation" if "expropri" in c.text else OTHER for c in each]
        for each in (a, b)
    ]
    return Alignment(matches, issues[0], issues[1], nearest[0].tolist(), nearest[1].tolist())
