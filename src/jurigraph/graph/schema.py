"""The graph as frames, which either engine can load."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

MARK = "jurigraph"
"""In Neo4j, the property that marks a node or relationship as ours, and not an analyst's."""
KEYS = {
    "Case": "id",
    "Subject": "name",
    "Country": "code",
    "Treaty": "id",
    "Article": "id",
    "Sentence": "id",
    "Category": "name",
    "Topic": "name",
}
RELATIONSHIPS = (
    "CITES",
    "ABOUT",
    "SIMILAR_TO",
    "PARTY_TO",
    "HAS_ARTICLE",
    "HAS_SENTENCE",
    "IN_CATEGORY",
    "MENTIONS",
    "DIFFERS_FROM",
)


@dataclass(frozen=True)
class Edges:
    """Relationships of one type between two labels: `source`, `target` and properties."""

    type: str
    source: str
    target: str
    rows: pl.DataFrame
    method: str | None = None

    @property
    def name(self) -> str:
        return "/".join(filter(None, (self.source, self.type, self.method)))

    @property
    def properties(self) -> list[str]:
        return self.rows.columns[2:]

    @property
    def description(self) -> dict[str, Any]:
        """Enough to find these relationships again in a database."""
        return {key: getattr(self, key) for key in ("type", "source", "target", "method", "properties")}


@dataclass
class Graph:
    nodes: dict[str, pl.DataFrame] = field(default_factory=dict)
    edges: list[Edges] = field(default_factory=list)


def similarity_edges(label: str, method: str, lists: pl.DataFrame) -> Edges:
    extra = pl.exclude("source", "target", "method", "rank", "score")
    rows = lists.select("source", "target", pl.lit(method).alias("method"), "rank", "score", extra)
    return Edges("SIMILAR_TO", label, label, rows, method)


def without_nulls(rows: pl.DataFrame) -> list[dict[str, object]]:
    """A graph has no null properties, only absent ones."""
    if not any(rows.null_count().row(0)):
        return rows.to_dicts()
    return [{name: value for name, value in row.items() if value is not None} for row in rows.iter_rows(named=True)]
