"""Features from the query's phrases: who used them, and what was cited with them."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array

from jurigraph.embeddings.mapped import Array
from jurigraph.precedents.history import History, View, spread
from jurigraph.precedents.terms import Uses

Features = dict[str, Array]


class Phrases:
    """The Court repeats its formulas, and cites with each the decisions that it took the formula from."""

    def __init__(self, uses: Uses, history: History, view: View, fresh: Array) -> None:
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
        recent_citing = _scaled(recent @ self._history.cited_by[chosen].T, 1 / (recent.sum(axis=1) + 0.5))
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
            features[f"phrases cited by {name}"] = spread(held, self._history.cites)[chosen]
        return features


class Sites:
    """What earlier decisions cited at the very places that read like the query."""

    def __init__(self, uses: Uses, history: History, view: View, fresh: Array) -> None:
        self._uses, self._targets = uses, history.site_targets[uses.columns]
        self._fresh = fresh[history.site_owners[uses.columns]]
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


def _by_passage(uses: Uses, sources: Mapping[str, csr_array]) -> Features:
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


def _scaled(matrix: csr_array, by_row: Array) -> csr_array:
    values = matrix.data * np.repeat(by_row, np.diff(matrix.indptr))
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def _squared(matrix: csr_array) -> csr_array:
    return csr_array((np.square(matrix.data), matrix.indices, matrix.indptr), shape=matrix.shape)


def _column_max(matrix: csr_array) -> Array:
    highest = np.zeros(matrix.shape[1], np.float32)
    np.maximum.at(highest, matrix.indices, matrix.data)
    return highest
