"""Running a query on whichever engine holds the graph."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from jurigraph import tables
from jurigraph.errors import JurigraphError, find_name
from jurigraph.graph.embedded import open_embedded
from jurigraph.graph.engine import Engine, Rows, check_query
from jurigraph.ingest.known_tables import read_sample
from jurigraph.options import QUERY_TIMEOUT
from jurigraph.progress import log
from jurigraph.queries import Lookups, Query, as_list
from jurigraph.snapshot import GRAPH, PRECEDENT, STRUCTURE, Snapshot, read_frame
from jurigraph.treaties.stored import find_treaty

_SECONDS_PER_DECISION = 0.005


def run_query(
    snapshot: Snapshot, neo4j: str | None, query: Query, given: Mapping[str, object], timeout: float | None
) -> pl.DataFrame:
    check_query(query.cypher)
    if timeout is None:
        timeout = max(QUERY_TIMEOUT, round(snapshot.law.cases.height * _SECONDS_PER_DECISION))
    if not 0 < timeout < 1e6:
        raise JurigraphError(f"The time limit is {timeout}. Make it a positive number of seconds.")
    values = query.bind(given, lookups(snapshot))
    engine: Engine
    if neo4j:
        from jurigraph.graph.neo4j_engine import Neo4jEngine

        engine = Neo4jEngine(neo4j, snapshot.store.id)
    else:
        engine = snapshot.opened(GRAPH, open_embedded)
    answer = engine.run(query.cypher, values, timeout)
    if snapshot.store.id and (answer.inputs or snapshot.store.artifacts[GRAPH].fingerprint) != snapshot.graph_inputs():
        log.warning("The graph answers from before the last change. Run `jurigraph build`.")
    return _frame(answer.rows, query.columns)


def lookups(snapshot: Snapshot) -> Lookups:
    """How each kind of parameter finds what it names. Without a workspace, names pass as they are."""

    def cases(value: Any) -> list[str]:
        if isinstance(value, Path):
            value = read_sample(Path(value))["id"]
        return [found["case"](reference) for reference in as_list(value)]

    def method(value: Any) -> str:
        name = snapshot.find_method(str(value))
        if name == PRECEDENT and not snapshot.store.artifacts[name].info.get("lists_all", True):
            raise JurigraphError(f"The graph has no {name} lists yet. Run `jurigraph build --method {name}`.")
        return name

    law = snapshot.law
    found: Lookups = {
        "cases": cases,
        "case": lambda value: law.find(str(value)),
        "subject": lambda value: law.find_subject(str(value)),
        "method": method,
        "treaty": lambda value: find_treaty(snapshot.store, str(value)),
        "country": lambda value: find_name(
            "country", str(value), tables.read(snapshot.store, "treaties")["parties"].explode()
        ),
        "category": lambda value: find_name("category", str(value), snapshot.opened(STRUCTURE, _read_categories)),
        "text": str,
    }
    if not snapshot.store.id:
        found = {**dict.fromkeys(found, str), "cases": cases}
    return found


def _read_categories(folder: Path) -> pl.Series:
    return read_frame(folder, "articles")["category"].unique()


def _frame(rows: Rows, columns: list[str]) -> pl.DataFrame:
    return pl.DataFrame([_column(name, [row.get(name) for row in rows]) for name in (rows[0] if rows else columns)])


def _column(name: str, values: list[Any]) -> pl.Series:
    """Cypher lets one column mix types. Such a column keeps its values as Python objects."""
    shapes = {_shape(value) for value in values} - {None}
    if shapes == {int, float}:
        return pl.Series(name, values, pl.Float64)
    if shapes <= {str, int, float, bool} and len(shapes) <= 1:
        return pl.Series(name, values)
    if shapes == {list}:
        items = _column(name, [item for value in values for item in value or []])
        if items.dtype != pl.Object and not items.dtype.is_nested():
            return pl.Series(name, values, pl.List(items.dtype))
    return pl.Series(name, values, pl.Object)


def _shape(value: object) -> type | None:
    return None if value is None else type(value)
