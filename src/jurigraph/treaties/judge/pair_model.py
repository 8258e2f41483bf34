"""The pair model: a small network that reads two whole sentences as concepts.

It is quick, and knows counterparts and the usual variants of real treaties. It cannot tell who acts or in which
direction, so it never folds a pair by itself.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from jurigraph.treaties.concepts import Concepts
from jurigraph.treaties.differences import Differences, EncodedPair, differences
from jurigraph.treaties.network import Array, Network

LINEAR_STAGES = 2  # columns of the linear weights before those of the kinds


class Impressions(NamedTuple):
    """A row for each pair."""

    chances: Array
    """Of each label."""
    kind_scores: Array
    """The log-odds of each kind, if the pair is relevant."""


class PairModel:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.concepts = Concepts(arrays)
        self._linear = arrays["term_weights"].astype(np.float32), arrays["measure_weights"], arrays["bias"]
        self._network = Network.from_arrays(arrays)

    def read(self, pairs: Sequence[EncodedPair]) -> Impressions:
        ordered = [(a, b) if a.text <= b.text else (b, a) for a, b in pairs]
        inputs, kind_scores = linear_stage(differences(ordered, self.concepts), *self._linear)
        return Impressions(self._network.probabilities(inputs), kind_scores)


def linear_stage(found: Differences, terms: Array, measures: Array, bias: Array) -> tuple[Array, Array]:
    """The network's inputs, and a score for each kind."""
    from_terms = found.terms @ terms
    scores = from_terms + found.measures @ measures + bias
    inputs = np.hstack([found.measures, scores[:, :LINEAR_STAGES], from_terms[:, :LINEAR_STAGES]])
    return inputs, scores[:, LINEAR_STAGES:]
