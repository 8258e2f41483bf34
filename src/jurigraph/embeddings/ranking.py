"""From scores to ranked lists. Texts are numbered in the order of their ids, so ties break by id."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.float32]
TOP = 20
_DECIMALS = 6
_SCHEMA = {"source": pl.Int64, "target": pl.Int64, "score": pl.Float64}
_BLOCK_CELLS = 4_000_000


def rows_per_block(columns: int) -> int:
    """Keeps a block of scores near 16 MB, yet tall enough for BLAS to be efficient."""
    return max(128, _BLOCK_CELLS // max(columns, 1))


def best(scores: Floats, k: int = TOP, first_row: int = 0) -> pl.DataFrame:
    """`source, target, score, rank` for the `k` highest positive scores of each row."""
    floor = np.full(len(scores), 10.0**-_DECIMALS, np.float32)
    if scores.shape[1] > k:
        # What rounds to the k-th score ties with it.
        floor = np.maximum(floor, np.partition(scores, -k, axis=1)[:, -k] - np.float32(10.0**-_DECIMALS))
    rows, columns = np.divmod(np.flatnonzero(scores >= floor[:, None]), max(scores.shape[1], 1))
    return ranked(rows + first_row, columns, scores[rows, columns], k)


def ranked(sources: NDArray[np.integer], targets: NDArray[np.integer], scores: Floats, k: int) -> pl.DataFrame:
    return (
        pl.DataFrame({"source": sources, "target": targets, "score": scores}, schema=_SCHEMA)
        .with_columns(pl.col("score").round(_DECIMALS))
        .sort("source", "score", "target", descending=[False, True, False])
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over("source"))
        .filter(pl.col("rank") <= k)
    )


def joined(parts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat([pl.DataFrame(schema={**_SCHEMA, "rank": pl.Int64}), *parts])


def with_ids(lists: pl.DataFrame, ids: pl.Series) -> pl.DataFrame:
    return lists.with_columns(source=ids.gather(lists["source"]), target=ids.gather(lists["target"]))
