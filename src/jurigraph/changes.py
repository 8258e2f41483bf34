"""How far the decisions have moved from those that a model learned from."""

import polars as pl

# A smaller corpus is learned anew at every change, which is quick.
SMALLEST_UPDATED = 2000
MOST_CHANGED = 0.05


def changed(before: pl.DataFrame, now: pl.DataFrame) -> pl.Series:
    """The ids whose rows were added, removed or altered."""
    return pl.concat([before, now]).unique(keep="none")["id"].unique()


def is_slight(count: int, of: int) -> bool:
    return count <= MOST_CHANGED * of
