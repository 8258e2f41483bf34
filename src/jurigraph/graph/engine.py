"""What both engines offer, and the check that every query passes first."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from jurigraph.errors import JurigraphError

MAX_ROWS = 5_000_000
MAX_QUERY_LENGTH = 100_000
Rows = list[dict[str, Any]]

_INERT = re.compile(r"""//[^\r\n]*|/\*.*?\*/|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`((?:[^`]|``)*)`""", re.S)
_ESCAPE = re.compile(r"(\\\\)|\\u+([0-9a-fA-F]{4})")
_START = re.compile(r"\s*(?:MATCH|OPTIONAL|WITH|UNWIND|RETURN|CALL)\b", re.I)
_FORBIDDEN = re.compile(
    r"(?<![\w$:])(?<![^\d]\.)(?:LOAD\s+CSV|CREATE\s*\(|MERGE\s*\(|DETACH\s+DELETE|USE\s+\w|IN\s+TRANSACTIONS)",
    re.I,
)
_PROCEDURE = re.compile(r"(?<![\w$])(?<![^\d]\.)CALL\s+([^\W\d]\w*(?:\s*\.\s*\w+)*)", re.I)
_LIBRARY_FUNCTION = re.compile(r"(?<![\w.])([^\W\d]\w*)(?:\s*\.\s*\w+)+\s*\(")
SCHEMA_PROCEDURES = {"db.labels", "db.relationshiptypes", "db.propertykeys"}
_STANDARD_LIBRARIES = {"date", "datetime", "localdatetime", "time", "localtime", "duration", "point"}


class Answer(NamedTuple):
    rows: Rows
    """Nodes and relationships come back as dicts of their properties."""
    inputs: str | None = None
    """From a server: the fingerprint of the workspace when it was loaded."""


class Engine(Protocol):
    def run(self, cypher: str, parameters: Mapping[str, Any], timeout: float) -> Answer: ...


def check_query(cypher: str) -> None:
    """Refuse, with a plain message, what writes or reaches outside the graph. Each engine refuses it too."""
    if len(cypher) > MAX_QUERY_LENGTH:
        raise JurigraphError(f"The query is over {MAX_QUERY_LENGTH} characters. Pass long lists as parameters.")
    # Neo4j resolves \uXXXX everywhere before it parses, and ArcadeDB only inside strings.
    for reading in (cypher, _ESCAPE.sub(lambda match: match[1] or chr(int(match[2], 16)), cypher)):
        code = _INERT.sub(lambda match: f" {re.sub(r'[^A-Za-z0-9.]', '_', match[1] or '')} ", reading)
        calls = [re.sub(r"\s", "", name) for name in _PROCEDURE.findall(code)]
        calls = [name for name in calls if name.lower() not in SCHEMA_PROCEDURES]
        calls += [m[0] for m in _LIBRARY_FUNCTION.finditer(code) if m[1].lower() not in _STANDARD_LIBRARIES]
        if forbidden := _FORBIDDEN.search(code):
            raise refusal(forbidden[0].rstrip("( "))
        if calls:
            raise refusal(calls[0].rstrip("( "))
        if not _START.match(code):
            raise refusal(f"a query that starts with {next(iter(code.split()), 'nothing')}")


def path_steps(nodes: Sequence[object], relationships: Sequence[object]) -> list[object]:
    return [nodes[0], *(part for step in zip(relationships, nodes[1:], strict=True) for part in step)]


def refusal(what: str) -> JurigraphError:
    return JurigraphError(
        f"Queries are read-only and reach no file, URL or plug-in, so {what} is refused. Use MATCH and RETURN."
    )


def too_slow(timeout: float) -> JurigraphError:
    return JurigraphError(f"The query passed its time limit of {timeout:g} s. Narrow it, or raise --timeout.")


def too_many_rows() -> JurigraphError:
    return JurigraphError(f"The query returns over {MAX_ROWS:,} rows. Add a LIMIT, or use `export`.")
