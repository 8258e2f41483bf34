"""Texts as arrays of word numbers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from jurigraph.embeddings import mapped
from jurigraph.embeddings.stop_words import STOP_WORDS
from jurigraph.progress import blocks
from jurigraph.workers import in_threads

WORD = r"[^\W_]{2,}"
_TEXTS_PER_BLOCK = 512
Prepare = Callable[[pl.Expr], pl.Expr]


@dataclass(frozen=True)
class Tokens:
    """Text `i` is `words[ids[offsets[i]:offsets[i + 1]]]`: lower-cased, in order, without stop words."""

    words: pl.Series
    ids: NDArray[np.int32]
    offsets: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[list[str]]:
        words = self.words.to_numpy()
        return (words[self.of(text)].tolist() for text in range(len(self)))

    def of(self, text: int) -> NDArray[np.int32]:
        return self.ids[self.offsets[text] : self.offsets[text + 1]]

    def take(self, texts: Sequence[int]) -> Tokens:
        lengths = np.diff(self.offsets)[texts]
        return Tokens(self.words, np.concatenate([self.ids[:0], *map(self.of, texts)]), _offsets([lengths]))

    def parts(self) -> Iterator[Tokens]:
        """The texts, in runs that are small enough to work on in memory."""
        for texts in mapped.even_blocks(self.offsets) or [slice(0, 0)]:
            offsets = self.offsets[texts.start : texts.stop + 1]
            yield Tokens(self.words, self.ids[offsets[0] : offsets[-1]], offsets - offsets[0])

    @classmethod
    def load(cls, folder: Path) -> Tokens:
        words = pl.read_parquet(folder / "words.parquet", glob=False).to_series()
        return cls(words, mapped.read_array(folder / "ids.int32"), mapped.read_array(folder / "offsets.int64"))

    @cached_property
    def word_hashes(self) -> NDArray[np.uint64]:
        """The same on every machine and in every release, as stored indexes need."""
        digests = b"".join(blake2b(word.encode(), digest_size=8).digest() for word in self.words)
        return np.frombuffer(digests, dtype="<u8")


def hashed_words(text: str, prepare: Prepare | None = None) -> NDArray[np.uint64]:
    tokens = tokenise([text], prepare)
    return tokens.word_hashes[tokens.ids]


def tokenise(texts: pl.LazyFrame | Sequence[str], prepare: Prepare | None = None, folder: Path | None = None) -> Tokens:
    """Takes strings, or a frame with a `text` column. With a `folder`, the result lies there and not in memory."""
    frame = texts if isinstance(texts, pl.LazyFrame) else pl.LazyFrame({"text": texts}, schema={"text": pl.String})
    count = frame.select(pl.len()).collect().item()
    column, prepared = frame.select("text"), prepare(pl.col("text")) if prepare else pl.col("text")
    vocabularies, lengths = [], []

    def block(rows: slice) -> tuple[pl.Series, NDArray[np.int32], NDArray[np.int64]]:
        return _tokenise_block(column[rows].collect().select(prepared).to_series())

    def numbered_by_block() -> Iterator[NDArray[np.int32]]:
        for words, ids, sizes in in_threads(block, blocks(count, _TEXTS_PER_BLOCK) or [slice(0, 0)], "Tokenising"):
            vocabularies.append(words)
            lengths.append(sizes)
            yield ids

    if folder:
        folder.mkdir(exist_ok=True)
    local = _joined(numbered_by_block(), folder and folder / "local.int32")
    words = pl.concat(vocabularies).unique().sort()
    parts = np.split(local, np.cumsum([sizes.sum() for sizes in lengths])[:-1])
    ids = (_numbers(own, words)[part] for own, part in zip(vocabularies, parts, strict=True))
    tokens = _made(words, ids, _offsets(lengths), folder)
    if folder:
        del local, parts
        (folder / "local.int32").unlink()
    return tokens


def mixed(old: Tokens, new: Tokens, order: NDArray[np.integer], folder: Path) -> Tokens:
    """Texts from both, in `folder`. `order` numbers the old texts first, and then the new."""
    folder.mkdir()
    words = pl.concat([old.words, new.words]).unique().sort()
    in_old, in_new = _numbers(old.words, words), _numbers(new.words, words)
    offsets = _offsets([np.concatenate([np.diff(old.offsets), np.diff(new.offsets)])[order]])

    def text(number: int) -> NDArray[np.int32]:
        return in_old[old.of(number)] if number < len(old) else in_new[new.of(number - len(old))]

    ids = (np.concatenate([text(number) for number in order[part].tolist()]) for part in mapped.even_blocks(offsets))
    return _made(words, ids, offsets, folder)


def _made(
    words: pl.Series, ids: Iterator[NDArray[np.int32]], offsets: NDArray[np.int64], folder: Path | None
) -> Tokens:
    if folder:
        words.to_frame("word").write_parquet(folder / "words.parquet")
        mapped.write_array(folder / "offsets.int64", [offsets])
    return Tokens(words, _joined(ids, folder and folder / "ids.int32"), offsets)


def _joined(parts: Iterator[NDArray[np.int32]], path: Path | None) -> NDArray[np.int32]:
    return mapped.write_array(path, parts) if path else np.concatenate(list(parts))


def _numbers(some: pl.Series, words: pl.Series) -> NDArray[np.int32]:
    return words.search_sorted(some).to_numpy().astype(np.int32)


def _offsets(lengths: Sequence[NDArray[np.int64]]) -> NDArray[np.int64]:
    return np.cumsum(np.concatenate([[0], *lengths]), dtype=np.int64)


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
