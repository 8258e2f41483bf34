"""The decisions of a workspace, prepared once for all the methods of a build."""

import shutil
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from jurigraph import tables
from jurigraph.embeddings.postings import Postings
from jurigraph.embeddings.tokens import Prepare, Tokens, tokenise
from jurigraph.store import Store, new_folder


class Corpus:
    def __init__(self, store: Store, scratch: Path, prepare: Prepare | None = None) -> None:
        """`scratch` is a folder for what is too large to hold. `prepare` changes each text before a method sees it."""
        self.store, self.scratch = store, scratch
        self._prepare = prepare
        self.texts = tables.scan(store, "decisions")
        self.digests = self.texts.select("id", "digest").collect()
        self.ids = self.digests["id"]

    @cached_property
    def tokens(self) -> Tokens:
        return tokenise(self.texts, self._prepare, new_folder(self.scratch, "corpus"))

    @cached_property
    def _word_postings(self) -> Path:
        folder = new_folder(self.scratch, "corpus")
        Postings.write(folder, self.tokens, 1)
        return folder

    def prepared(self) -> pl.LazyFrame:
        return self.texts.select(self._prepare(pl.col("text")) if self._prepare else "text")

    def word_postings(self) -> Postings:
        return Postings.load(self._word_postings, 1, len(self.ids))

    def write_postings(self, folder: Path, size: int) -> Postings:
        if size > 1:
            return Postings.write(folder, self.tokens, size)
        shutil.copytree(self._word_postings, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        return Postings.load(folder, size, len(self.ids))


def write_vocabulary(folder: Path, tokens: Tokens, word_postings: Postings) -> None:
    """Each word with the number of texts that have it."""
    frequencies = word_postings.locate(tokens.word_hashes)[1]
    pl.DataFrame({"word": tokens.words, "texts": frequencies}).write_parquet(folder / "vocabulary.parquet")


def word_counts(tokens: Tokens) -> csr_array:
    """Texts by words."""
    ones = np.ones(len(tokens.ids), np.float32)
    counts = csr_array((ones, tokens.ids, tokens.offsets), shape=(len(tokens), len(tokens.words)), copy=True)
    counts.sum_duplicates()
    return counts
