"""One treaty's clauses as vectors, and their cosines with another's."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from jurigraph.treaties.alignment.job_features import unit_rows
from jurigraph.treaties.alignment.jobs import Jobs
from jurigraph.treaties.alignment.records import Clause
from jurigraph.treaties.concepts import Concepts
from jurigraph.treaties.network import Array

_PAIR_WEIGHT = 0.5  # of two concepts in a row, beside one alone
_PAIR_SHIFT = 31  # bits: a concept's number is below 2 ** 31, so each pair has a number of its own
_REPEATED_IN = 100  # clauses; a term that a schedule repeats more often tells its items apart ever less
_CELLS_PER_BLOCK = 2_000_000
_DENSE_SHARE = 0.005  # of all pairs of clauses; a term that more pairs share is faster in a dense product


class Side:
    """The clauses of one treaty, with all that the aligner knows of each."""

    def __init__(
        self, clauses: Sequence[Clause], jobs: Jobs, terms: csr_array, meanings: Array, texts: Array, categories: Array
    ) -> None:
        """`terms`, `texts` and `categories` are numbered alike in both treaties."""
        self.clauses, self.jobs, self.terms, self.texts, self.categories = clauses, jobs, terms, texts, categories
        self.meanings = meanings
        self.unit_terms = unit_rows(terms)
        self.articles = np.unique([clause.article for clause in clauses], return_inverse=True)[1]
        membership = csr_array((np.ones(len(clauses), np.float32), (self.articles, np.arange(len(clauses)))))
        self.article_terms = unit_rows((membership @ terms).sqrt())

    def __len__(self) -> int:
        return len(self.clauses)

    def in_one_article(self, first: int, second: int) -> bool:
        """Whether both indexes are of clauses in the same article."""
        return (
            min(first, second) >= 0
            and max(first, second) < len(self)
            and self.clauses[first].article == self.clauses[second].article
        )


def sides(a: Sequence[Clause], b: Sequence[Clause], jobs: Sequence[Jobs], concepts: Concepts) -> tuple[Side, Side]:
    """Both treaties, neither of them empty."""
    both = [*a, *b]
    encoded = list(map(cache(lambda text: concepts.encode(text).ids), [clause.text for clause in both]))
    terms, meanings = _terms(encoded, concepts), _meanings(encoded, concepts)
    texts, categories = _numbered([each.text for each in both]), _numbered([each.category for each in both])
    in_a, in_b = slice(len(a)), slice(len(a), None)
    return (
        Side(a, jobs[0], terms[in_a], meanings[in_a], texts[in_a], categories[in_a]),
        Side(b, jobs[1], terms[in_b], meanings[in_b], texts[in_b], categories[in_b]),
    )


def cosine_blocks(a: csr_array, b: csr_array) -> Iterator[tuple[slice, Array]]:
    """The products of unit rows, for a few rows of `a` at a time."""
    sharing = np.bincount(a.indices, minlength=a.shape[1]) * np.bincount(b.indices, minlength=b.shape[1])
    is_dense = sharing > max(_DENSE_SHARE * a.shape[0] * b.shape[0], _REPEATED_IN**2)
    dense_a, dense_b = a[:, is_dense], b[:, is_dense].toarray().T
    sparse_a, sparse_b = a[:, ~is_dense], b[:, ~is_dense].T.tocsr()
    step = max(1, _CELLS_PER_BLOCK // max(1, b.shape[0]))
    for start in range(0, a.shape[0], step):
        rows = slice(start, start + step)
        yield rows, (sparse_a[rows] @ sparse_b).toarray() + dense_a[rows].toarray() @ dense_b


def _numbered(texts: Sequence[str]) -> Array:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(text, len(numbers)) for text in texts], np.int32)


def _meanings(encoded: Sequence[list[int]], concepts: Concepts) -> Array:
    """Unit vectors that lie close for texts on one subject, even with no word in common."""
    vectors = concepts.vectors * concepts.rarity[:, None]
    sums = np.array([vectors[concepts.rows(np.array(ids, int))].sum(axis=0) for ids in encoded])
    # All treaty language points much the same way, and a long sentence the more so. Only the rest tells it apart.
    common = np.exp(-concepts.rarity) @ vectors  # rarity is a logarithm, so frequent concepts weigh most
    sums -= np.outer(sums @ common, common) / (common @ common)
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(min=np.finfo(np.float32).eps))


def _terms(encoded: Sequence[list[int]], concepts: Concepts) -> csr_array:
    """Each text's concepts and pairs of concepts, weighted by their rarity."""
    ids = np.array([concept for each in encoded for concept in each], np.int64)
    owners = np.repeat(np.arange(len(encoded)), [len(each) for each in encoded])
    rarity = concepts.rarity[concepts.rows(ids)]
    inside = owners[1:] == owners[:-1]
    pairs = (((ids[:-1] + 1) << _PAIR_SHIFT) + ids[1:])[inside]
    values = np.concatenate([rarity, _PAIR_WEIGHT * np.sqrt(rarity[1:] * rarity[:-1])[inside]])
    known, columns = np.unique(np.concatenate([ids, pairs]), return_inverse=True)
    terms = csr_array((values, (np.concatenate([owners, owners[1:][inside]]), columns)), (len(encoded), len(known) + 1))
    repeats = np.bincount(terms.indices)[terms.indices] / _REPEATED_IN
    terms.data /= 1 + np.log(repeats.clip(min=1), dtype=np.float32) / 2
    return terms
