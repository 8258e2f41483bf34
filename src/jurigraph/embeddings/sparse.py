"""Every text against every other by a lexical index, a block of rows at a time.

Rare terms go through a sparse product. Common ones are cheaper in a dense product; in a large corpus they are
first projected to a few hundred dimensions, and only the candidates that this finds get their exact score.
"""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from jurigraph.embeddings import approximation, mapped, ranking
from jurigraph.embeddings.lexical import Formula, LexicalIndex
from jurigraph.embeddings.mapped import Array
from jurigraph.embeddings.ranking import Floats
from jurigraph.progress import blocks
from jurigraph.workers import anywhere, in_threads

# The share of the texts in which a term counts as common.
_COMMON_WHEN_EXACT, _COMMON_WHEN_PRUNED = 0.1, 0.01
_DENSE_CELLS = 1 << 28
_DIMENSIONS, _PROJECTION_SAMPLE = 256, 5000
_FEWEST_CANDIDATES = 100
_BYTES_PER_SCORE = 24
_CACHED_ENTRIES = 600_000


def neighbours(index: LexicalIndex, scratch: Path) -> pl.DataFrame:
    """`source, target, score, rank`; and `recall` where the search was pruned."""
    count = len(index.sizes)
    is_exact = count <= approximation.LARGEST_EXACT
    _write_matrices(index, scratch, _common_above(index, is_exact))
    common = mapped.read_matrix(scratch / "common")
    rows = ranking.rows_per_block(count)
    if is_exact:
        mapped.write_array(
            scratch / "dense.float32", (common[part].toarray() for part in blocks(common.shape[0], rows))
        )
        search, recall = _Search(scratch, index.formula), None
    else:
        _project(mapped.write_transposed(scratch / "common-by-text", common), scratch)
        search, recall = _tuned(_Search(scratch, index.formula), count)
    threads = partial(in_threads, each=rows * count * _BYTES_PER_SCORE)
    return approximation.marked(
        ranking.joined(anywhere(search.lists, blocks(count, rows), "Comparing", threads)), recall
    )


def _common_above(index: LexicalIndex, is_exact: bool) -> float:
    count = len(index.sizes)
    least = max(count * (_COMMON_WHEN_EXACT if is_exact else _COMMON_WHEN_PRUNED), 1)
    most_terms = _DENSE_CELLS // max(count, 1)
    if not is_exact or len(index.postings.entries) <= most_terms * least:
        return least
    frequencies = np.concatenate([(each := part.frequencies())[each > least] for part in index.postings.parts()])
    return float(np.sort(frequencies)[-most_terms]) if len(frequencies) > most_terms else least


def _write_matrices(index: LexicalIndex, folder: Path, common_above: float) -> None:
    """`rare` and `common` are terms by texts; `rare-queries` and `common-queries` are texts by terms."""

    def split(part: LexicalIndex) -> list[csr_array]:
        frequencies = part.postings.frequencies()
        is_common = frequencies > common_above
        # A term in one text alone adds to that text's size and to no score.
        return [*part.matrices(frequencies, (frequencies > 1) & ~is_common), *part.matrices(frequencies, is_common)]

    names = ("rare-asked", "rare", "common-asked", "common")
    writers = [mapped.MatrixWriter(folder / name, len(index.sizes)) for name in names]
    for matrices in in_threads(split, [replace(index, postings=part) for part in index.postings.parts()], "Weighing"):
        for writer, matrix in zip(writers, matrices, strict=True):
            writer.add(matrix)
    for name in ("rare", "common"):
        mapped.write_transposed(folder / f"{name}-queries", mapped.read_matrix(folder / f"{name}-asked"))
    mapped.write_array(folder / "sizes.float32", [index.sizes])


def _project(texts: csr_array, folder: Path) -> None:
    """Onto the main directions of the texts' weights, each term scaled by how much queries ask for it."""
    from sklearn.utils.extmath import randomized_svd

    sample = np.arange(0, texts.shape[0], max(texts.shape[0] // _PROJECTION_SAMPLE, 1))
    asked, held = mapped.read_matrix(folder / "common-queries")[sample], texts[sample]
    scale = np.sqrt((asked.power(2).sum(axis=0) + 1e-9) / (held.power(2).sum(axis=0) + 1e-9)) ** 0.5
    basis = np.zeros((texts.shape[1], _DIMENSIONS), np.float32)
    if held.nnz:
        found = randomized_svd(csr_array(held * scale), _DIMENSIONS, n_iter=2, random_state=0)[2]
        basis[:, : len(found)] = found.T
    mapped.write_array(folder / "basis.float32", [basis / scale[:, None]])
    basis *= scale[:, None]
    parts = in_threads(lambda rows: texts[rows] @ basis, mapped.even_blocks(texts.indptr), "Projecting")
    mapped.write_array(folder / "projected.float32", parts)


def _tuned(search: _Search, count: int) -> tuple[_Search, float]:
    """As few candidates as hold the true neighbours of a sample, and the recall that another sample then has."""
    tuning, checking = approximation.samples(count)
    truth = search.exact(tuning)
    estimates = search.estimates(tuning)[0]
    rows = np.searchsorted(tuning, truth["source"])
    places = [
        (estimates[row] >= estimates[row, target]).sum() for row, target in zip(rows, truth["target"], strict=True)
    ]
    needed = int(np.quantile(places or [0], approximation.RECALL_AIM, method="higher"))
    search = replace(search, candidates=min(max(needed, _FEWEST_CANDIDATES), count))
    return search, approximation.recall(search.pruned(checking), search.exact(checking))


def dense_product(left: csr_array, right: csr_array) -> Floats:
    """`(left @ right).toarray()`, without the sparse result between, which takes most of the time."""
    product = np.empty((left.shape[0], right.shape[1]), np.float32)
    lengths = right.indptr[left.indices + 1] - right.indptr[left.indices]
    ends = np.r_[0, np.cumsum(lengths, dtype=np.int64)][left.indptr]
    for rows in mapped.even_blocks(ends, _CACHED_ENTRIES):
        asked = slice(left.indptr[rows.start], left.indptr[rows.stop])
        terms = right[left.indices[asked]]
        terms.data *= np.repeat(left.data[asked], lengths[asked])
        # A column that a row has several times is summed.
        starts = (ends[rows.start : rows.stop + 1] - ends[rows.start]).astype(terms.indices.dtype)
        csr_array((terms.data, terms.indices, starts), shape=product[rows].shape).toarray(out=product[rows])
    return product


@dataclass(frozen=True)
class _Search:
    """Reads all that it needs from its folder, so it runs on any machine that sees that."""

    folder: Path
    formula: Formula
    candidates: int | None = None

    def lists(self, rows: slice) -> pl.DataFrame:
        queries = np.arange(rows.start, rows.stop)
        if self.candidates:
            return self.pruned(queries)
        dense = self._array("dense").reshape(-1, len(self._array("sizes")))
        return self._best(self._matrix("common-queries")[rows].toarray() @ dense, queries)

    def exact(self, queries: Array) -> pl.DataFrame:
        """For a few queries in a large corpus."""
        asked = self._matrix("common-queries")[queries].toarray().T.copy()
        return self._best((self._matrix("common-by-text") @ asked).T.copy(), queries)

    def estimates(self, queries: Array) -> tuple[Floats, Floats]:
        """Scores from the projection, and the exact part that the rare terms have in their dot products."""
        basis, projected = (self._array(name).reshape(-1, _DIMENSIONS) for name in ("basis", "projected"))
        rare = self._rare_dots(queries)
        return self._scores((self._matrix("common-queries")[queries] @ basis) @ projected.T, rare, queries), rare

    def pruned(self, queries: Array) -> pl.DataFrame:
        count, sizes = self.candidates or 0, self._array("sizes")
        estimates, rare = self.estimates(queries)
        texts, asked = self._matrix("common-by-text"), self._matrix("common-queries")[queries].toarray()
        chosen = np.array([np.sort(np.argpartition(row, -count)[-count:]) for row in estimates])
        dots = np.take_along_axis(rare, chosen, axis=1)
        dots += [texts[candidates] @ query for candidates, query in zip(chosen, asked, strict=True)]
        best = ranking.best(self.formula.finish(dots, sizes[queries], sizes[chosen]) * (chosen != queries[:, None]))
        rows = best["source"].to_numpy()
        return best.with_columns(source=queries[rows], target=chosen[rows, best["target"].to_numpy()])

    def _best(self, common_dots: Floats, queries: Array) -> pl.DataFrame:
        best = ranking.best(self._scores(common_dots, self._rare_dots(queries), queries))
        return best.with_columns(source=queries[best["source"].to_numpy()])

    def _scores(self, common_dots: Floats, rare_dots: Floats, queries: Array) -> Floats:
        sizes = self._array("sizes")
        common_dots += rare_dots
        scores = self.formula.finish(common_dots, sizes[queries], sizes)
        scores[np.arange(len(queries)), queries] = 0
        return scores

    def _rare_dots(self, queries: Array) -> Floats:
        return dense_product(self._matrix("rare-queries")[queries], self._matrix("rare"))

    def _matrix(self, name: str) -> csr_array:
        return mapped.read_matrix(self.folder / name)

    def _array(self, name: str) -> Floats:
        return mapped.read_array(self.folder / f"{name}.float32")
