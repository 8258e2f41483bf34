"""What the classifier of jobs sees of a clause: its words, its heading, and the words around it."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from jurigraph.treaties.alignment.records import Clause
from jurigraph.treaties.categories import weighted
from jurigraph.treaties.network import Array

_STEM = re.compile(r"([a-z]{1,5})[a-z]*")  # five letters stem well enough, and survive most misprints
_OPENING_WORDS = 8
_PAIR_MULTIPLIER = np.uint32(2654435761)
_NEARBY = 8  # clauses on either side, within the article
# How much each kind of term counts beside the clause's own phrases; set by cross-validation.
_WEIGHTS = {"phrases": 1.0, "words": 0.6, "opening": 0.4, "lead_in": 0.4, "title": 0.3, "place": 0.5}
_NEIGHBOUR_WEIGHT, _NEARBY_WEIGHT = 0.2, 0.5
TERM_KINDS = tuple(_WEIGHTS)


def clause_terms(clauses: Sequence[Clause]) -> dict[str, list[Array]]:
    """For each kind of term, the hashes that each clause has."""
    hashed = cache(lambda word: crc32(word.encode()))

    @cache
    def stems(text: str) -> Array:
        return np.array([hashed(stem) for stem in _STEM.findall(text.lower())], np.uint32)

    def with_pairs(words: Array) -> Array:
        return np.concatenate([words, words[:-1] * _PAIR_MULTIPLIER + words[1:]])

    def place(clause: Clause) -> Array:
        shape = f"length {len(clause.text).bit_length()}", f"opens list {clause.text.endswith(':')}"
        names = f"category {clause.category}", f"part {clause.part}", f"item {bool(clause.lead_in)}", *shape
        return np.array([hashed(name) for name in names], np.uint32)

    words = [stems(clause.text) for clause in clauses]
    return {
        "phrases": [with_pairs(each) for each in words],
        "words": words,
        "opening": [with_pairs(each[:_OPENING_WORDS]) for each in words],
        "lead_in": [stems(clause.lead_in) for clause in clauses],
        "title": [stems(clause.title) for clause in clauses],
        "place": [place(clause) for clause in clauses],
    }


def job_features(clauses: Sequence[Clause], vocabulary: Mapping[str, Array]) -> csr_array:
    """A row for each clause of one treaty. `vocabulary` has the known hashes of each kind of term, and their rarity."""
    terms = {
        kind: weighted(rows, vocabulary[f"{kind}_terms"], vocabulary[f"{kind}_rarity"])
        for kind, rows in clause_terms(clauses).items()
    }
    articles = np.array([clause.article for clause in clauses])
    before, after = (within_article(articles, [offset]) @ terms["words"] for offset in (-1, 1))
    nearby = unit_rows(within_article(articles, range(-_NEARBY, _NEARBY + 1)) @ terms["words"])
    context = [_NEIGHBOUR_WEIGHT * before, _NEIGHBOUR_WEIGHT * after, _NEARBY_WEIGHT * nearby]
    return hstack([*(_WEIGHTS[kind] * rows for kind, rows in terms.items()), *context], format="csr")


def within_article(articles: Array, offsets: Sequence[int]) -> csr_array:
    """The matrix that sums, for each clause, those of its article at these distances from it."""
    count = len(articles)
    rows = np.repeat(np.arange(count), len(offsets))
    columns = rows + np.tile(offsets, count)
    inside = (columns >= 0) & (columns < count) & (articles[rows] == articles[columns % count])
    return csr_array((np.ones(inside.sum(), np.float32), (rows[inside], columns[inside])), shape=(count, count))


def unit_rows(rows: csr_array) -> csr_array:
    """Each row scaled to length 1; an empty one stays empty."""
    return csr_array(diags_array(1 / np.sqrt(rows.power(2).sum(axis=1) + np.float32(1e-12))) @ rows)
