"""What tells two sentences apart, as numbers for the judge. All pairs of a batch are compared at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csr_array, vstack

from jurigraph.treaties.concepts import PADDING, Concepts, Encoded, padded
from jurigraph.treaties.markers import SIGNALS, signals
from jurigraph.treaties.network import Array

EncodedPair = tuple[Encoded, Encoded]
_HASHED = 1 << 16
_CELLS_PER_BATCH = 400_000


def term_count(concepts: Concepts) -> int:
    return 3 * len(concepts) + _HASHED


@dataclass(frozen=True)
class Differences:
    measures: Array
    """Pairs by sizes: how much differs, in what runs, how near the nearest words are, and which markers."""
    terms: csr_array
    """Pairs by terms: which concepts, pairs of concepts and substitutions differ."""


def differences(pairs: Sequence[EncodedPair], concepts: Concepts) -> Differences:
    order = sorted(range(len(pairs)), key=lambda index: _width(pairs[index]))
    parts = [_batch(batch, concepts) for batch in _batches([pairs[index] for index in order])]
    restored = np.argsort(order)
    found = [signals(a.wording.concepts, b.wording.concepts) for a, b in pairs]
    flags = np.array([[name in each for name in SIGNALS] for each in found], np.float32)
    measures = np.hstack([np.vstack([measures for measures, _ in parts])[restored], flags])
    return Differences(measures, vstack([terms for _, terms in parts], format="csr")[restored])


def _width(pair: EncodedPair) -> int:
    return max(len(pair[0].ids), len(pair[1].ids))


def _batches(pairs: Sequence[EncodedPair]) -> Iterator[Sequence[EncodedPair]]:
    start = 0
    for end, pair in enumerate(pairs, 1):
        if (end - start) * _width(pair) ** 2 >= _CELLS_PER_BATCH or end == len(pairs):
            yield pairs[start:end]
            start = end


def _batch(pairs: Sequence[EncodedPair], concepts: Concepts) -> tuple[Array, csr_array]:
    a, b = padded([pair[0] for pair in pairs]), padded([pair[1] for pair in pairs])
    same = (a[:, :, None] == b[:, None, :]) & (a != PADDING)[:, :, None]
    near = concepts.vectors[concepts.rows(a)] @ concepts.vectors[concepts.rows(b)].transpose(0, 2, 1)
    first, first_terms = _side(a, b, same, near, concepts)
    second, second_terms = _side(b, a, same.transpose(0, 2, 1), near.transpose(0, 2, 1), concepts)
    # The side that differs more goes first, which makes the verdict symmetric.
    swap = (first[:, 0] < second[:, 0])[:, None]
    measures = np.hstack([np.where(swap, second, first), np.where(swap, first, second), np.abs(first - second)[:, :4]])
    return measures, (first_terms + second_terms).tocsr()


def _side(own: Array, other: Array, same: Array, near: Array, concepts: Concepts) -> tuple[Array, coo_array]:
    rows, is_word = concepts.rows(own), own != PADDING
    rarity = concepts.rarity[rows]
    is_lone = is_word & ~same.any(axis=2)
    other_is_lone = (other != PADDING) & ~same.any(axis=1)
    lone = is_lone * rarity
    nearest = np.clip(near.max(axis=2), 0, 1)
    replacements = near * other_is_lone[:, None, :]
    replaced = np.clip(replacements.max(axis=2), 0, 1)
    follows = (same[:, 1:, 1:] & same[:, :-1, :-1]).any(axis=2)
    is_new_pair = is_word[:, 1:] & ~follows
    # A word that the other side has too, but less often and in no like company.
    surplus = np.maximum((own[:, :, None] == own[:, None, :]).sum(axis=2) - same.sum(axis=2), 0) > 0
    is_anchored = np.pad(follows, ((0, 0), (1, 0))) | np.pad(follows, ((0, 0), (0, 1)))
    is_extra = is_word & ~is_lone & surplus
    soft = lone * (1 - replaced)
    total = rarity.sum(axis=1) + 1
    count = np.maximum(is_word.sum(axis=1), 1)
    last = np.take_along_axis(_runs(is_lone | is_extra, rarity), count[:, None] - 1, axis=1)[:, 0]
    sizes = [
        soft.sum(axis=1),
        total,
        lone.sum(axis=1),
        is_lone.sum(axis=1),
        count,
        (lone * (1 - nearest)).sum(axis=1),
        soft.max(axis=1),
        *((is_lone & (replaced < limit)).sum(axis=1) for limit in (0.25, 0.45, 0.65)),
        (is_lone & (nearest < 0.4)).sum(axis=1),
        (is_lone & (rows != own)).sum(axis=1),
        (is_extra * rarity).sum(axis=1),
        (is_extra & ~is_anchored).sum(axis=1),
        _runs(is_lone, rarity).max(axis=1),
        _runs(is_lone | is_extra, soft + is_extra).max(axis=1),
        _runs(is_word & ~is_anchored, rarity).max(axis=1),
        _runs(is_anchored, rarity).max(axis=1),
        last,
        is_new_pair.sum(axis=1),
    ]
    shares = [lone.sum(axis=1) / total, soft.sum(axis=1) / total, is_new_pair.sum(axis=1) / count]
    measures = np.column_stack([np.log1p(np.column_stack(sizes)), *shares]).astype(np.float32)

    known, wide = len(concepts), rows.astype(np.int64)
    partner = np.take_along_axis(concepts.rows(other), replacements.argmax(axis=2), axis=1).astype(np.int64)
    substitution = (np.minimum(wide, partner) * 7919 + np.maximum(wide, partner) * 104729 + 1) % _HASHED
    pair = (wide[:, :-1] * 15485863 + wide[:, 1:] * 611953) % _HASHED
    groups = [
        (is_lone, rows, 1 - replaced * 0.8),
        (is_extra, known + rows, 0.4),
        (is_word & ~is_lone, 2 * known + rows, 0.1),
        (is_lone & (replaced > 0.3), 3 * known + substitution, 0.35),
        (is_new_pair, 3 * known + pair, 0.3),
    ]
    values = np.concatenate([np.broadcast_to(value, mask.shape)[mask] for mask, _, value in groups], dtype=np.float32)
    places = [
        np.concatenate(axis)
        for axis in zip(*((mask.nonzero()[0], terms[mask]) for mask, terms, _ in groups), strict=True)
    ]
    return measures, coo_array(
        (values, tuple(place.astype(np.int32) for place in places)), shape=(len(own), term_count(concepts))
    )


def _runs(mask: Array, weights: Array) -> Array:
    """At each position, the weight of the unbroken run of `mask` that ends there."""
    so_far = np.cumsum(weights * mask, axis=1)
    return np.asarray(so_far - np.maximum.accumulate(so_far * ~mask, axis=1))
