"""The similarity methods for decisions. Each keeps an index and its top-20 lists in a folder of its own."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
import polars as pl

from jurigraph.embeddings import dense
from jurigraph.embeddings.corpus import Corpus
from jurigraph.embeddings.lexical import LEXICAL, Formula, LexicalIndex
from jurigraph.embeddings.ranking import Floats
from jurigraph.embeddings.tokens import hashed_words, tokenise
from jurigraph.embeddings.word_vectors import WordVectors, centre_of, centred
from jurigraph.snapshot import WORD_VECTORS

Scorer = Callable[[str], Floats]


class Method(Protocol):
    def index(self, corpus: Corpus, folder: Path) -> pl.DataFrame:
        """Write the index, and return `source, target, score, rank` with decisions as numbers."""

    def open(self, folder: Path) -> Scorer:
        """A function from any text to its score against each decision."""


@dataclass(frozen=True)
class Lexical:
    size: int
    formula: Formula

    def index(self, corpus: Corpus, folder: Path) -> pl.DataFrame:
        index = LexicalIndex.build(corpus.postings(self.size), self.formula)
        index.save(folder)
        return index.neighbours()

    def open(self, folder: Path) -> Scorer:
        index = LexicalIndex.load(folder, self.size, self.formula)
        return lambda text: index.scores(hashed_words(text))


class Word2Vec:
    def index(self, corpus: Corpus, folder: Path) -> pl.DataFrame:
        words = WordVectors.load(corpus.store.folder(WORD_VECTORS))
        words.save(folder)
        means = words.means(corpus.tokens)
        np.save(folder / "means.npy", means)
        return dense.neighbours(centred(means, centre_of(means)))

    def open(self, folder: Path) -> Scorer:
        words = WordVectors.load(folder)
        means = np.load(folder / "means.npy")
        centre = centre_of(means)
        vectors = centred(means, centre)
        return lambda text: np.minimum(vectors @ centred(words.means(tokenise([text])), centre)[0], 1)


METHODS: dict[str, Method] = {name: Lexical(*recipe) for name, recipe in LEXICAL.items()} | {"word2vec": Word2Vec()}
