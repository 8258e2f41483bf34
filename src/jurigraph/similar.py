"""`similar`: the decisions nearest to a stored one or to a new text, with the passages they share."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from jurigraph.embeddings import ranking
from jurigraph.embeddings.methods import METHODS
from jurigraph.embeddings.passages import PassageFinder
from jurigraph.snapshot import VOCABULARY, Snapshot, read_ids, read_lists


@dataclass(frozen=True)
class QueryText:
    """What a search starts from. `id` is set when that is a decision in the workspace."""

    label: str
    text: str
    id: str | None = None


def similar_decisions(snapshot: Snapshot, query: QueryText, method: str, k: int) -> pl.DataFrame:
    snapshot.warn_if_stale(method)
    stored = snapshot.opened(method, read_lists).filter(pl.col("source") == query.id if query.id else False)
    if stored.height and k <= ranking.TOP:
        found = stored.head(k)
    else:
        ids = snapshot.opened(method, read_ids)
        scores = snapshot.opened(method, METHODS[method].open)(query.text) * (ids != (query.id or "")).to_numpy()
        found = ranking.with_ids(ranking.best(scores[None], k), ids)
    return described(snapshot, query.text, found.select("rank", id="target", score="score"))


def described(snapshot: Snapshot, text: str, found: pl.DataFrame) -> pl.DataFrame:
    """Add each decision's name and date, and the passages that it shares with `text`."""
    finder = PassageFinder(text, snapshot.opened(VOCABULARY, _read_rarity))
    texts = snapshot.texts(found["id"])
    passages = [finder.shared_with(texts.get(case_id, "")) for case_id in found["id"]]
    details = snapshot.law.cases.select("id", "name", "date")
    return found.join(details, on="id", how="left", maintain_order="left").with_columns(
        passages=pl.Series(passages, dtype=pl.List(pl.String))
    )


def _read_rarity(folder: Path) -> Mapping[str, float]:
    words = pl.read_parquet(folder / "vocabulary.parquet", glob=False)
    frequencies = words["texts"].to_numpy()
    return dict(
        zip(
            words["word"].to_list(),
            np.log((frequencies.max(initial=0) + 1) / frequencies).tolist(),
            strict=True,
        )
    )
