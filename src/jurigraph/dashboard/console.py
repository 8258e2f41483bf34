"""The read-only Cypher console."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import polars as pl
from flask import Blueprint, render_template, request
from werkzeug.wrappers import Response

import jurigraph
from jurigraph.dashboard.context import link, site
from jurigraph.dashboard.network import Node, drawing
from jurigraph.dashboard.study import download

pages = Blueprint("console", __name__)
_SECONDS = 60
_MOST_ROWS, _MOST_EDGES = 500, 300
_FIRST_QUERY = "MATCH (a:Case)-[:CITES]->(b:Case)\nRETURN a.id AS source, b.id AS target\nLIMIT 40"


@pages.get("/cypher")
def console() -> str | Response:
    examples = jurigraph.named_queries().to_dicts()
    chosen = next((each for each in examples if each["name"] == request.args.get("example")), None)
    text = chosen["cypher"] if chosen else request.args.get("q", "")
    lines = request.args.get("parameters", "")
    rows, problem = None, None
    if chosen:
        lines = "\n".join(entry if "=" in entry else f"{entry}=" for entry in chosen["parameters"])
    elif text.strip():
        try:
            # The comment keeps the text from being taken for the name of a file on the server.
            rows = site().workspace.query(f"/* console */\n{text}", dict(_parameters(lines)), timeout=_SECONDS)
        except jurigraph.JurigraphError as error:
            problem = str(error)
    if rows is not None and "csv" in request.args:
        return download(rows, "query")
    graph = _graph(rows) if rows is not None and request.args.get("view") == "graph" else None
    return render_template(
        "console.html",
        text=text or _FIRST_QUERY,
        parameters=lines,
        examples=examples,
        rows=rows,
        most=_MOST_ROWS,
        problem=problem,
        graph=graph,
    )


def _parameters(lines: str) -> Iterator[tuple[str, object]]:
    for name, value in re.findall(r"^\s*(\w+)\s*=[ \t]*(\S.*?)\s*$", lines, re.M):
        try:
            yield name, json.loads(value)
        except ValueError:
            yield name, value


def _graph(rows: pl.DataFrame) -> Mapping[str, Any] | None:
    """From the columns `source` and `target`, or else from each row's nodes, joined in order."""
    nodes: dict[str, Node] = {}
    edges = []
    for row in rows.head(_MOST_EDGES).to_dicts():
        if {"source", "target"} <= row.keys():
            chain = [{"id": str(row[end]), "name": row.get(f"{end}_name")} for end in ("source", "target")]
        else:
            values = [part for value in row.values() for part in (value if isinstance(value, list) else [value])]
            chain = [value for value in values if isinstance(value, dict) and {"id", "name", "code"} & value.keys()]
        keys = [str(each.get("id") or each.get("name") or each.get("code")) for each in chain]
        nodes |= {
            key: Node(key, str(each.get("name") or key), "cited", link("/", q=key))
            for key, each in zip(keys, chain, strict=True)
        }
        edges += [(a, b, "cited") for a, b in pairwise(keys)]
    return drawing(list(nodes.values()), edges) if nodes else None
