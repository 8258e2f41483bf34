"""The evidence that a text should cite each decision: shared phrases, what their users cite, and the network."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from jurigraph.embeddings.lexical import Cosine, LexicalIndex
from jurigraph.embeddings.mapped import Array
from jurigraph.embeddings.postings import Hashes, Postings, ngram_hashes, ranges
from jurigraph.embeddings.tokens import Tokens
from jurigraph.precedents.history import YEAR, History, View, spread
from jurigraph.precedents.phrases import Features, Phrases, Sites
from jurigraph.precedents.terms import CHANNELS, SITES, Spelled, Uses, Words

CANDIDATES = 300
GROUPS = ("text", "standing", "neighbours", "phrases", "sites", "network")
_PASSAGE_WORDS = 20
_FORMULA = Cosine()


@dataclass(frozen=True)
class Evidence:
    candidates: Array
    features: Array
    """Candidates by `names`, each of which starts with its group."""
    names: list[str]
    similarity: Array
    """For every decision: how like the query its text is."""


class EvidenceIndex:
    def __init__(self, indexes: Mapping[str, LexicalIndex]) -> None:
        self._indexes = indexes
        self._lengths = {name: np.sqrt(np.maximum(index.sizes, 1)) for name, index in indexes.items()}

    @staticmethod
    def write(folder: Path, texts: Spelled, sites: Tokens) -> None:
        for name, channel in CHANNELS.items():
            postings = Postings.write(folder, texts.tokens, channel.size, channel.ordered, texts.hashes[name])
            LexicalIndex.write(folder, postings, _FORMULA)
        LexicalIndex.write(folder, Postings.write(folder, sites, SITES.size), _FORMULA)

    @classmethod
    def load(cls, folder: Path) -> EvidenceIndex:
        return cls(
            {
                name: LexicalIndex.load(folder, channel.size, _FORMULA)
                for name, channel in {**CHANNELS, "sites": SITES}.items()
            }
        )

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
        phrases = Phrases(uses["phrases"], history, view, fresh)
        first = 2 * _relative(np.sqrt(phrases.overlap)) + 0.5 * across + 0.5 * _relative(similarity)
        first += 0.7 * _relative(np.sqrt(features["neighbours recent"] * view.visible))
        first += _relative(np.sqrt(phrases.support))
        sites = Sites(self._uses(words["phrases"], "sites", view.visible, history.site_owners), history, view, fresh)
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

    def _uses(self, words: Hashes, name: str, visible: Array, owners: Array | None = None) -> Uses:
        """`owners` gives the decision of each site."""
        channel, postings = CHANNELS.get(name, SITES), self._indexes[name].postings
        terms, places, repeats = np.unique(
            ngram_hashes(words, channel.size, channel.ordered), return_inverse=True, return_counts=True
        )
        starts, frequencies = postings.locate(terms)
        rarity = _FORMULA.rarity(frequencies, postings.text_count)
        own = _FORMULA.query_weights(repeats, rarity)
        frequencies = frequencies * (frequencies <= channel.most_users)
        positions = ranges(starts, frequencies)
        texts: Array = postings.texts(positions)
        is_visible = visible[texts if owners is None else owners[texts]]
        texts, rows = texts[is_visible], np.repeat(np.arange(len(terms)), frequencies)[is_visible]
        columns, texts = (slice(None), texts) if owners is None else np.unique(texts, return_inverse=True)
        lengths = self._lengths[name][columns]
        count = len(lengths)
        dots = np.bincount(
            texts, own[rows] * _FORMULA.query_weights(postings.counts[positions[is_visible]], rarity[rows]), count
        )
        cosine = (dots / lengths / max(float(np.linalg.norm(own)), 1)).astype(np.float32)
        ends = np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=len(terms)))]).astype(np.int32)
        matrix = csr_array((np.ones(len(texts), np.float32), texts, ends), shape=(len(terms), count))
        edges = np.append(np.arange(0, len(places), _PASSAGE_WORDS), len(places)).astype(np.int32)
        passages = csr_array(
            (np.ones(len(places), np.float32), places.astype(np.int32), edges), shape=(len(edges) - 1, len(terms))
        )
        return Uses(matrix, passages, cosine, columns)


def _neighbours(uses: Mapping[str, Uses], similarity: Array, across: Array, fresh: Array, history: History) -> Features:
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
    return {name: spread(weights, history.cites) for name, weights in votes.items()}


def _network(first: Array, history: History, view: View) -> Features:
    """How a decision stands to the best guesses so far."""
    best = (_relative(first) ** 2 * _among_top(first, 15)).astype(np.float32)
    visible = view.visible.astype(np.float32)
    citers, lengths = history.cited_by @ visible, history.cites @ visible
    cites_best = spread(best, history.cited_by) * visible
    together = spread(best / np.sqrt(citers + 1), history.cited_by) * visible / np.sqrt(lengths + 1)
    cited_by_best = spread(best, history.cites) * visible
    return {
        "network cites best": cites_best,
        "network cited by best": cited_by_best,
        "network co-cited": spread(together**2, history.cites) * visible / np.sqrt(citers + 1),
        "network coupled": spread(cited_by_best, history.cited_by) / np.sqrt(lengths + 1),
    }


def _relative(values: Array) -> Array:
    return np.asarray(values / max(values.max(initial=0), 1e-9), np.float32)


def _top(values: Array, count: int) -> Array:
    """The positions of the highest positive values, in order of position."""
    positive = np.flatnonzero(values > 0)
    floor = np.partition(values[positive], -count)[-count] if len(positive) > count else 0
    return positive[values[positive] >= floor][: 2 * count]


def _among_top(values: Array, count: int) -> Array:
    flags = np.zeros(len(values), np.float32)
    flags[_top(values, count)] = 1
    return flags
