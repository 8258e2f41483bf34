"""An inverted index of word n-grams, as one sorted array.

Each entry is 64 bits: the n-gram's hash above, the text's number below. Sorting them groups the index by term,
and a binary search in the memory-mapped file answers for a new text without loading it.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from jurigraph.embeddings.tokens import Tokens
from jurigraph.progress import blocks, in_parallel

Hashes = NDArray[np.uint64]
Integers = NDArray[np.integer]
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_TEXTS_PER_BLOCK = 64


@dataclass(frozen=True)
class Matches:
    """The postings of a query's distinct terms, term after term."""

    query_counts: Integers
    frequencies: Integers
    """For each term, the number of texts that have it."""
    texts: Integers
    counts: Integers


@dataclass(frozen=True)
class Postings:
    size: int
    """Words in a term."""
    text_count: int
    entries: Hashes
    counts: Integers

    @classmethod
    def build(cls, tokens: Tokens, size: int, ordered: bool = True) -> "Postings":
        low_bits = _low_bits(len(tokens))
        word_hashes = tokens.word_hashes
        ends = np.concatenate([[0], np.cumsum(np.maximum(np.diff(tokens.offsets) - size + 1, 0))])
        entries = np.empty(ends[-1], np.uint64)

        def fill(texts: slice) -> None:
            offsets = tokens.offsets[texts.start : texts.stop + 1]
            hashes = ngram_hashes(word_hashes[tokens.ids[offsets[0] : offsets[-1]]], size, ordered)
            owner = np.repeat(np.arange(texts.start, texts.stop, dtype=np.uint64), np.diff(offsets))
            within_one_text = owner[: len(hashes)] == owner[size - 1 :]
            entries[ends[texts.start] : ends[texts.stop]] = ((hashes & ~low_bits) | owner[: len(hashes)])[
                within_one_text
            ]

        in_parallel(fill, blocks(len(tokens), _TEXTS_PER_BLOCK), "Hashing")
        entries.sort()
        starts, counts = runs(entries)
        return cls(size, len(tokens), entries[starts], counts)

    @classmethod
    def load(cls, folder: Path, size: int, text_count: int) -> "Postings":
        entries, counts = (np.load(folder / f"{name}-{size}.npy", mmap_mode="r") for name in ("entries", "counts"))
        return cls(size, text_count, np.asarray(entries), np.asarray(counts))

    def save(self, folder: Path) -> None:
        np.save(folder / f"entries-{self.size}.npy", self.entries)
        np.save(
            folder / f"counts-{self.size}.npy",
            self.counts.astype(np.min_scalar_type(self.counts.max(initial=0))),
        )

    def texts(self, positions: slice | Integers = slice(None)) -> NDArray[np.int32]:
        return self.entries[positions].astype(np.uint32).view(np.int32) & int(_low_bits(self.text_count))

    def frequencies(self) -> NDArray[np.int32]:
        """For each term in order, the number of texts that have it."""
        return runs(self.entries & ~_low_bits(self.text_count))[1]

    def locate(self, terms: Hashes) -> tuple[Integers, Integers]:
        """For each term's hash: where its postings start, and how many they are."""
        low_bits = _low_bits(self.text_count)
        starts = np.searchsorted(self.entries, terms & ~low_bits)
        return starts, np.searchsorted(self.entries, terms | low_bits, side="right") - starts

    def match(self, word_hashes: Hashes) -> Matches:
        terms, query_counts = np.unique(ngram_hashes(word_hashes, self.size), return_counts=True)
        starts, frequencies = self.locate(terms)
        positions = ranges(starts, frequencies)
        return Matches(query_counts, frequencies, self.texts(positions), self.counts[positions])


def ngram_hashes(word_hashes: Hashes, size: int, ordered: bool = True) -> Hashes:
    count = max(len(word_hashes) - size + 1, 0)
    hashes = word_hashes[:count].copy()
    for position in range(1, size):
        hashes *= _MIXER if ordered else np.uint64(1)
        hashes += word_hashes[position : position + count]
    return hashes


def runs(ordered: NDArray[np.integer]) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """Where each run of equal values starts, and its length."""
    is_edge = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_edge[1:-1])
    edges = np.flatnonzero(is_edge)
    return edges[:-1], np.subtract(edges[1:], edges[:-1], dtype=np.int32, casting="unsafe")


def ranges(starts: Integers, lengths: Integers) -> NDArray[np.int64]:
    """`range(start, start + length)` for each pair, joined."""
    ends = np.cumsum(lengths, dtype=np.int64)
    positions = np.arange(lengths.sum(), dtype=np.int64)
    positions += np.repeat(starts - (ends - lengths), lengths)
    return positions


def _low_bits(text_count: int) -> np.uint64:
    return np.uint64((1 << text_count.bit_length()) - 1)
