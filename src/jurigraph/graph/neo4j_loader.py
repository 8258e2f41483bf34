"""Bring a Neo4j database in line with the workspace, and keep all that analysts added to it.

Only the difference is written, so a load that was cut short completes when it runs again. What has left the
workspace but carries an analyst's work is not deleted: it becomes a `Retired` node or a `RETIRED` relationship.
"""

import dataclasses
import hashlib
import json
import uuid
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import neo4j
import polars as pl

from jurigraph.errors import JurigraphError
from jurigraph.graph.neo4j_engine import Neo4jEngine
from jurigraph.graph.schema import KEYS, MARK, Edges, Graph, without_nulls
from jurigraph.progress import blocks, track

_ROWS_PER_TRANSACTION = 10_000


def load(graph: Graph, engine: Neo4jEngine, inputs: str, replace: bool = False) -> None:
    with engine.session(neo4j.WRITE_ACCESS) as session:
        state = engine.state(session)
        if state.get("workspace", engine.workspace_id) != engine.workspace_id and not replace:
            raise JurigraphError(
                f"{engine.uri} holds the graph of another workspace. Use another database, or pass --replace."
            )
        _Loader(session, state["parts"]).run(graph, engine.workspace_id, inputs)


class _Loader:
    def __init__(self, session: neo4j.Session, parts: dict[str, dict[str, Any]]) -> None:
        self._session = session
        self._parts = parts

    def run(self, graph: Graph, workspace_id: str, inputs: str) -> None:
        for label, key in KEYS.items():
            self._run(f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{label}) REQUIRE n.{key} IS UNIQUE")
        self._record(workspace=workspace_id, complete=False, run=uuid.uuid4().hex)
        gone = {label: self._put_nodes(label, graph.nodes.get(label)) for label in KEYS}
        wanted = {edges.name: edges for edges in graph.edges}
        for name in self._parts.keys() - wanted.keys():
            part = self._parts[name]
            nothing = pl.DataFrame(schema=["source", "target", *part["properties"]])
            wanted[name] = Edges(part["type"], part["source"], part["target"], nothing, part["method"])
        for edges in track(wanted.values(), "Loading"):
            self._put_edges(edges)
        for label, keys in gone.items():
            self._drop_nodes(label, keys)
        self._record(complete=True, inputs=inputs)

    def _put_nodes(self, label: str, rows: pl.DataFrame | None) -> list[str]:
        """Write new and changed nodes. A node's mark lists the properties that are ours. Returns those to drop."""
        key = KEYS[label]
        found = self._run(f"MATCH (n:{label}) WHERE n.{MARK} IS NOT NULL RETURN properties(n) AS n")
        stored = {record["n"].get(key): record["n"] for record in found}
        changes = []
        for row in [] if rows is None else without_nulls(rows):
            old = stored.pop(row[key], {})
            ours = {name: old.get(name) for name in old.get(MARK, [])}
            if ours != row:
                changes.append({**dict.fromkeys(ours), **row, MARK: list(row)})
        self._each(f"MERGE (n:{label} {{{key}: row.{key}}}) SET n += row", changes)
        return list(stored)

    def _drop_nodes(self, label: str, keys: Sequence[str]) -> None:
        match = f"MATCH (n:{label} {{{KEYS[label]}: row}})"
        is_all_ours = f"size(labels(n)) = 1 AND all(k IN keys(n) WHERE k IN n.{MARK} OR k = '{MARK}')"
        self._each(f"{match} WHERE NOT (n)--() AND {is_all_ours} DELETE n", keys)
        self._each(f"{match} REMOVE n:{label}, n.{MARK} SET n:Retired, n.retired_from = '{label}'", keys)

    def _put_edges(self, edges: Edges) -> None:
        # A property that an earlier load set is still ours, to be removed and not taken for an analyst's.
        dropped = [
            name for name in self._parts.get(edges.name, {}).get("properties", ()) if name not in edges.properties
        ]
        edges = dataclasses.replace(edges, rows=edges.rows.with_columns(pl.lit(None).alias(name) for name in dropped))
        source = f"(a:{edges.source} {{{KEYS[edges.source]}: row[0]}})"
        target = f"(b:{edges.target} {{{KEYS[edges.target]}: row[1]}})"
        ours = f"MATCH (a)-[r:{edges.type} {{{MARK}: $name}}]->(b)"
        digest = hashlib.sha256(edges.rows.write_ndjson().encode()).hexdigest()
        count = self._run(f"{ours} RETURN count(r) AS count", name=edges.name)[0]["count"]
        if self._parts.get(edges.name, {}).get("digest") == digest and count == edges.rows.height:
            return
        # Recorded before any is written, so that a later load can always find these relationships.
        part = edges.description
        self._parts[edges.name] = part
        self._record()
        stored = defaultdict(list)
        ends = f"a.{KEYS[edges.source]}, b.{KEYS[edges.target]}"
        values = f"[k IN $properties | r[k]], any(k IN keys(r) WHERE NOT k IN $properties AND k <> '{MARK}')"
        for a, b, *rest in self._run(f"{ours} RETURN {ends}, elementId(r), {values}", name=edges.name, **part):
            stored[a, b].append(rest)
        new, changed = [], []
        for a, b, *properties in edges.rows.iter_rows():
            if not stored.get((a, b)):
                new.append([a, b, *properties])
            elif (old := stored[a, b].pop(0))[1] != properties:
                changed.append([old[0], None, *properties])
        assignments = [f"{name}: row[{position}]" for position, name in enumerate(edges.properties, 2)]
        properties_map = "{" + ", ".join([*assignments, f"{MARK}: $name"]) + "}"
        by_id = "MATCH (a)-[r]->(b) WHERE elementId(r) = row[0]"
        retire = (
            f"CREATE (a)-[kept:RETIRED]->(b) SET kept = properties(r), kept.retired_from = type(r) REMOVE kept.{MARK}"
        )
        stale = [old for olds in stored.values() for old in olds]
        self._each(f"{by_id} {retire} DELETE r", [old[:1] for old in stale if old[2]])
        self._each(f"{by_id} DELETE r", [old[:1] for old in stale if not old[2]])
        self._each(f"{by_id} SET r += {properties_map}", changed, name=edges.name)
        self._each(
            f"MATCH {source} MATCH {target} CREATE (a)-[:{edges.type} {properties_map}]->(b)",
            new,
            name=edges.name,
        )
        self._parts[edges.name] = {**part, "digest": digest}
        self._record()

    def _record(self, **state: object) -> None:
        self._run("MERGE (load:JurigraphLoad) SET load += $state", state={**state, "parts": json.dumps(self._parts)})

    def _each(self, cypher: str, rows: Sequence[object], **parameters: object) -> None:
        for part in blocks(len(rows), _ROWS_PER_TRANSACTION):
            self._run(f"UNWIND $rows AS row {cypher}", rows=rows[part], **parameters)

    def _run(self, cypher: str, **parameters: Any) -> list[neo4j.Record]:
        return list(self._session.run(cypher, parameters))
