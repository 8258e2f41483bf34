"""An inverted index of word n-grams, as one sorted array.

Each entry is 64 bits: the n-gram's hash above, the text's number below. Sorting them groups the index by term,
and a binary search in the memory-mapped file answers for a new text without loading it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from jurigraph.embeddings import mapped
from jurigraph.embeddings.tokens import Tokens
from jurigraph.workers import in_threads

Hashes = NDArray[np.uint64]
Integers = NDArray[np.integer]
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_WORDS_PER_BLOCK = 250_000
_MOST_REPEATS = 65_535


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
    def write(
        cls, folder: Path, tokens: Tokens, size: int, ordered: bool = True, word_hashes: Hashes | None = None
    ) -> Postings:
        """Blocks of texts are sorted into a file; then each range of hashes is gathered from it and sorted."""
        low_bits, cuts = _low_bits(len(tokens)), _cuts(len(tokens.ids), len(tokens))
        spelled = tokens.word_hashes if word_hashes is None else word_hashes
        edges = [np.zeros(1, np.int64)]

        def hashed(texts: slice) -> Hashes:
            offsets = tokens.offsets[texts.start : texts.stop + 1]
            hashes = ngram_hashes(spelled[tokens.ids[offsets[0] : offsets[-1]]], size, ordered)
            owner = np.repeat(np.arange(texts.start, texts.stop, dtype=np.uint64), np.diff(offsets))
            within_one_text = owner[: len(hashes)] == owner[size - 1 :]
            return np.sort(((hashes & ~low_bits) | owner[: len(hashes)])[within_one_text])

        def sorted_blocks() -> Iterator[Hashes]:
            for block in in_threads(hashed, mapped.even_blocks(tokens.offsets, _WORDS_PER_BLOCK), "Hashing"):
                edges.append(edges[-1][-1] + np.r_[0, np.searchsorted(block, cuts), len(block)])
                yield block

        def gathered(part: int) -> tuple[Hashes, Integers]:
            entries = np.concatenate([spill[:0], *(spill[at[part] : at[part + 1]] for at in edges[1:])])
            entries.sort()
            starts, counts = runs(entries)
            return entries[starts], np.minimum(counts, _MOST_REPEATS)

        spill = mapped.write_array(folder / "spill.uint64", sorted_blocks())
        for entries, counts in in_threads(gathered, range(len(cuts) + 1), "Sorting", 32 * mapped.ENTRIES_PER_PART):
            mapped.append(folder / f"entries-{size}.uint64", entries)
            mapped.append(folder / f"counts-{size}.uint16", counts)
        spill = spill[:0].copy()  # a file that is still mapped cannot be deleted everywhere
        (folder / "spill.uint64").unlink()
        return cls.load(folder, size, len(tokens))

    @classmethod
    def load(cls, folder: Path, size: int, text_count: int) -> Postings:
        names = f"entries-{size}.uint64", f"counts-{size}.uint16"
        return cls(size, text_count, *(mapped.read_array(folder / name) for name in names))

    def parts(self) -> list[Postings]:
        """Runs of whole terms that are small enough to work on in memory."""
        edges = np.searchsorted(self.entries, _cuts(len(self.entries), self.text_count))
        pieces = zip(np.split(self.entries, edges), np.split(self.counts, edges), strict=True)
        return [Postings(self.size, self.text_count, entries, counts) for entries, counts in pieces]

    def texts(self, positions: slice | Integers = slice(None)) -> NDArray[np.int32]:
        return self.entries[positions].astype(np.uint32).view(np.int32) & int(_low_bits(self.text_count))

    def frequencies(self) -> NDArray[np.int32]:
        """For each term in order, the number of texts that have it."""
        return runs(self.entries & ~_low_bits(self.text_count))[1]

    def locate(self, terms: Hashes) -> tuple[Integers, Integers]:
        """For each term's hash: where its postings start, and how many they are."""
        low_bits = _low_bits(self.text_count)
        starts, last = np.searchsorted(self.entries, terms & ~low_bits), terms | low_bits
        if not len(self.entries):
            return starts, starts
        # Most phrases are in one text or in none, which a look at two entries shows without a second search.
        first, second = (
            (self.entries.take(places, mode="clip") <= last) & (places < len(self.entries))
            for places in (starts, starts + 1)
        )
        frequencies = first.astype(np.int64)
        frequencies[second] = np.searchsorted(self.entries, last[second], side="right") - starts[second]
        return starts, frequencies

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


def _cuts(entries: int, text_count: int) -> Hashes:
    """Hashes that cut an index into parts of about equal size, and no term in two."""
    parts = entries // mapped.ENTRIES_PER_PART + 1
    return np.array([(part << 64) // parts for part in range(1, parts)], np.uint64) & ~_low_bits(text_count)
