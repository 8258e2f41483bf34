"""The models that need no torch, and what every model has in common."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import polars as pl
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer

from jurigraph.embeddings.tokens import tokenise
from jurigraph.embeddings.word_vectors import WordVectors, centre_of, centred
from jurigraph.treaties.judge.loading import PAIR_MODEL
from jurigraph.treaties.judge.pair_model import PairModel
from jurigraph.treaties.network import MODELS, Array
from jurigraph.treaties.training.pair_model import train_pair_model


@dataclass(frozen=True)
class Run:
    """None leaves a setting to the model."""

    classes: int
    seed: int
    checkpoint: Path
    epochs: int | None = None
    rate: float | None = None
    max_tokens: int | None = None


class Model(Protocol):
    """Rows have the text `a`, and for a pair also `b`."""

    def fit(self, rows: pl.DataFrame, targets: Array) -> None: ...

    def predict(self, rows: pl.DataFrame) -> Array: ...


def words(text: str) -> Sequence[str]:
    return re.findall(r"\w+", text.lower())


class OnTfidf:
    def __init__(self, estimator: Any) -> None:
        self._estimator, self._vectoriser = estimator, TfidfVectorizer(sublinear_tf=True)

    def fit(self, rows: pl.DataFrame, targets: Array) -> None:
        self._vectoriser.fit(pl.concat(rows[side] for side in "ab" if side in rows.columns))
        self._estimator.fit(self._features(rows), targets)

    def predict(self, rows: pl.DataFrame) -> Array:
        return np.asarray(self._estimator.predict(self._features(rows)))

    def _features(self, rows: pl.DataFrame) -> Any:
        return hstack([self._vectoriser.transform(rows[side]) for side in "ab" if side in rows.columns], format="csr")


class OnWordVectors:
    def __init__(self, estimator: Any) -> None:
        self._estimator = estimator

    def fit(self, rows: pl.DataFrame, targets: Array) -> None:
        tokens = tokenise(rows["a"].to_list())
        self._words = WordVectors.train(tokens)
        means = self._words.means(tokens)
        self._centre = centre_of(means)
        self._estimator.fit(centred(means, self._centre), targets)

    def predict(self, rows: pl.DataFrame) -> Array:
        return np.asarray(
            self._estimator.predict(centred(self._words.means(tokenise(rows["a"].to_list())), self._centre))
        )


class DefaultJudge:
    """The shipped judge's pair model, trained afresh on the same pairs as its rivals."""

    def fit(self, rows: pl.DataFrame, targets: Array) -> None:
        self._model = PairModel(train_pair_model(rows, dict(np.load(MODELS / PAIR_MODEL)))[0])

    def predict(self, rows: pl.DataFrame) -> Array:
        encode = self._model.concepts.encode
        chances, _ = self._model.read([(encode(a), encode(b)) for a, b in rows.select("a", "b").rows()])
        return np.asarray(chances.argmax(axis=1))
