"""The structure category of each article: from a known title, or else from its text and its neighbours'."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from jurigraph.ingest.treaties.records import Article
from jurigraph.store import file_digest
from jurigraph.treaties.network import MODELS, Array, softmax, unpack

_WORD = re.compile(r"[a-z]+")
_OPENING_WORDS = 30
_PARTS = {
    "title": "Title",
    "preamble": "Preamble",
    "closing": "Closing formula",
    "annex": "Annex",
    "heading": "Heading",
    "contents": "Table of contents",
    "translation": "Translation",
}
# EDIT's title table files some titles of each under the other, so here a clear text overrules the title.
_DISPUTES = {"General ISDS Clause", "State-to-state Arbitration"}
_CLEAR = 0.6


class Categorised(NamedTuple):
    category: str
    predicted: bool
    confidence: float


def is_article(article: Article) -> bool:
    return article.part == "article" or (article.number is not None and article.part == "annex")


def title_key(title: str) -> int:
    return crc32(" ".join(_WORD.findall(title.lower())).encode())


class Terms(NamedTuple):
    """The hashes of some texts' words and word pairs."""

    whole: list[Array]
    opening: list[Array]


def hashed_terms(texts: Sequence[str]) -> Terms:
    hashed = cache(lambda word: crc32(word.encode()))
    terms = Terms([], [])
    for text in texts:
        words = np.array([hashed(word) for word in _WORD.findall(text.lower())], np.uint32)
        pairs = words[:-1] * np.uint32(2654435761) + words[1:]
        terms.whole.append(np.concatenate([words, pairs]))
        terms.opening.append(np.concatenate([words[:_OPENING_WORDS], pairs[: _OPENING_WORDS - 1]]))
    return terms


def weighted(rows: Sequence[Array], known: Array, rarity: Array) -> csr_array:
    """TF-IDF rows of unit length, over the sorted hashes in `known`."""
    hashes = np.concatenate([np.zeros(0, np.uint32), *rows])
    owners = np.repeat(np.arange(len(rows), dtype=np.int32), [len(row) for row in rows])
    columns = np.searchsorted(known, hashes).clip(max=len(known) - 1).astype(np.int32)
    found = known[columns] == hashes
    matrix = csr_array(
        (np.ones(found.sum(), np.float32), (owners[found], columns[found])), shape=(len(rows), len(known))
    )
    matrix.data = (1 + np.log(matrix.data)) * rarity[matrix.indices]
    return diags_array(1 / np.sqrt(matrix.power(2).sum(axis=1) + np.float32(1e-9))) @ matrix


def text_features(terms: Terms, sizes: Sequence[int], arrays: Mapping[str, Array]) -> csr_array:
    """An article's words, and how it and its two neighbours open. `sizes` counts each treaty's articles."""
    whole = weighted(terms.whole, arrays["whole_terms"], arrays["whole_rarity"])
    opening = weighted(terms.opening, arrays["opening_terms"], arrays["opening_rarity"])
    owners = np.repeat(np.arange(len(sizes)), sizes)
    follows = (owners[1:] == owners[:-1]).astype(np.float32)
    shape = (len(owners), len(owners))
    before, after = (diags_array(0.3 * follows, offsets=offset, shape=shape) @ opening for offset in (-1, 1))
    return hstack([whole, 0.5 * opening, before, after], format="csr")


class Categoriser:
    def __init__(self, arrays: Mapping[str, Array], name: str = "") -> None:
        self.name = name
        self._arrays = dict(arrays)
        self.names = unpack(arrays["names"])
        self._titles = {key: self.names[n] for key, n in zip(*self._arrays["titles"].tolist(), strict=True)}
        self._text, self._title = (self._weights(name) for name in ("text", "title"))

    def _weights(self, name: str) -> csr_array:
        values, columns, starts = (self._arrays[f"{name}_{part}"] for part in ("values", "columns", "starts"))
        return csr_array(
            (values.astype(np.float32), columns.astype(np.int32), starts), (len(starts) - 1, len(self.names))
        )

    def text_scores(self, treaties: Sequence[Sequence[Article]]) -> Array:
        """From the articles' text alone, a row for each."""
        terms = hashed_terms([article.text for articles in treaties for article in articles])
        features = text_features(terms, [len(articles) for articles in treaties], self._arrays)
        return np.asarray((features @ self._text).toarray() + self._arrays["text_bias"])

    def categorise(self, treaties: Sequence[Sequence[Article]], titles: Mapping[str, str] = {}) -> list[Categorised]:
        """For each part of each treaty, in order. `titles` is the user's own table, which comes first."""
        own = {title_key(title): category for title, category in titles.items()}
        articles = [[article for article in parts if is_article(article)] for parts in treaties]
        found = iter(self._articles(articles, own) if any(articles) else ())
        return [
            next(found) if is_article(part) else Categorised(_PARTS[part.part], False, 1.0)
            for parts in treaties
            for part in parts
        ]

    def _articles(self, treaties: Sequence[Sequence[Article]], own: Mapping[int, str]) -> list[Categorised]:
        titles = [article.title or "" for articles in treaties for article in articles]
        scores, sharpness = self.text_scores(treaties), self._arrays["sharpness"]
        words = weighted(hashed_terms(titles).whole, self._arrays["title_terms"], self._arrays["title_rarity"])
        from_text, from_both = (
            softmax(scores * sharpness),
            softmax((scores + 0.5 * (words @ self._title).toarray()) * sharpness),
        )
        found = []
        for title, text_chances, chances in zip(titles, from_text, from_both, strict=True):
            key = title_key(title)
            named, read = own.get(key) or self._titles.get(key), self.names[text_chances.argmax()]
            if {named, read} == _DISPUTES and text_chances.max() > _CLEAR:
                found.append(Categorised(read, True, round(float(text_chances.max()), 3)))
            elif named and title:
                found.append(Categorised(named, False, 1.0))
            else:
                found.append(Categorised(self.names[chances.argmax()], True, round(float(chances.max()), 3)))
        return found


@cache
def _read_categoriser(path: Path, digest: str) -> Categoriser:
    return Categoriser(np.load(path), digest)


def load_categoriser(model: Path | None = None) -> Categoriser:
    path = (model if model and (model / "categories.npz").is_file() else MODELS) / "categories.npz"
    return _read_categoriser(path, file_digest(path))
