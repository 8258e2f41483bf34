"""Which sentences of two treaties are counterparts, whatever their order, numbering or article."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array, diags_array

from jurigraph.treaties.concepts import Concepts, Encoded
from jurigraph.treaties.network import Array

_COLUMNS = 1 << 18
_PAIR_WEIGHT = 0.5  # of two concepts in a row, beside one alone
_LOWEST_SCORE = 0.45
_LOWEST_SIMILARITY = 0.12
_LONGEST_GROUP = 6
_LOWEST_GROUP_SIMILARITY = 0.5
_GROUP_GAIN = 0.8  # a group must leave at most this share of what its best rival leaves unexplained


@dataclass
class Side:
    """The sentences of one treaty, with each one's article (numbered from 0) and category."""

    sentences: Sequence[Encoded]
    articles: Array
    categories: Array
    concepts: Concepts

    @cached_property
    def terms(self) -> csr_array:
        ids = np.array([concept for sentence in self.sentences for concept in sentence.ids], np.int64)
        owners = np.repeat(np.arange(len(self.sentences)), [len(sentence.ids) for sentence in self.sentences])
        rarity = self.concepts.rarity[self.concepts.rows(ids)]
        inside = owners[1:] == owners[:-1]
        pairs = (ids[:-1] * 1_000_003 + ids[1:] * 8191)[inside]
        values = np.concatenate([rarity, _PAIR_WEIGHT * np.sqrt(rarity[1:] * rarity[:-1])[inside]])
        places = np.concatenate([owners, owners[1:][inside]]), np.concatenate([ids, pairs]) % _COLUMNS
        return csr_array((values, places), shape=(len(self.sentences), _COLUMNS))

    def groups(self, size: int) -> tuple[Array, csr_array]:
        """Each run of `size` sentences in one article: where it starts, and its terms."""
        count = max(len(self.articles) - size + 1, 0)
        starts = np.flatnonzero(self.articles[:count] == self.articles[size - 1 :])
        return starts, sum((self.terms[starts + offset] for offset in range(1, size)), self.terms[starts])

    def is_whole_list(self, start: int, size: int) -> bool:
        endings = [sentence.text[-1] for sentence in self.sentences[start : start + size]]
        return endings[0] == ":" and endings[-1] == "." and "." not in endings[:-1]

    def article_terms(self) -> csr_array:
        membership = csr_array((np.ones(len(self.articles)), (self.articles, np.arange(len(self.articles)))))
        return (membership @ self.terms).sqrt()


def align(a: Side, b: Side) -> tuple[list[tuple[range, range]], Array]:
    """Counterparts as runs of sentences, of which one side's is a single sentence; and all similarities."""
    if not a.sentences or not b.sentences:
        return [], np.zeros((len(a.sentences), len(b.sentences)))
    similarity = _cosines(a.terms, b.terms)
    same_text = np.equal.outer(*(np.array([hash(each.text) for each in side.sentences]) for side in (a, b)))
    similarity[same_text] = 1
    articles = _cosines(a.article_terms(), b.article_terms())[np.ix_(a.articles, b.articles)]
    # A sentence's neighbours decide between wordings that recur.
    follows = np.outer(a.articles[1:] == a.articles[:-1], b.articles[1:] == b.articles[:-1])
    neighbours = np.pad(similarity[:-1, :-1] * follows, (1, 0)) + np.pad(similarity[1:, 1:] * follows, (0, 1))
    context = 0.3 * articles + 0.17 * np.equal.outer(a.categories, b.categories) + 0.06 * neighbours
    nearness = -1e-6 * np.abs(np.subtract.outer(np.arange(len(a.articles)), np.arange(len(b.articles))))
    gain = np.maximum(similarity + context + nearness - _LOWEST_SCORE, 0) * (similarity > _LOWEST_SIMILARITY)
    gain[same_text] += 0.05

    singles = _assign(gain)
    held = np.zeros(len(a.articles)), np.zeros(len(b.articles))
    for i, j in singles:
        held[0][i] = held[1][j] = similarity[i, j]
    candidates = _groups(a, b, similarity, context, *held)
    candidates += [(score, many, one) for score, one, many in _groups(b, a, similarity.T, context.T, *held[::-1])]
    matches = []
    taken_a: set[int] = set()
    taken_b: set[int] = set()
    for _, in_a, in_b in sorted(candidates, key=lambda candidate: -candidate[0]):
        if taken_a.isdisjoint(in_a) and taken_b.isdisjoint(in_b):
            matches.append((in_a, in_b))
            taken_a.update(in_a)
            taken_b.update(in_b)
    gain[list(taken_a)] = 0
    gain[:, list(taken_b)] = 0
    return matches + [(range(i, i + 1), range(j, j + 1)) for i, j in _assign(gain)], similarity


def _assign(gain: Array) -> list[tuple[int, int]]:
    # Squared, so that one true pair is never given up for two middling ones.
    rows, columns = linear_sum_assignment(np.square(gain), maximize=True)
    return [(i, j) for i, j in zip(rows.tolist(), columns.tolist(), strict=True) if gain[i, j] > 0]


def _groups(
    one: Side, many: Side, similarity: Array, context: Array, held_one: Array, held_many: Array
) -> list[tuple[float, range, range]]:
    """Runs in `many` that together match a sentence of `one` clearly better than any of them is matched alone."""
    found = []
    best = held_one.copy()
    for size in range(2, _LONGEST_GROUP + 1):
        starts, terms = many.groups(size)
        if not len(starts):
            break
        scores = _cosines(one.terms, terms)
        is_better = (scores > _LOWEST_GROUP_SIMILARITY) & (1 - scores < _GROUP_GAIN * (1 - best[:, None]) - 1e-4)
        # A lead-in with all its items is one sentence in grammar, and is matched as readily as one.
        is_whole = np.array([many.is_whole_list(start, size) for start in starts])
        is_better |= is_whole & (scores + context[:, starts] > _LOWEST_SCORE) & (scores * _GROUP_GAIN > best[:, None])
        for row, column in np.argwhere(is_better).tolist():
            run = range(starts[column], starts[column] + size)
            if scores[row, column] > held_many[run].max() and similarity[row, run].min() > 0.04:
                found.append((float(scores[row, column]), range(row, row + 1), run))
                best[row] = max(best[row], scores[row, column])
    return found


def _cosines(a: csr_array, b: csr_array) -> Array:
    a, b = (diags_array(1 / np.sqrt(rows.power(2).sum(axis=1) + 1e-12)) @ rows for rows in (a, b))
    return np.asarray((a @ b.T).toarray(), np.float32)
