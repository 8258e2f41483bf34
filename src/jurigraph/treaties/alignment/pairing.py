"""Each clause's best counterpart, one to one."""

from typing import NamedTuple

import numpy as np

from jurigraph.treaties.alignment.issues import INVESTOR_STATE, ISSUES, STATE_STATE
from jurigraph.treaties.alignment.jobs import LIKELY
from jurigraph.treaties.alignment.sides import Side, cosine_blocks
from jurigraph.treaties.network import Array

# What each kind of evidence adds to the cosine of two clauses' words; set on model-labelled treaties.
_SAME_RULE = 0.6
_SAME_FAMILY = 0.1
_OTHER_ISSUE = -0.4
_SIMILAR_ARTICLES = 0.3
_SAME_CATEGORY = 0.1
_SIMILAR_NEIGHBOUR = 0.08
_SAME_PLACE = 0.05
_LOWEST_SCORE = 0.55
# Context alone makes no pair: the clauses must share some words, or a job.
_LOWEST_COSINE = 0.2
_LOWEST_RULE_CHANCE = 0.25
# Between different treaties, a bare "and" or "Reserved" pairs only within one issue or between similar articles.
_MOST_TERMS_OF_FRAGMENT = 3  # two concepts and their pair
_LOWEST_CONTEXT_OF_FRAGMENT = 0.25

_SAME_TEXT = 1.0  # more than all context can outweigh
_PER_CLAUSE_OF_DISTANCE = -1e-5  # decides only ties
CLOSE_COSINE = 0.8
"""From here on, one clause is a light edit of the other."""
_CANDIDATES = 8  # for each clause
_ROUNDS = 3  # a clause whose candidates were all taken tries again among those left


class Pair(NamedTuple):
    """Two clauses, by their index, and the cosine of their words."""

    a: int
    b: int
    cosine: float


def best_pairs(a: Side, b: Side, versions: bool) -> list[Pair]:
    """The best pair is taken first, so that a true pair is never given up for two middling ones."""
    scorer = _Scorer(a, b, versions)
    pairs = [Pair(i, j, 1.0) for i, j in scorer.twins.tolist()] if versions else []
    free_a, free_b = set(range(len(a))) - {pair.a for pair in pairs}, set(range(len(b))) - {pair.b for pair in pairs}
    for _ in range(_ROUNDS):
        if not free_a or not free_b:
            break
        for pair in scorer.candidates(np.array(sorted(free_a)), np.array(sorted(free_b))):
            if pair.a in free_a and pair.b in free_b:
                pairs.append(pair)
                free_a.remove(pair.a)
                free_b.remove(pair.b)
    return pairs


class _Scorer:
    def __init__(self, a: Side, b: Side, versions: bool) -> None:
        self._a, self._b, self._versions = a, b, versions
        self.twins = _unique_twins(a, b)
        self._before_a, self._after_a = _twins_around(self.twins[:, 0], len(a))
        self._before_b, self._after_b = _twins_around(self.twins[:, 1], len(b))
        shifts = np.append(self.twins[:, 1] - self.twins[:, 0], 0)
        self._expected = (np.arange(len(a)) + shifts[self._before_a]).astype(np.float32)
        self._recurs_a, self._recurs_b = _recurs_in_article(a), _recurs_in_article(b)

    def candidates(self, in_a: Array, in_b: Array) -> list[Pair]:
        """The likely pairs among these clauses, best first."""
        found = []
        for rows, cosines in cosine_blocks(self._a.unit_terms[in_a], self._b.unit_terms[in_b]):
            scores = self._scores(in_a[rows], in_b, cosines)
            count = min(_CANDIDATES, len(in_b))
            best = np.argpartition(scores, -count, axis=1)[:, -count:].ravel()
            at = np.repeat(np.arange(len(scores)), count), best
            found.append((in_a[rows][at[0]], in_b[best], cosines[at], scores[at]))
        i, j, cosine, score = map(np.concatenate, zip(*found, strict=True))
        score = score + _SIMILAR_NEIGHBOUR * (self._neighbours(i, j, -1) + self._neighbours(i, j, 1))
        order = np.argsort(-score, kind="stable")[: (score > _LOWEST_SCORE).sum()]
        return list(map(Pair, i[order].tolist(), j[order].tolist(), cosine[order].tolist(), strict=True))

    def _scores(self, i: Array, j: Array, cosines: Array) -> Array:
        a, b = self._a, self._b
        same_text = np.equal.outer(a.texts[i], b.texts[j])
        cosines[same_text] = 1  # even a text with no concepts
        same_place = np.equal.outer(self._before_a[i], self._before_b[j])
        same_place |= np.equal.outer(self._after_a[i], self._after_b[j])
        same_rule = _overlap(a.jobs.rules[i], b.jobs.rules[j])
        same_issue = _overlap(a.jobs.issues[i], b.jobs.issues[j])
        other_issue = (np.outer(a.jobs.issues[i].max(axis=1), b.jobs.issues[j].max(axis=1)) - same_issue).clip(min=0)
        own_articles, article_rows = np.unique(a.articles[i], return_inverse=True)
        articles = (a.article_terms[own_articles] @ b.article_terms.T).toarray()[:, b.articles[j]][article_rows]

        scores = _SAME_RULE * same_rule + _SAME_FAMILY * _overlap(a.jobs.families[i], b.jobs.families[j])
        scores += _OTHER_ISSUE * other_issue
        if self._versions:
            # An edited clause stays itself wherever it moves and whatever job it then does.
            scores *= 1 - cosines
            scores += np.float32(_SAME_TEXT) * same_text + np.float32(_SAME_PLACE) * same_place
        else:
            scores += np.float32(_SAME_TEXT) * same_text * same_issue
        scores += cosines + _SIMILAR_ARTICLES * articles
        scores += np.float32(_SAME_CATEGORY) * np.equal.outer(a.categories[i], b.categories[j])
        scores += _PER_CLAUSE_OF_DISTANCE * np.abs(np.subtract.outer(self._expected[i], j.astype(np.float32)))

        possible = (cosines >= _LOWEST_COSINE) | (same_rule >= _LOWEST_RULE_CHANCE)
        if self._versions:
            # "Free" in one line of a schedule is not the "Free" of another: to pair them would hide two changes.
            possible &= same_place | ~(same_text & np.logical_or.outer(self._recurs_a[i], self._recurs_b[j]))
        else:
            is_fragment = np.logical_or.outer(_is_fragment(a)[i], _is_fragment(b)[j])
            possible &= ~is_fragment | (np.maximum(same_issue, articles) >= _LOWEST_CONTEXT_OF_FRAGMENT)
            # Both kinds of arbitration share their costs in the same words, yet one is no counterpart of the other.
            possible &= np.outer(_forums(a)[i], _forums(b)[j]) >= 0
        return np.asarray(scores * possible)

    def _neighbours(self, i: Array, j: Array, step: int) -> Array:
        """The cosine of the clauses before or after each pair, within their articles."""
        a, b = self._a, self._b
        next_i, next_j = (i + step).clip(0, len(a) - 1), (j + step).clip(0, len(b) - 1)
        inside = (
            (next_i != i)
            & (next_j != j)
            & (a.articles[next_i] == a.articles[i])
            & (b.articles[next_j] == b.articles[j])
        )
        return np.asarray((a.unit_terms[next_i] * b.unit_terms[next_j]).sum(axis=1) * inside)


def _overlap(a: Array, b: Array) -> Array:
    """The chance that two clauses share a column."""
    used = a.any(axis=0) & b.any(axis=0)
    return np.asarray(np.minimum(a[:, used] @ b[:, used].T, 1))


def _forums(side: Side) -> Array:
    """1 for a clause on an investor's dispute, -1 for one on a dispute between the States, and else 0."""
    of_investor, of_states = (
        side.jobs.issues[:, [group == forum for group in ISSUES.values()]].sum(axis=1) > LIKELY
        for forum in (INVESTOR_STATE, STATE_STATE)
    )
    return np.asarray(of_investor.astype(np.int8) - of_states)


def _is_fragment(side: Side) -> Array:
    return np.asarray(np.diff(side.terms.indptr) <= _MOST_TERMS_OF_FRAGMENT)


def _unique_twins(a: Side, b: Side) -> Array:
    """A row of two indexes for each text that stands once in each treaty."""
    once_a, once_b = (np.flatnonzero(np.bincount(side.texts)[side.texts] == 1) for side in (a, b))
    _, in_a, in_b = np.intersect1d(a.texts[once_a], b.texts[once_b], return_indices=True)
    return np.stack([once_a[in_a], once_b[in_b]], axis=1)


def _twins_around(places: Array, count: int) -> tuple[Array, Array]:
    """For each clause, which of the twins at `places` comes last before it and which first after it; -1 for none."""
    order = np.append(np.argsort(places), -1)
    following = np.searchsorted(np.sort(places), np.arange(count))
    return order[following - 1].astype(np.int32), order[following].astype(np.int32)


def _recurs_in_article(side: Side) -> Array:
    _, kinds, counts = np.unique(
        side.texts * np.int64(len(side)) + side.articles, return_inverse=True, return_counts=True
    )
    return np.asarray(counts[kinds] > 1)
