"""The similarity methods for decisions. Each keeps an index in a folder of its own."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from jurigraph.embeddings import dense, mapped, sparse
from jurigraph.embeddings.corpus import Corpus
from jurigraph.embeddings.encoder import load_transformer
from jurigraph.embeddings.lexical import LEXICAL, Formula, LexicalIndex
from jurigraph.embeddings.ranking import Floats
from jurigraph.embeddings.tokens import hashed_words, tokenise
from jurigraph.embeddings.wmd import Mover, as_shares
from jurigraph.embeddings.word_vectors import WordVectors, centre_of, centred
from jurigraph.errors import JurigraphError
from jurigraph.options import DEFAULT_ENCODER, TRAINED
from jurigraph.progress import blocks
from jurigraph.snapshot import WORD_VECTORS
from jurigraph.workers import anywhere

Mask = NDArray[np.bool_]
# Where in a decision its passages start: the headnote, then the reasoning, which follows the law and the facts.
PASSAGE_PLACES = (0, 0.5, 0.67, 0.84)
_PASSAGE_LENGTH = 600


class Index(Protocol):
    def scores(self, text: str, among: Mask, k: int) -> Floats:
        """Any text against each decision; 0 for those not `among`, and perhaps for those below the best `k`."""


class Method(Protocol):
    def write(self, corpus: Corpus, folder: Path) -> None: ...

    def open(self, folder: Path) -> Index: ...


@dataclass(frozen=True)
class _Lexical:
    index: LexicalIndex

    def scores(self, text: str, among: Mask, k: int) -> Floats:
        return np.where(among, self.index.scores(hashed_words(text)), 0)

    def neighbours(self, scratch: Path) -> pl.DataFrame:
        return sparse.neighbours(self.index, scratch)


@dataclass(frozen=True)
class Lexical:
    size: int
    formula: Formula

    def write(self, corpus: Corpus, folder: Path) -> None:
        LexicalIndex.write(folder, corpus.write_postings(folder, self.size), self.formula)

    def open(self, folder: Path) -> _Lexical:
        return _Lexical(LexicalIndex.load(folder, self.size, self.formula))


class _Dense:
    def __init__(self, folder: Path, embed: Callable[[Sequence[str]], Floats]) -> None:
        means = np.load(folder / "means.npy")
        self._embed, self._centre = embed, centre_of(means)
        self._vectors = centred(means, self._centre)

    def scores(self, text: str, among: Mask, k: int) -> Floats:
        cosines: Floats = np.minimum(self._vectors @ centred(self._embed([text]), self._centre)[0], 1)
        return np.where(among, cosines, 0)

    def neighbours(self, scratch: Path) -> pl.DataFrame:
        return dense.neighbours(self._vectors, scratch)


class Word2Vec:
    def write(self, corpus: Corpus, folder: Path) -> None:
        np.save(folder / "means.npy", _own_vectors(corpus, folder).means(corpus.tokens))

    def open(self, folder: Path) -> _Dense:
        words = WordVectors.load(folder)
        return _Dense(folder, lambda texts: words.means(tokenise(texts)))


class Transformer:
    def write(self, corpus: Corpus, folder: Path) -> None:
        name = corpus.store.settings.get("encoder", DEFAULT_ENCODER)
        if name == TRAINED:
            raise JurigraphError(f"The transformer method needs a model. Pass --encoder {DEFAULT_ENCODER}.")
        (folder / "encoder.json").write_text(json.dumps(name), encoding="utf-8")
        parts = anywhere(partial(_encode_block, name, corpus.prepared()), blocks(len(corpus.ids), 128), "Encoding")
        np.save(folder / "means.npy", np.vstack(list(parts)))

    def open(self, folder: Path) -> _Dense:
        name = json.loads((folder / "encoder.json").read_bytes())
        return _Dense(folder, lambda texts: _passage_means(name, texts))


class _Moving:
    def __init__(self, folder: Path) -> None:
        self._words = WordVectors.load(folder)
        self.mover = Mover(dense.unit(self._words.vectors), mapped.read_matrix(folder / "bags"))

    def scores(self, text: str, among: Mask, k: int) -> Floats:
        distances = self.mover.distances(as_shares(self._words.counts(tokenise([text]))), among, k)
        return np.asarray(1 / (1 + distances), np.float32)


class WordMovers:
    def write(self, corpus: Corpus, folder: Path) -> None:
        words = _own_vectors(corpus, folder)
        bags = (as_shares(words.counts(part)) for part in corpus.tokens.parts())
        mapped.write_matrix(folder / "bags", len(words.words), bags, "float64")

    def open(self, folder: Path) -> _Moving:
        return _Moving(folder)


def _own_vectors(corpus: Corpus, folder: Path) -> WordVectors:
    """Copied into the index, which must keep answering when the workspace's vectors change."""
    words = WordVectors.load(corpus.store.folder(WORD_VECTORS))
    words.save(folder)
    return words


def _encode_block(encoder: str, texts: pl.LazyFrame, rows: slice) -> Floats:
    return _passage_means(encoder, texts[rows].collect().to_series().to_list())


def _passage_means(encoder: str, texts: Sequence[str]) -> Floats:
    plain = [" ".join(text.split()) for text in texts]
    passages = [
        text[max(min(int(len(text) * place), len(text) - _PASSAGE_LENGTH), 0) :][:_PASSAGE_LENGTH]
        for text in plain
        for place in PASSAGE_PLACES
    ]
    means = load_transformer(encoder).encode(passages).reshape(len(texts), len(PASSAGE_PLACES), -1).sum(axis=1)
    has_words = np.diff(tokenise(passages).offsets[:: len(PASSAGE_PLACES)]) > 0
    return dense.unit(means * has_words[:, None])


WHOLE_CORPUS: dict[str, Lexical | Word2Vec | Transformer] = {
    **{name: Lexical(*recipe) for name, recipe in LEXICAL.items()},
    "word2vec": Word2Vec(),
    "transformer": Transformer(),
}
"""The methods that are quick enough to list every decision's neighbours."""
METHODS: dict[str, Method] = {**WHOLE_CORPUS, "wmd": WordMovers()}
