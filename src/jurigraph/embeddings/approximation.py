"""When a search is approximate, and how much it then finds."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

LARGEST_EXACT = 50_000
RECALL_AIM = 0.985
"""On the tuning sample. The margin keeps the recall of all lists above 0.95."""
_SAMPLE = 200


def samples(count: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Queries to tune a search on, and others to measure it on."""
    chosen = np.random.default_rng(0).permutation(count)[: 2 * _SAMPLE]
    return np.sort(chosen[::2]), np.sort(chosen[1::2])


def recall(found: pl.DataFrame, exact: pl.DataFrame) -> float:
    """The share of the exact lists' places that were filled as well. Among equals, any will do."""
    floors = exact.group_by("source").agg(floor=pl.min("score") * (1 - 1e-5) - 1e-6)
    hits = found.join(floors, on="source").filter(pl.col("score") >= pl.col("floor")).height
    return min(hits / exact.height, 1) if exact.height else 1


def marked(lists: pl.DataFrame, recall: float | None) -> pl.DataFrame:
    """Approximate lists carry their measured recall into the graph."""
    return lists if recall is None else lists.with_columns(recall=pl.lit(round(recall, 3), pl.Float64))
