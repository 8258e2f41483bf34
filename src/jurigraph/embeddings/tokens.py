"""Texts as arrays of word numbers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from jurigraph.embeddings.stop_words import STOP_WORDS
from jurigraph.progress import blocks, in_parallel

WORD = r"[^\W_]{2,}"
_TEXTS_PER_BLOCK = 512
Prepare = Callable[[pl.Expr], pl.Expr]


@dataclass(frozen=True)
class Tokens:
    """Text `i` is `words[ids[offsets[i]:offsets[i + 1]]]`: lower-cased, in order, without stop words."""

    words: list[str]
    ids: NDArray[np.int32]
    offsets: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[list[str]]:
        words = np.array(self.words, dtype=object)
        return (words[self.of(text)].tolist() for text in range(len(self)))

    def of(self, text: int) -> NDArray[np.int32]:
        return self.ids[self.offsets[text] : self.offsets[text + 1]]

    @cached_property
    def word_hashes(self) -> NDArray[np.uint64]:
        """The same on every machine and in every release, as stored indexes need."""
        digests = b"".join(blake2b(word.encode(), digest_size=8).digest() for word in self.words)
        return np.frombuffer(digests, dtype="<u8")


def hashed_words(text: str, prepare: Prepare | None = None) -> NDArray[np.uint64]:
    tokens = tokenise([text], prepare)
    return tokens.word_hashes[tokens.ids]


def tokenise(texts: pl.LazyFrame | Sequence[str], prepare: Prepare | None = None) -> Tokens:
    """Takes strings, or a frame with a `text` column, which is read a block at a time."""
    frame = texts if isinstance(texts, pl.LazyFrame) else pl.LazyFrame({"text": texts}, schema={"text": pl.String})
    count = frame.select(pl.len()).collect().item()
    column, prepared = frame.select("text"), prepare(pl.col("text")) if prepare else pl.col("text")
    parts = in_parallel(
        lambda rows: _tokenise_block(column[rows].collect().select(prepared).to_series()),
        blocks(count, _TEXTS_PER_BLOCK) or [slice(0, 0)],
        "Tokenising",
    )
    words = pl.concat([part_words for part_words, _, _ in parts]).unique().sort()
    ids = [words.search_sorted(part_words).to_numpy().astype(np.int32)[local] for part_words, local, _ in parts]
    lengths = np.concatenate([[0], *(lengths for _, _, lengths in parts)])
    return Tokens(words.to_list(), np.concatenate(ids), np.cumsum(lengths, dtype=np.int64))


def _tokenise_block(texts: pl.Series) -> tuple[pl.Series, NDArray[np.int32], NDArray[np.int64]]:
    # Splitting at spaces is far cheaper than a pattern, which then has only the distinct chunks to read.
    chunks = pc.ascii_split_whitespace(texts.to_arrow())
    distinct = pc.dictionary_encode(chunks.flatten())
    words_in_chunk = (
        pl.Series(distinct.dictionary, dtype=pl.String)
        .str.to_lowercase()
        .str.extract_all(WORD)
        .list.filter(~pl.element().is_in(STOP_WORDS))
        .to_arrow()
    )
    words = pc.dictionary_encode(words_in_chunk.flatten())
    expanded = pa.LargeListArray.from_arrays(words_in_chunk.offsets, words.indices).take(distinct.indices)
    lengths = np.diff(expanded.offsets.to_numpy()[chunks.offsets.to_numpy()])
    return pl.Series(words.dictionary, dtype=pl.String), expanded.flatten().to_numpy(), lengths
