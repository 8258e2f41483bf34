"""Word Mover's Distance: a lower bound orders the corpus, and the best few hundred are solved exactly."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from jurigraph.embeddings.ranking import Floats
from jurigraph.progress import blocks, in_parallel

SHORTLIST = 300
_LONG_LIST = 3000
_MOST_ITERATIONS = 10_000_000


@dataclass(frozen=True)
class Mover:
    vectors: Floats
    """Of unit length, as gensim's `wmdistance` uses them."""
    bags: csr_array
    """Texts by words; each row sums to 1, or is empty."""

    def distances(self, bag: csr_array, among: NDArray[np.bool_], shortlist: int = SHORTLIST) -> NDArray[np.float64]:
        """From one bag of words to each text. Those off the shortlist, and those without words, are infinitely far."""
        from ot import emd2

        found = np.full(self.bags.shape[0], np.inf)
        usable = np.flatnonzero(among & (np.diff(self.bags.indptr) > 0))
        if not bag.nnz or not len(usable):
            return found
        own = self.vectors[bag.indices]

        def solve(text: int) -> float:
            other = self.bags[[text]]
            a, b = own.astype(np.float64), self.vectors[other.indices].astype(np.float64)
            squares = np.square(a).sum(axis=1)[:, None] + np.square(b).sum(axis=1) - 2 * a @ b.T
            costs = np.sqrt(np.maximum(squares, 0)) * (bag.indices[:, None] != other.indices)
            return float(emd2(bag.data, other.data, costs, numItermax=_MOST_ITERATIONS, check_marginals=False))

        chosen = usable if len(usable) <= shortlist else self._shortlist(bag, usable, shortlist)
        found[chosen] = in_parallel(solve, chosen.tolist(), "Moving words")
        return found

    def _shortlist(self, bag: csr_array, usable: NDArray[np.intp], count: int) -> NDArray[np.intp]:
        # Each word must travel at least to its nearest word in the other text, which holds in both directions.
        costs = np.sqrt(np.maximum(2 - 2 * self.vectors @ self.vectors[bag.indices].T, 0))
        inward = self.bags @ costs.min(axis=1)
        centres = np.linalg.norm(self.bags[usable] @ self.vectors - bag @ self.vectors, axis=1)
        listed = usable[np.argsort(inward[usable] + 2 * centres, kind="stable")[: max(_LONG_LIST, count)]]

        def outward(part: slice) -> list[float]:
            starts = self.bags.indptr
            return [costs[self.bags.indices[starts[t] : starts[t + 1]]].min(axis=0) @ bag.data for t in listed[part]]

        bounds = np.concatenate(in_parallel(outward, blocks(len(listed), 100), "Bounding"))
        centres = centres[np.searchsorted(usable, listed)]
        # The sum of the three lower bounds orders better than the greatest.
        return listed[np.argsort(bounds + inward[listed] + 2 * centres, kind="stable")[:count]]


def as_shares(counts: csr_array) -> csr_array:
    counts = counts.astype(np.float64)
    return csr_array(diags_array(1 / np.maximum(counts.sum(axis=1), 1)) @ counts)
