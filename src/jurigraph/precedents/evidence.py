"""The evidence that a text should cite each decision: shared phrases, what their users cite, and the network."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from jurigraph.embeddings.lexical import Cosine, LexicalIndex
from jurigraph.embeddings.postings import Hashes, Postings, ngram_hashes, ranges
from jurigraph.embeddings.tokens import Tokens
from jurigraph.precedents.history import YEAR, Array, History, View

CANDIDATES = 300
GROUPS = ("text", "standing", "neighbours", "phrases", "network")
# Words in a term, and the most decisions in which a term still tells anything.
_MOST_USERS = {1: 700, 2: 150, 4: 150}
_PASSAGE_WORDS = 20
_FORMULA = Cosine()
Features = dict[str, Array]


@dataclass(frozen=True)
class Evidence:
    candidates: Array
    features: Array
    """Candidates by `names`, each of which starts with its group."""
    names: list[str]
    similarity: Array
    """For every decision: how like the query its text is."""


@dataclass(frozen=True)
class _Uses:
    """The query's distinct terms by the visible decisions that have them."""

    matrix: csr_array
    passages: csr_array
    """The query's passages by its terms."""
    cosine: Array


class EvidenceIndex:
    def __init__(self, indexes: Mapping[int, LexicalIndex]) -> None:
        self._indexes = indexes
        self._lengths = {size: np.sqrt(np.maximum(index.sizes, 1)) for size, index in indexes.items()}

    @classmethod
    def build(cls, tokens: Tokens) -> "EvidenceIndex":
        return cls({size: LexicalIndex.build(Postings.build(tokens, size), _FORMULA) for size in _MOST_USERS})

    @classmethod
    def load(cls, folder: Path) -> "EvidenceIndex":
        return cls({size: LexicalIndex.load(folder, size, _FORMULA) for size in _MOST_USERS})

    def save(self, folder: Path) -> None:
        for index in self._indexes.values():
            index.save(folder)

    def evidence(self, words: Hashes, history: History, view: View) -> Evidence:
        """Reads nothing of the network but citations from one visible decision to another."""
        uses = {size: self._uses(words, size, view) for size in _MOST_USERS}
        age = (view.day - history.assumed_days) / YEAR
        fresh = np.exp(-np.abs(age) / 4) * view.visible
        features: Features = {f"text cosine {size}": each.cosine for size, each in uses.items()}
        similarity = sum(_relative(each.cosine) for each in uses.values()) / np.float32(len(uses))
        features["text similarity"] = similarity
        features |= _neighbours(uses, similarity, fresh, history)
        phrases = {size: _Phrases(uses[size], history, view, fresh) for size in (2, 4)}
        first = _relative(np.sqrt(features["neighbours recent"] * view.visible)) + _relative(similarity)
        first = first + sum(_relative(np.sqrt(each.support)) for each in phrases.values()) * np.float32(1.5)
        features |= _network(first * view.visible, history, view)
        first = (first + 0.5 * _relative(features["network co-cited"])) * view.visible
        chosen = _top(first, CANDIDATES)

        columns = {name: values[chosen] for name, values in features.items()}
        for size, each in phrases.items():
            columns |= {f"{name} {size}": values for name, values in each.features(chosen).items()}
        columns["network first guess"] = first[chosen]
        columns |= {f"{name} relative": _relative(values) for name, values in columns.items()}
        citers = history.cited_by[chosen]
        last_cited = citers.multiply((view.visible * np.exp(-np.abs(age) / 8))[None]).max(axis=1).toarray().ravel()
        columns |= {
            "standing age": age[chosen],
            "standing citations": citers @ view.visible.astype(np.float32),
            "standing recent citations": citers @ fresh,
            "standing last cited": last_cited,
            "standing cites": history.cites[chosen] @ view.visible.astype(np.float32),
            "text size": self._lengths[1][chosen],
            "text query size": np.full(len(chosen), len(words)),
        }
        return Evidence(chosen, np.column_stack(list(columns.values())).astype(np.float32), list(columns), similarity)

    def _uses(self, words: Hashes, size: int, view: View) -> _Uses:
        postings, count = self._indexes[size].postings, len(view.visible)
        terms, places, repeats = np.unique(ngram_hashes(words, size), return_inverse=True, return_counts=True)
        starts, frequencies = postings.locate(terms)
        rarity = _FORMULA.rarity(frequencies, count)
        own = _FORMULA.query_weights(repeats, rarity)
        frequencies = frequencies * (frequencies <= _MOST_USERS[size])
        positions = ranges(starts, frequencies)
        texts = postings.texts(positions)
        is_visible = view.visible[texts]
        texts, rows = texts[is_visible], np.repeat(np.arange(len(terms)), frequencies)[is_visible]
        dots = np.bincount(
            texts, own[rows] * _FORMULA.query_weights(postings.counts[positions[is_visible]], rarity[rows]), count
        )
        cosine = (dots / self._lengths[size] / max(np.linalg.norm(own), 1)).astype(np.float32)
        ends = np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=len(terms)))]).astype(np.int32)
        matrix = csr_array((np.ones(len(texts), np.float32), texts, ends), shape=(len(terms), count))
        edges = np.append(np.arange(0, len(places), _PASSAGE_WORDS), len(places)).astype(np.int32)
        passages = csr_array(
            (np.ones(len(places), np.float32), places.astype(np.int32), edges), shape=(len(edges) - 1, len(terms))
        )
        return _Uses(matrix, passages, cosine)


class _Phrases:
    """The Court repeats its formulas, and cites with each the decisions that it took the formula from."""

    def __init__(self, uses: _Uses, history: History, view: View, fresh: Array) -> None:
        self._uses, self._history, self._fresh = uses, history, fresh
        self._users = np.diff(uses.matrix.indptr).astype(np.float32)
        self._citing = uses.matrix @ history.cites
        self._citing.data *= view.visible[self._citing.indices]
        # For each phrase, the share of its users that cite a decision or are that decision.
        self._share = _scaled(self._citing + uses.matrix, 1 / (self._users + 1.5))
        self.support = np.bincount(self._share.indices, self._share.data**3, len(fresh)).astype(np.float32)

    def features(self, chosen: Array) -> Features:
        uses, users = self._uses, self._users
        has, citing, share = (matrix[:, chosen] for matrix in (uses.matrix, self._citing, self._share))
        recent = uses.matrix.copy()
        recent.data = self._fresh[recent.indices]
        recent_citing = _scaled(recent @ self._history.cites[:, chosen], 1 / (recent.sum(axis=1) + 0.5))
        features = {"phrases support": self.support[chosen], "phrases best share": _column_max(share)}
        sources = {
            "text passage": _scaled(has, 1 / (users + 1)),
            "phrases cited": _scaled(citing, 1 / (users + 1.5)).power(2),
            "phrases recent": recent_citing.power(2),
            "phrases formula": _scaled(share.power(2), users >= 3),
        }
        for name, matrix in sources.items():
            # Each passage mostly cites one or two decisions, so what counts is to lead in some passage.
            by_passage = (uses.passages @ matrix).toarray()
            lead = by_passage / (by_passage.max(axis=1, keepdims=True, initial=0) + 0.5)
            features[f"{name} total"] = matrix.sum(axis=0)
            features[f"{name} best"] = by_passage.max(axis=0, initial=0)
            features[f"{name} lead"] = lead.max(axis=0, initial=0)
            features[f"{name} leads"] = (np.square(np.square(lead))).sum(axis=0)
        # The Court likes to cite the latest decision with a formula, and the first.
        days = self._history.assumed_days[uses.matrix.indices]
        rows = np.repeat(np.arange(len(users)), np.diff(uses.matrix.indptr))
        for name, extreme in (("latest", np.maximum), ("first", np.minimum)):
            edge = np.full(len(users), np.nan, np.float32)
            edge[users > 0] = extreme.reduceat(days, uses.matrix.indptr[:-1][users > 0]) if len(days) else 0
            holders = uses.matrix.indices[(days == edge[rows]) & (users[rows] >= 2)]
            held = np.bincount(holders, minlength=len(self._fresh)).astype(np.float32)
            features[f"phrases {name}"] = held[chosen]
            features[f"phrases cited by {name}"] = (self._history.cited_by @ held)[chosen]
        return features


def _neighbours(uses: Mapping[int, _Uses], similarity: Array, fresh: Array, history: History) -> Features:
    """Votes from what the most similar decisions cite."""
    votes = {
        f"neighbours votes {size}": _relative(each.cosine) ** 3 * _among_top(each.cosine, 30)
        for size, each in uses.items()
    }
    near = similarity**2 * _among_top(similarity, 60)
    votes |= {
        "neighbours recent": near * fresh,
        "neighbours nearest": _among_top(similarity, 5),
        "neighbours many": near,
    }
    return {name: history.cited_by @ weights.astype(np.float32) for name, weights in votes.items()}


def _network(first: Array, history: History, view: View) -> Features:
    """How a decision stands to the best guesses so far."""
    best = (_relative(first) ** 2 * _among_top(first, 15)).astype(np.float32)
    visible = view.visible.astype(np.float32)
    citers, lengths = history.cited_by @ visible, history.cites @ visible
    cites_best = (history.cites @ best) * visible
    together = (history.cites @ (best / np.sqrt(citers + 1))) * visible / np.sqrt(lengths + 1)
    cited_by_best = (history.cited_by @ best) * visible
    return {
        "network cites best": cites_best,
        "network cited by best": cited_by_best,
        "network co-cited": (history.cited_by @ together**2) * visible / np.sqrt(citers + 1),
        "network coupled": (history.cites @ cited_by_best) / np.sqrt(lengths + 1),
    }


def _scaled(matrix: csr_array, by_row: Array) -> csr_array:
    values = matrix.data * np.repeat(by_row, np.diff(matrix.indptr))
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def _column_max(matrix: csr_array) -> Array:
    highest = np.zeros(matrix.shape[1], np.float32)
    np.maximum.at(highest, matrix.indices, matrix.data)
    return highest


def _relative(values: Array) -> Array:
    return np.asarray(values / max(values.max(initial=0), 1e-9), np.float32)


def _top(values: Array, count: int) -> Array:
    """The positions of the highest positive values, in order of position."""
    floor = np.partition(values, -count)[-count] if len(values) > count else 0
    return np.flatnonzero((values >= floor) & (values > 0))[: 2 * count]


def _among_top(values: Array, count: int) -> Array:
    flags = np.zeros(len(values), np.float32)
    flags[_top(values, count)] = 1
    return flags
