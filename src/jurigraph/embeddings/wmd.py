"""Word Mover's Distance: lower bounds order the corpus, and the nearest of the best few hundred are solved exactly."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from jurigraph.embeddings.mapped import Array
from jurigraph.embeddings.ranking import TOP, Floats
from jurigraph.progress import blocks
from jurigraph.workers import in_parallel

SHORTLIST = 300
_LONG_LIST = 3000
_MOST_ITERATIONS = 10_000_000
_BLUR, _SINKHORN_STEPS = np.float32(0.025), 20
_ROUNDING = 1e-3  # the most by which single precision can raise a bound
_SOLVED_AT_ONCE = 4


@dataclass(frozen=True)
class Mover:
    vectors: Floats
    """Of unit length, as gensim's `wmdistance` uses them."""
    bags: csr_array
    """Texts by words; each row sums to 1, or is empty."""

    def distances(self, bag: csr_array, among: NDArray[np.bool_], k: int = TOP, shortlist: int = SHORTLIST) -> Array:
        """From one bag of words to the `k` nearest texts on the shortlist. Others may be given as infinitely far."""
        found = np.full(self.bags.shape[0], np.inf)
        usable = np.flatnonzero(among & (np.diff(self.bags.indptr) > 0))
        if not bag.nnz or not len(usable):
            return found
        waiting = usable if len(usable) <= shortlist else self._shortlist(bag, usable, shortlist)
        bounds = np.array(in_parallel(lambda text: self._tight_bound(bag, text), waiting.tolist(), "Bounding"))
        waiting, bounds, count = waiting[np.argsort(bounds)], np.sort(bounds), k
        while len(waiting):
            now = waiting[:count]
            found[now] = in_parallel(lambda text: self._solve(bag, text), now.tolist(), "Moving words")
            may_be_nearer = bounds[count:] <= np.sort(found)[:k][-1] + _ROUNDING
            waiting, bounds, count = waiting[count:][may_be_nearer], bounds[count:][may_be_nearer], _SOLVED_AT_ONCE
        return found

    def _problem(self, bag: csr_array, text: int, precision: type) -> tuple[Array, Array, Array]:
        """What is to give, what is to take, and the costs. The share of a word that both texts have stays put."""
        surplus = bag - self.bags[[text]]
        gives = surplus.data > 0
        a, b = (self.vectors[surplus.indices[side]].astype(precision) for side in (gives, ~gives))
        squares = np.square(a).sum(axis=1)[:, None] + np.square(b).sum(axis=1) - 2 * a @ b.T
        return surplus.data[gives], -surplus.data[~gives], np.sqrt(np.maximum(squares, 0))

    def _solve(self, bag: csr_array, text: int) -> float:
        from ot import emd2

        give, take, costs = self._problem(bag, text, np.float64)
        return float(emd2(give, take, costs, numItermax=_MOST_ITERATIONS, check_marginals=False)) if costs.size else 0

    def _tight_bound(self, bag: csr_array, text: int) -> float:
        """Sinkhorn's potentials, lowered until no pair of them exceeds its cost, solve the dual problem nearly."""
        give, take, costs = self._problem(bag, text, np.float32)
        if not costs.size:
            return 0
        give, take = give.astype(np.float32), take.astype(np.float32)
        kernel, rows = np.exp((costs.min(axis=1, keepdims=True) - costs) / _BLUR) + np.float32(1e-15), give
        for _ in range(_SINKHORN_STEPS):
            columns = take / (rows @ kernel)
            rows = give / (kernel @ columns)
        giving = (costs - _BLUR * np.log(columns)).min(axis=1)
        return float(np.nan_to_num(give @ giving + take @ (costs - giving[:, None]).min(axis=0)))

    @cached_property
    def _centres(self) -> Array:
        return np.asarray(self.bags @ self.vectors)

    def _shortlist(self, bag: csr_array, usable: NDArray[np.intp], count: int) -> NDArray[np.intp]:
        # Each word must travel at least to its nearest word in the other text, which holds in both directions.
        costs = np.sqrt(np.maximum(2 - 2 * self.vectors @ self.vectors[bag.indices].T, 0))
        centres = np.linalg.norm(self._centres - bag.data @ self.vectors[bag.indices], axis=1)
        rough = self.bags @ costs.min(axis=1) + 2 * centres
        listed = usable[np.argsort(rough[usable], kind="stable")[: max(_LONG_LIST, count)]]

        def outward(part: slice) -> list[float]:
            starts = self.bags.indptr
            return [costs[self.bags.indices[starts[t] : starts[t + 1]]].min(axis=0) @ bag.data for t in listed[part]]

        bounds = np.concatenate(in_parallel(outward, blocks(len(listed), 100), "Bounding"))
        # The sum of the three lower bounds orders better than the greatest.
        return listed[np.argsort(bounds + rough[listed], kind="stable")[:count]]  # type: ignore[no-any-return]


def as_shares(counts: csr_array) -> csr_array:
    counts = counts.astype(np.float64)
    return csr_array(diags_array(1 / np.maximum(counts.sum(axis=1), 1)) @ counts)
