"""The evidence that a text should cite each decision: shared phrases, what their users cite, and the network."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from jurigraph.embeddings.lexical import Cosine, LexicalIndex
from jurigraph.embeddings.postings import Hashes, Postings, ngram_hashes, ranges
from jurigraph.embeddings.tokens import Tokens
from jurigraph.precedents.history import YEAR, Array, History, View

CANDIDATES = 300
GROUPS = ("text", "standing", "neighbours", "phrases", "sites", "network")
_PASSAGE_WORDS = 20
_FORMULA = Cosine()
Features = dict[str, Array]


class Channel(NamedTuple):
    """One way to cut a text into terms."""

    size: int
    letters: int | None
    """Words cut short and without accents match across inflections, and between English and French."""
    ordered: bool
    most_users: int
    """A term in more decisions than this tells too little to be worth its time."""

    def spelling(self, tokens: Tokens) -> Tokens:
        if not self.letters:
            return tokens
        plain = pl.Series(tokens.words, dtype=pl.String).str.normalize("NFD").str.replace_all(r"\p{M}", "")
        return replace(tokens, words=plain.str.head(self.letters).to_list())


CHANNELS = {
    "stems": Channel(1, 5, True, 900),
    "pairs": Channel(2, 4, False, 120),
    "phrases": Channel(4, None, True, 400),
}
_SITES = Channel(3, None, True, 300)
Words = Mapping[str, Hashes]


class Spelled:
    """Texts in the spelling of each channel."""

    def __init__(self, tokens: Tokens) -> None:
        self.spelled = {name: channel.spelling(tokens) for name, channel in CHANNELS.items()}

    def words(self, text: int) -> Words:
        return {name: tokens.word_hashes[tokens.of(text)] for name, tokens in self.spelled.items()}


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
    def __init__(self, indexes: Mapping[str, LexicalIndex]) -> None:
        self._indexes = indexes
        self._lengths = {name: np.sqrt(np.maximum(index.sizes, 1)) for name, index in indexes.items()}

    @classmethod
    def build(cls, texts: Spelled, sites: Tokens) -> "EvidenceIndex":
        postings = ((name, Postings.build(texts.spelled[name], c.size, c.ordered)) for name, c in CHANNELS.items())
        indexes = {name: LexicalIndex.build(each, _FORMULA) for name, each in postings}
        return cls({**indexes, "sites": LexicalIndex.build(Postings.build(sites, _SITES.size), _FORMULA)})

    @classmethod
    def load(cls, folder: Path) -> "EvidenceIndex":
        return cls(
            {
                name: LexicalIndex.load(folder, channel.size, _FORMULA)
                for name, channel in {**CHANNELS, "sites": _SITES}.items()
            }
        )

    def save(self, folder: Path) -> None:
        for index in self._indexes.values():
            index.save(folder)

    def evidence(self, words: Words, history: History, view: View) -> Evidence:
        """Reads nothing of the network but citations from one visible decision to another."""
        uses = {name: self._uses(words[name], name, view.visible) for name in CHANNELS}
        age = (view.day - history.assumed_days) / YEAR
        fresh = np.exp(-np.abs(age) / 4) * view.visible
        features: Features = {f"text cosine of {name}": each.cosine for name, each in uses.items()}
        similarity = np.mean([_relative(each.cosine) for each in uses.values()], axis=0)
        # A query in another language than most decisions resembles its own kind first, and cites the others.
        across = np.add(*(_relative(uses[name].cosine * history.is_main_language) for name in ("stems", "pairs")))
        features |= {"text similarity": similarity, "text similarity in the main language": across}
        features |= _neighbours(uses, similarity, across, fresh, history)
        phrases = _Phrases(uses["phrases"], history, view, fresh)
        first = 2 * _relative(np.sqrt(phrases.overlap)) + 0.5 * across + 0.5 * _relative(similarity)
        first += 0.7 * _relative(np.sqrt(features["neighbours recent"] * view.visible))
        first += _relative(np.sqrt(phrases.support))
        sites = _Sites(self._uses(words["phrases"], "sites", view.visible[history.site_owners]), history, view, fresh)
        first += 1.5 * _relative(sites.support**0.35)
        features |= _network(first * view.visible, history, view)
        first = (first + 0.4 * _relative(np.sqrt(features["network co-cited"]))) * view.visible
        chosen = _top(first, CANDIDATES)

        columns = {name: values[chosen] for name, values in features.items()}
        columns |= phrases.features(chosen)
        columns |= sites.features(chosen)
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
            "text size": self._lengths["stems"][chosen],
            "text main language": history.is_main_language[chosen],
            "text query language": np.full(len(chosen), history.is_main_language[_top(similarity, 5)].sum()),
            "text query size": np.full(len(chosen), len(words["stems"])),
        }
        return Evidence(chosen, np.column_stack(list(columns.values())).astype(np.float32), list(columns), similarity)

    def _uses(self, words: Hashes, name: str, visible: Array) -> _Uses:
        channel, postings, count = CHANNELS.get(name, _SITES), self._indexes[name].postings, len(visible)
        terms, places, repeats = np.unique(
            ngram_hashes(words, channel.size, channel.ordered), return_inverse=True, return_counts=True
        )
        starts, frequencies = postings.locate(terms)
        rarity = _FORMULA.rarity(frequencies, count)
        own = _FORMULA.query_weights(repeats, rarity)
        frequencies = frequencies * (frequencies <= channel.most_users)
        positions = ranges(starts, frequencies)
        texts = postings.texts(positions)
        is_visible = visible[texts]
        texts, rows = texts[is_visible], np.repeat(np.arange(len(terms)), frequencies)[is_visible]
        dots = np.bincount(
            texts, own[rows] * _FORMULA.query_weights(postings.counts[positions[is_visible]], rarity[rows]), count
        )
        cosine = (dots / self._lengths[name] / max(float(np.linalg.norm(own)), 1)).astype(np.float32)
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
        self.overlap = ((1 / (self._users + 1)) @ uses.matrix).astype(np.float32)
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
            "text common passage": _scaled(has, 1 / np.sqrt(users + 1)),
            "phrases cited": _squared(_scaled(citing, 1 / (users + 1.5))),
            "phrases recent": _squared(recent_citing),
            "phrases formula": _scaled(_squared(share), users >= 3),
        }
        features |= _by_passage(uses, sources)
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


class _Sites:
    """What earlier decisions cited at the very places that read like the query."""

    def __init__(self, uses: _Uses, history: History, view: View, fresh: Array) -> None:
        self._uses, self._targets = uses, history.site_targets
        self._fresh = fresh[history.site_owners]
        self._users = np.diff(uses.matrix.indptr).astype(np.float32)
        self._share = _scaled(uses.matrix @ self._targets, 1 / (self._users + 1))
        self._share.data *= view.visible[self._share.indices]
        self.support = np.bincount(self._share.indices, self._share.data**2, len(fresh)).astype(np.float32)

    def features(self, chosen: Array) -> Features:
        matrix, targets = self._uses.matrix, self._targets[:, chosen]
        recent = csr_array((np.square(self._fresh)[matrix.indices], matrix.indices, matrix.indptr), shape=matrix.shape)
        share, recent_share = self._share[:, chosen], _scaled(recent @ targets, 1 / (recent.sum(axis=1) + 0.2))
        # How much of a site's lead-up the query has.
        covered = _scaled(targets, np.bincount(matrix.indices, minlength=matrix.shape[1]).astype(np.float32))
        return {
            **_by_passage(
                self._uses, {"sites share": share, "sites sure": _squared(share), "sites recent": recent_share}
            ),
            "sites best cosine": _column_max(_scaled(targets, self._uses.cosine)),
            "sites most covered": _column_max(covered),
            "sites recently covered": _column_max(_scaled(covered, self._fresh)),
            "sites covered": self._fresh @ _squared(covered),
        }


def _by_passage(uses: _Uses, sources: Mapping[str, csr_array]) -> Features:
    """Each passage mostly cites one or two decisions, so what counts is to lead in some passage."""
    features = {}
    for name, matrix in sources.items():
        scores = (uses.passages @ matrix).toarray()
        lead = scores / (scores.max(axis=1, keepdims=True, initial=0) + 0.5)
        features[f"{name} total"] = matrix.sum(axis=0)
        features[f"{name} best"] = scores.max(axis=0, initial=0)
        features[f"{name} lead"] = lead.max(axis=0, initial=0)
        features[f"{name} leads"] = np.square(np.square(lead)).sum(axis=0)
    return features


def _neighbours(
    uses: Mapping[str, _Uses], similarity: Array, across: Array, fresh: Array, history: History
) -> Features:
    """Votes from what the most similar decisions cite."""
    votes = {
        f"neighbours votes of {name}": _relative(each.cosine) ** 3 * _among_top(each.cosine, 30)
        for name, each in uses.items()
    }
    near = similarity**2 * _among_top(similarity, 60)
    votes |= {
        "neighbours recent": near * fresh,
        "neighbours nearest": _among_top(similarity, 5),
        "neighbours many": near,
    }
    votes["neighbours in the main language"] = across**2 * _among_top(across, 30) * np.sqrt(fresh)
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


def _squared(matrix: csr_array) -> csr_array:
    return csr_array((np.square(matrix.data), matrix.indices, matrix.indptr), shape=matrix.shape)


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
