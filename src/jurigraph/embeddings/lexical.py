"""Similarity by shared words and phrases: `tfidf`, `ngram`, `jaccard` and `bm25`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from jurigraph.embeddings.postings import Hashes, Integers, Postings
from jurigraph.embeddings.ranking import Floats
from jurigraph.workers import in_threads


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
        return np.asarray(counts / (counts + self.K1 * (1 - self.B + self.B * sizes / mean_size)), np.float32)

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
    def write(cls, folder: Path, postings: Postings, formula: Formula) -> LexicalIndex:
        """`folder` is the one that holds the postings."""

        def mass(part: Postings) -> NDArray[np.float64]:
            frequencies = part.frequencies()
            rarity = np.repeat(formula.rarity(frequencies, part.text_count), frequencies)
            return np.bincount(part.texts(), formula.mass(part.counts, rarity), part.text_count)

        sizes = np.asarray(sum(in_threads(mass, postings.parts(), "Weighing")), np.float32)
        np.save(folder / f"sizes-{postings.size}.npy", sizes)
        return cls(postings, formula, sizes)

    @classmethod
    def load(cls, folder: Path, size: int, formula: Formula) -> LexicalIndex:
        sizes = np.load(folder / f"sizes-{size}.npy")
        return cls(Postings.load(folder, size, len(sizes)), formula, sizes)

    def scores(self, word_hashes: Hashes) -> Floats:
        """One text, which need not be in the index, against all that are."""
        found = self.postings.match(word_hashes)
        rarity = self.formula.rarity(found.frequencies, len(self.sizes))
        query = np.repeat(self.formula.query_weights(found.query_counts, rarity), found.frequencies)
        text = self._text_weights(found.counts, np.repeat(rarity, found.frequencies), found.texts)
        dots = np.bincount(found.texts, query * text, len(self.sizes)).astype(np.float32)
        size = self.formula.mass(found.query_counts, rarity).sum(keepdims=True)
        return self.formula.finish(dots[None], size, self.sizes)[0]  # type: ignore[no-any-return]

    def between(self, texts: Integers) -> Floats:
        """The scores of some texts against each other."""
        frequencies = self.postings.frequencies()
        queries, others = (matrix[:, texts] for matrix in self.matrices(frequencies, frequencies > 0))
        return self.formula.finish((queries.T @ others).toarray(), self.sizes[texts], self.sizes[texts])

    def matrices(self, frequencies: Integers, chosen: NDArray[np.bool_]) -> tuple[csr_array, csr_array]:
        """The chosen terms' weights in each text, as a query and as a result. Both are terms by texts."""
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
        return as_queries, as_texts

    def _text_weights(self, counts: Integers, rarity: Floats, texts: Integers) -> Floats:
        return self.formula.text_weights(counts, rarity, self.sizes[texts], float(self.sizes.mean()))
