"""Nearest neighbours among unit vectors, with FAISS."""

import numpy as np
import polars as pl

from jurigraph.embeddings import ranking
from jurigraph.embeddings.ranking import Floats
from jurigraph.progress import blocks, track

_SPARE = 12  # further results, so that ties at the last place can break by id
_QUERIES_PER_BLOCK = 4096


def unit(vectors: Floats) -> Floats:
    """Zero vectors, which stand for texts with no usable words, stay zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return (vectors / np.where(lengths > 1e-6, lengths, np.inf)).astype(np.float32)


def neighbours(vectors: Floats, k: int = ranking.TOP) -> pl.DataFrame:
    """`source, target, score, rank` by cosine, for every vector among the others."""
    import faiss

    usable = np.flatnonzero(vectors.any(axis=1))
    vectors = np.ascontiguousarray(vectors[usable])
    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(vectors)
    parts = []
    for rows in track(blocks(len(vectors), _QUERIES_PER_BLOCK), "Searching"):
        scores, found = index.search(vectors[rows], min(k + _SPARE, len(vectors)))
        sources = np.broadcast_to(np.arange(rows.start, rows.stop)[:, None], found.shape)
        keep = (found != sources) & (found >= 0) & (scores > 0)
        parts.append(ranking.ranked(usable[sources[keep]], usable[found[keep]], np.minimum(scores[keep], 1), k))
    return ranking.joined(parts)
