"""The decisions of a workspace, prepared once for all the methods of a build."""

from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from jurigraph import tables
from jurigraph.embeddings.postings import Postings
from jurigraph.embeddings.tokens import Prepare, Tokens, tokenise
from jurigraph.store import Store


class Corpus:
    def __init__(self, store: Store, prepare: Prepare | None = None) -> None:
        """`prepare` changes each text before any method sees it."""
        self.store = store
        self._prepare = prepare
        self.texts = tables.scan(store, "decisions")
        self.ids = self.texts.select("id").collect().to_series()

    @cached_property
    def tokens(self) -> Tokens:
        return tokenise(self.texts, self._prepare)

    @cached_property
    def _word_postings(self) -> Postings:
        return Postings.build(self.tokens, 1)

    def read(self, rows: slice) -> list[str]:
        texts = self.texts.select("text")[rows].collect()
        return (texts.select(self._prepare(pl.col("text"))) if self._prepare else texts).to_series().to_list()

    def postings(self, size: int) -> Postings:
        return self._word_postings if size == 1 else Postings.build(self.tokens, size)


def write_vocabulary(folder: Path, tokens: Tokens, word_postings: Postings) -> None:
    """Each word with the number of texts that have it."""
    frequencies = word_postings.locate(tokens.word_hashes)[1]
    words = pl.DataFrame({"word": pl.Series(tokens.words, dtype=pl.String), "texts": frequencies})
    words.write_parquet(folder / "vocabulary.parquet")


def word_counts(tokens: Tokens) -> csr_array:
    """Texts by words."""
    ones = np.ones(len(tokens.ids), np.float32)
    counts = csr_array((ones, tokens.ids, tokens.offsets), shape=(len(tokens), len(tokens.words)), copy=True)
    counts.sum_duplicates()
    return counts
