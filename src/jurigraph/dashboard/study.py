"""The overlap study as charts, each from one named query."""

from collections.abc import Callable
from html import escape
from typing import Any, NamedTuple

import polars as pl
from flask import Blueprint, abort, render_template, request
from werkzeug.wrappers import Response

import jurigraph
from jurigraph.dashboard import figures
from jurigraph.dashboard.context import link, site
from jurigraph.dashboard.network import Node, drawing

pages = Blueprint("study", __name__)


class Chart(NamedTuple):
    title: str
    query: str
    takes: tuple[str, ...]
    draw: Callable[[pl.DataFrame], figures.Figure]
    fixed: dict[str, object] | None = None

    def parameters(self) -> dict[str, object]:
        return {name: request.args[name] for name in self.takes if request.args.get(name)} | (self.fixed or {})


_FILTERS = ("subject", "direction")
CHARTS = {
    "overlap": Chart("Citation links found in the top 20", "overlap", _FILTERS, figures.overlap),
    "ranks": Chart("Hit rate by rank", "rank-position", _FILTERS, figures.ranks),
    "citations": Chart(
        "How much more cited the similar cases that were cited are",
        "citation-count",
        ("subject",),
        figures.citation_effect,
    ),
    "agreement": Chart("Which methods find which links", "consensus", _FILTERS, figures.agreement),
    "subjects": Chart(
        "Links found, in the largest subjects", "overlap", ("direction",), figures.by_subject, {"by_subject": True}
    ),
}
CLAUSE_CHARTS = {
    "trend": Chart("Treaties with such an article", "category-trend", ("category", "country"), figures.trend),
    "wordings": Chart("The commonest wordings over time", "clause-timeline", ("category", "country"), figures.wordings),
}


def cards(charts: dict[str, Chart], **defaults: object) -> list[dict[str, Any]]:
    found = []
    for name, chart in charts.items():
        parameters = {key: value for key, value in defaults.items() if key in chart.takes} | chart.parameters()
        cypher = site().workspace.cypher(chart.query, parameters)
        found.append(
            {"name": name, "title": chart.title, "cypher": cypher, "url": link(f"/chart/{name}", **parameters)}
        )
    return found


def download(rows: pl.DataFrame, name: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename={name}.csv"}
    return Response(jurigraph.safe_csv(rows).encode("utf-8-sig"), mimetype="text/csv", headers=headers)


@pages.get("/study")
def study() -> str:
    contents, subject = site().workspace.contents(), request.args.get("subject")
    methods = contents.methods + contents.imported_methods
    parameters = {"subject": subject, "method": request.args.get("method") or next(iter(methods), None)}
    networks = {}
    if subject and methods:
        rows = site().named("network", **parameters)
        names = dict(rows.select("source", "source_name").rows()) | dict(rows.select("target", "target_name").rows())
        for title, relationship, kind in (("Citations", "CITES", "cited"), ("Similarity", "SIMILAR_TO", "similar")):
            edges = [
                (a, b, kind)
                for a, b, each in rows.select("source", "target", "relationship").rows()
                if each == relationship
            ]
            ends = sorted({end for a, b, _ in edges for end in (a, b)})
            networks[title] = drawing(
                [Node(end, names[end] or end, kind, link("/case", id=end)) for end in ends], edges
            )
    cypher = site().workspace.cypher("network", parameters) if networks else ""
    return render_template(
        "study.html",
        cards=cards(CHARTS) if methods else [],
        methods=methods,
        networks=networks,
        cypher=cypher,
        network=parameters,
    )


@pages.get("/chart/<name>")
def chart(name: str) -> Response | dict[str, Any]:
    """A figure for Plotly, or its rows as CSV."""
    draw: Callable[[pl.DataFrame], figures.Figure] | None
    if name == "similarity":
        rows, draw = site().workspace.treaty_similarity(request.args.get("country", "")), figures.heat_map
    elif name == "network":
        rows, draw = (
            site().named("network", subject=request.args.get("subject"), method=request.args.get("method")),
            None,
        )
    else:
        found = (CHARTS | CLAUSE_CHARTS).get(name) or abort(404)
        rows, draw = site().named(found.query, **found.parameters()), found.draw
    if "csv" in request.args or not draw:
        return download(rows, name)
    # Plotly reads some markup in labels.
    safe = [
        pl.Series(c.name, [v and escape(v, quote=False) for v in c], pl.String) for c in rows if c.dtype == pl.String
    ]
    return draw(rows.with_columns(safe)) if rows.height else {"data": []}
