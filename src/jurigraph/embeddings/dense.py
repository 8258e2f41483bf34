"""Nearest neighbours among unit vectors, with FAISS."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from jurigraph.embeddings import approximation, ranking
from jurigraph.embeddings.mapped import Array
from jurigraph.embeddings.ranking import Floats
from jurigraph.progress import blocks
from jurigraph.workers import anywhere

_SPARE = 12  # further results, so that ties at the last place can break by id
_QUERIES_PER_BLOCK = 2048


def unit(vectors: Floats) -> Floats:
    """Zero vectors, which stand for texts with no usable words, stay zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return (vectors / np.where(lengths > 1e-6, lengths, np.inf)).astype(np.float32)


def neighbours(vectors: Floats, scratch: Path, k: int = ranking.TOP) -> pl.DataFrame:
    """`source, target, score, rank` by cosine, for every vector among the others; and `recall` if approximate."""
    import faiss

    usable = np.flatnonzero(vectors.any(axis=1))
    vectors = np.ascontiguousarray(vectors[usable])
    index, recall = faiss.IndexFlatIP(vectors.shape[1]), None
    index.add(vectors)
    if len(vectors) > approximation.LARGEST_EXACT:
        index, recall = _clustered(vectors, index, k)
    np.save(scratch / "index.npy", faiss.serialize_index(index))
    np.save(scratch / "vectors.npy", vectors)
    parts = anywhere(partial(_block, scratch, k), blocks(len(vectors), _QUERIES_PER_BLOCK), "Searching")
    lists = ranking.with_ids(ranking.joined(parts), pl.Series(usable))
    return approximation.marked(lists, recall)


def _clustered(vectors: Floats, exact: Any, k: int) -> tuple[Any, float]:
    """An index that searches only the nearest clusters: as few as a sample needs. And another sample's recall."""
    import faiss

    index: Any = faiss.index_factory(
        vectors.shape[1], f"IVF{int(len(vectors) ** 0.5)},Flat", faiss.METRIC_INNER_PRODUCT
    )
    index.cp.min_points_per_centroid = 1
    index.train(vectors)
    index.add(vectors)

    def recall(queries: Array) -> float:
        return approximation.recall(*(_search(each, vectors, queries, k) for each in (index, exact)))

    tuning, checking = approximation.samples(len(vectors))
    while index.nprobe < index.nlist and recall(tuning) < approximation.RECALL_AIM:
        index.nprobe += 1 + index.nprobe // 2
    return index, recall(checking)


def _block(folder: Path, k: int, rows: slice) -> pl.DataFrame:
    import faiss

    faiss.omp_set_num_threads(1)
    index = faiss.deserialize_index(np.load(folder / "index.npy"))
    return _search(index, np.load(folder / "vectors.npy", mmap_mode="r"), np.arange(rows.start, rows.stop), k)


def _search(index: Any, vectors: Floats, queries: Array, k: int) -> pl.DataFrame:
    scores, found = index.search(vectors[queries], min(k + _SPARE, len(vectors)))
    sources = np.broadcast_to(queries[:, None], found.shape)
    keep = (found != sources) & (found >= 0) & (scores > 0)
    return ranking.ranked(sources[keep], found[keep], np.minimum(scores[keep], 1), k)
