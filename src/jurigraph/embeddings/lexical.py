"""Exact similarity by shared words and phrases: `tfidf`, `ngram`, `jaccard` and `bm25`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from jurigraph.embeddings import ranking
from jurigraph.embeddings.postings import Hashes, Integers, Postings
from jurigraph.embeddings.ranking import Floats
from jurigraph.progress import blocks, in_parallel

# A term in more than this share of the texts is cheaper in a dense product than in a sparse one.
_DENSE_SHARE = 0.07
_DENSE_BYTES = 1 << 30


class Formula(Protocol):
    """A score is `finish` applied to the dot product of a query's weights and a text's."""

    def rarity(self, frequencies: Integers, text_count: int) -> Floats: ...

    def mass(self, counts: Integers, rarity: Floats) -> Floats:
        """What a term adds to the size of its text."""

    def query_weights(self, counts: Integers, rarity: Floats) -> Floats: ...

    def text_weights(self, counts: Integers, rarity: Floats, sizes: Floats, mean_size: float) -> Floats: ...

    def finish(self, dots: Floats, query_sizes: Floats, sizes: Floats) -> Floats: ...


class Cosine:
    """scikit-learn's `TfidfVectorizer(sublinear_tf=True)`."""

    def rarity(self, frequencies: Integers, text_count: int) -> Floats:
        return np.log(np.divide(1 + text_count, 1 + frequencies, dtype=np.float32)) + np.float32(1)

    def mass(self, counts: Integers, rarity: Floats) -> Floats:
        return np.square(self.query_weights(counts, rarity))

    def query_weights(self, counts: Integers, rarity: Floats) -> Floats:
        weights: Floats = np.log(counts, dtype=np.float32)
        weights += 1
        weights *= rarity
        return weights

    def text_weights(self, counts: Integers, rarity: Floats, sizes: Floats, mean_size: float) -> Floats:
        weights = self.query_weights(counts, rarity)
        weights /= np.sqrt(sizes)
        return weights

    def finish(self, dots: Floats, query_sizes: Floats, sizes: Floats) -> Floats:
        dots /= np.sqrt(np.maximum(query_sizes, 1))[:, None]
        return dots


class Jaccard:
    def rarity(self, frequencies: Integers, text_count: int) -> Floats:
        return np.ones(len(frequencies), np.float32)

    def mass(self, counts: Integers, rarity: Floats) -> Floats:
        return rarity

    def query_weights(self, counts: Integers, rarity: Floats) -> Floats:
        return rarity

    def text_weights(self, counts: Integers, rarity: Floats, sizes: Floats, mean_size: float) -> Floats:
        return rarity

    def finish(self, dots: Floats, query_sizes: Floats, sizes: Floats) -> Floats:
        dots /= np.maximum(query_sizes, 1)[:, None] + sizes - dots
        return dots


class BM25:
    """Lucene's formula. Every occurrence of a word in the query counts."""

    K1, B = 1.2, 0.75

    def rarity(self, frequencies: Integers, text_count: int) -> Floats:
        return np.log((text_count + 1) / (frequencies + 0.5)).astype(np.float32)

    def mass(self, counts: Integers, rarity: Floats) -> Floats:
        return counts.astype(np.float32)

    def query_weights(self, counts: Integers, rarity: Floats) -> Floats:
        return counts.astype(np.float32) * rarity

    def text_weights(self, counts: Integers, rarity: Floats, sizes: Floats, mean_size: float) -> Floats:
        return (counts / (counts + self.K1 * (1 - self.B + self.B * sizes / mean_size))).astype(np.float32)

    def finish(self, dots: Floats, query_sizes: Floats, sizes: Floats) -> Floats:
        return dots


LEXICAL: dict[str, tuple[int, Formula]] = {
    "tfidf": (1, Cosine()),
    "ngram": (5, Cosine()),
    "jaccard": (1, Jaccard()),
    "bm25": (1, BM25()),
}


@dataclass(frozen=True)
class LexicalIndex:
    postings: Postings
    formula: Formula
    sizes: Floats

    @classmethod
    def build(cls, postings: Postings, formula: Formula) -> "LexicalIndex":
        frequencies = postings.frequencies()
        mass = formula.mass(postings.counts, np.repeat(formula.rarity(frequencies, postings.text_count), frequencies))
        sizes = np.zeros(postings.text_count)
        for part in blocks(len(mass), 1 << 20):
            sizes += np.bincount(postings.texts(part), mass[part], postings.text_count)
        return cls(postings, formula, sizes.astype(np.float32))

    @classmethod
    def load(cls, folder: Path, size: int, formula: Formula) -> "LexicalIndex":
        sizes = np.load(folder / f"sizes-{size}.npy")
        return cls(Postings.load(folder, size, len(sizes)), formula, sizes)

    def save(self, folder: Path) -> None:
        self.postings.save(folder)
        np.save(folder / f"sizes-{self.postings.size}.npy", self.sizes)

    def scores(self, word_hashes: Hashes) -> Floats:
        """One text, which need not be in the index, against all that are."""
        found = self.postings.match(word_hashes)
        rarity = self.formula.rarity(found.frequencies, len(self.sizes))
        query = np.repeat(self.formula.query_weights(found.query_counts, rarity), found.frequencies)
        text = self._text_weights(found.counts, np.repeat(rarity, found.frequencies), found.texts)
        dots = np.bincount(found.texts, query * text, len(self.sizes)).astype(np.float32)
        size = self.formula.mass(found.query_counts, rarity).sum(keepdims=True)
        return self.formula.finish(dots[None], size, self.sizes)[0]  # type: ignore[no-any-return]

    def neighbours(self, k: int = ranking.TOP) -> pl.DataFrame:
        """Every text against every other, a block of rows at a time."""
        count = len(self.sizes)
        frequencies = self.postings.frequencies()
        is_dense = frequencies > max(_DENSE_SHARE * count, 1)
        most_dense = _DENSE_BYTES // (4 * max(count, 1))
        if is_dense.sum() > most_dense:
            is_dense = frequencies > np.partition(frequencies, -most_dense)[-most_dense]
        # A term in one text alone adds to that text's size and to no score.
        rare_queries, rare_texts = self._matrices(frequencies, (frequencies > 1) & ~is_dense)
        common_queries, common_texts = self._matrices(frequencies, is_dense)
        common_texts = common_texts.toarray()

        def block(rows: slice) -> pl.DataFrame:
            dots = common_queries[rows].toarray() @ common_texts
            dots += (rare_queries[rows] @ rare_texts).toarray()
            scores = self.formula.finish(dots, self.sizes[rows], self.sizes)
            ranking.hide_self(scores, rows)
            return ranking.best(scores, k, rows.start)

        return ranking.joined(in_parallel(block, blocks(count, ranking.rows_per_block(count)), "Comparing"))

    def between(self, texts: Integers) -> Floats:
        """The scores of some texts against each other."""
        frequencies = self.postings.frequencies()
        queries, others = self._matrices(frequencies, frequencies > 0)
        return self.formula.finish((queries[texts] @ others[:, texts]).toarray(), self.sizes[texts], self.sizes[texts])

    def _matrices(self, frequencies: Integers, chosen: NDArray[np.bool_]) -> tuple[csr_array, csr_array]:
        """The chosen terms' weights: texts by terms as queries, and terms by texts."""

        positions = np.flatnonzero(np.repeat(chosen, frequencies))
        frequencies = frequencies[chosen]
        texts, counts = self.postings.texts(positions), self.postings.counts[positions]
        rarity = np.repeat(self.formula.rarity(frequencies, len(self.sizes)), frequencies)
        starts = np.concatenate([[0], np.cumsum(frequencies)]).astype(np.int32)
        as_queries, as_texts = (
            csr_array((weights, texts, starts), shape=(len(frequencies), len(self.sizes)))
            for weights in (
                self.formula.query_weights(counts, rarity),
                self._text_weights(counts, rarity, texts),
            )
        )
        return as_queries.T.tocsr(), as_texts

    def _text_weights(self, counts: Integers, rarity: Floats, texts: Integers) -> Floats:
        return self.formula.text_weights(counts, rarity, self.sizes[texts], float(self.sizes.mean()))
