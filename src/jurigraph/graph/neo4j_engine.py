"""Neo4j, through its official driver: connecting and querying."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError
from neo4j.graph import Entity, Path

from jurigraph.errors import JurigraphError
from jurigraph.graph.engine import (
    MAX_ROWS,
    SCHEMA_PROCEDURES,
    Answer,
    path_steps,
    refusal,
    too_many_rows,
    too_slow,
)
from jurigraph.graph.schema import MARK


class Neo4jEngine:
    def __init__(self, uri: str, workspace_id: str) -> None:
        if "@" in urlsplit(uri).netloc:
            raise JurigraphError("Leave the password out of the URI: set NEO4J_USERNAME and NEO4J_PASSWORD.")
        self.uri = uri
        self.workspace_id = workspace_id

    @contextmanager
    def session(self, mode: str) -> Iterator[neo4j.Session]:
        password = os.environ.get("NEO4J_PASSWORD")
        auth = (os.environ.get("NEO4J_USERNAME", "neo4j"), password) if password else None
        try:
            with (
                neo4j.GraphDatabase.driver(
                    self.uri, auth=auth, connection_timeout=10, notifications_min_severity="OFF"
                ) as driver,
                driver.session(database=os.environ.get("NEO4J_DATABASE"), default_access_mode=mode) as session,
            ):
                yield session
        except AuthError as error:
            raise JurigraphError(f"{self.uri} refused the login. Set NEO4J_USERNAME and NEO4J_PASSWORD.") from error
        except DriverError as error:
            raise JurigraphError(
                f"No answer from Neo4j at {self.uri} ({str(error).splitlines()[0]}). Check that it runs and that "
                "the URI reads like bolt://localhost:7687, then run this again."
            ) from error
        except Neo4jError as error:
            raise JurigraphError(f"Neo4j reports: {error.message}") from error

    def state(self, session: neo4j.Session) -> dict[str, Any]:
        """What the last load left: `workspace`, `complete`, `run`, `inputs`, and the digests of its `parts`."""
        record = session.run("MATCH (load:JurigraphLoad) RETURN properties(load) AS state LIMIT 1").single()
        state = dict(record["state"]) if record else {}
        return {**state, "parts": json.loads(state.get("parts", "{}"))}

    def run(self, cypher: str, parameters: Mapping[str, Any], timeout: float) -> Answer:
        with self.session(neo4j.READ_ACCESS) as session:
            before = self._whole_load(session)
            _check_plan(session.run(f"EXPLAIN {cypher}", dict(parameters)).consume())
            try:
                result = session.run(neo4j.Query(cypher, timeout=timeout), dict(parameters))
                rows = [_plain(dict(record)) for record in islice(result, MAX_ROWS + 1)]
            except Neo4jError as error:
                if "TimedOut" in (error.code or "") or "Terminated" in (error.code or ""):
                    raise too_slow(timeout) from error
                raise
            if len(rows) > MAX_ROWS:
                raise too_many_rows()
            if self._whole_load(session) != before:
                raise JurigraphError("The graph was reloaded while the query ran. Run the query again.")
        return Answer(rows, before["inputs"])

    def _whole_load(self, session: neo4j.Session) -> dict[str, Any]:
        state = self.state(session)
        if "workspace" not in state:
            raise JurigraphError(f"{self.uri} holds no graph yet. Run `jurigraph build --neo4j {self.uri}`.")
        if self.workspace_id and state["workspace"] != self.workspace_id:
            raise JurigraphError(f"{self.uri} holds the graph of another workspace. Use that one, or another database.")
        if not state["complete"]:
            raise JurigraphError(
                f"The load into {self.uri} is unfinished. Wait for it, or run `jurigraph build --neo4j {self.uri}`."
            )
        return state


def _check_plan(summary: neo4j.ResultSummary) -> None:
    if summary.query_type != "r":
        raise refusal("a query that writes")
    steps = [summary.plan or {}]
    for step in steps:
        steps += step.get("children", [])
        operator = step.get("operatorType", "").partition("@")[0]
        name = str(step.get("args", {}).get("Details", "")).partition("(")[0].lower()
        if operator == "LoadCSV" or (operator == "ProcedureCall" and name not in SCHEMA_PROCEDURES):
            raise refusal(operator)


def _plain(value: Any) -> Any:
    if isinstance(value, Entity):
        return {name: _plain(item) for name, item in sorted(value.items()) if name != MARK}
    if isinstance(value, Path):
        return _plain(path_steps(value.nodes, value.relationships))
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return str(value) if hasattr(value, "iso_format") else value
