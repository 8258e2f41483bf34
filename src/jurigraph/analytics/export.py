"""The graph, or a slice of it, for other tools."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl
import polars.selectors as cs

from jurigraph.analytics.spreadsheet import flattened, safe_csv
from jurigraph.errors import JurigraphError, find_name
from jurigraph.graph.assembly import assemble
from jurigraph.graph.schema import KEYS, MARK, RELATIONSHIPS, Edges, Graph, without_nulls
from jurigraph.options import EXPORT_FORMATS
from jurigraph.queries import as_list
from jurigraph.snapshot import Snapshot
from jurigraph.treaties.stored import matching_treaties

_NEO4J_TYPES: dict[Any, str] = {pl.Boolean: "boolean", pl.Float64: "double", pl.String: "string"}
_NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"


def graph_slice(
    snapshot: Snapshot,
    labels: Sequence[str] = (),
    relationships: Sequence[str] = (),
    methods: Sequence[str] = (),
    ids: Sequence[str] = (),
    subject: str | None = None,
) -> Graph:
    """Whatever is left empty is not narrowed."""
    graph, law = snapshot.once(assemble), snapshot.law
    ids = [(matching_treaties(snapshot.store, name) or [law.find(name)])[0] for name in as_list(ids)]
    ids += law.subjects.filter(subject=law.find_subject(subject))["id"].to_list() if subject else []
    shown = {find_name("label", label, KEYS) for label in as_list(labels)} or set(KEYS)
    types = {find_name("relationship", name, RELATIONSHIPS) for name in as_list(relationships)} or set(RELATIONSHIPS)
    known = [edges.method for edges in graph.edges]
    wanted = {find_name("method", method, known) for method in as_list(methods)} or set(filter(None, known))
    nodes = dict(graph.nodes)
    if ids:
        kept: dict[str, pl.Series] = {
            label: nodes[label]["id"].filter(nodes[label]["id"].is_in(list(ids)))
            for label in ("Case", "Treaty")
            if label in nodes
        }
        for edges in graph.edges:
            for near, far, end, other in (
                (edges.source, edges.target, "source", "target"),
                (edges.target, edges.source, "target", "source"),
            ):
                if near in kept and far not in kept:
                    kept[far] = edges.rows.filter(pl.col(end).is_in(kept[near].implode()))[other]
        nodes = {label: rows.filter(pl.col(KEYS[label]).is_in(kept[label].implode())) for label, rows in nodes.items()}
    nodes = {label: rows for label, rows in nodes.items() if label in shown and rows.height}

    def within(edges: Edges) -> Edges:
        ends = {"source": edges.source, "target": edges.target}
        return replace(
            edges,
            rows=edges.rows.filter(
                pl.col(end).is_in(nodes[label][KEYS[label]].implode()) for end, label in ends.items()
            ),
        )

    chosen = [
        e
        for e in graph.edges
        if e.type in types and e.method in {None, *wanted} and {e.source, e.target} <= nodes.keys()
    ]
    chosen = [edges for edges in map(within, chosen) if edges.rows.height]
    if relationships:
        nodes = {label: rows for label, rows in nodes.items() if any(label in (e.source, e.target) for e in chosen)}
    return Graph(nodes, chosen)


def _node_name(label: str, column: str) -> pl.Expr:
    """Documents keep their ids. Other keys get their label in front, since a topic and a category may share a name."""
    return pl.col(column) if label in ("Case", "Treaty", "Article") else f"{label}:" + pl.col(column)


def _uniform(graph: Graph) -> tuple[list[pl.DataFrame], list[pl.DataFrame]]:
    nodes = [
        rows.select(_node_name(label, KEYS[label]).alias("node"), pl.lit(label).alias("kind"), pl.all())
        for label, rows in graph.nodes.items()
    ]
    edges = [
        each.rows.with_columns(
            _node_name(each.source, "source").alias("source"),
            _node_name(each.target, "target").alias("target"),
            relationship=pl.lit(each.type),
        )
        for each in graph.edges
    ]
    return nodes, edges


def to_networkx(graph: Graph, for_xml: bool = False) -> Any:
    import networkx

    def records(rows: pl.DataFrame) -> Iterator[dict[str, Any]]:
        if for_xml:
            rows = flattened(rows).with_columns(cs.string().str.replace_all(_NOT_IN_XML, " "))
            # These three names have a meaning of their own in GEXF.
            rows = rows.rename({"label": "verdict", "position": "order"}, strict=False).drop("id", strict=False)
            rows = rows.with_columns(label=pl.coalesce("^name$", "node")) if "node" in rows.columns else rows
        return iter(without_nulls(rows))

    nodes, edges = _uniform(graph)
    network: Any = networkx.MultiDiGraph()
    network.add_nodes_from((row.pop("node"), row) for rows in nodes for row in records(rows))
    numbered = enumerate(row for rows in edges for row in records(rows))
    network.add_edges_from((row.pop("source"), row.pop("target"), key, row) for key, row in numbered)
    return network


def to_igraph(graph: Graph) -> Any:
    import igraph

    nodes, edges = _uniform(graph)
    vertices = pl.concat([pl.DataFrame(schema={"node": pl.String}), *nodes], how="diagonal_relaxed")
    vertices = vertices.rename({"name": "label"}, strict=False).rename({"node": "name"})
    network = igraph.Graph(n=vertices.height, directed=True, vertex_attrs=vertices.to_dict(as_series=False))
    if edges:
        links = pl.concat(edges, how="diagonal_relaxed")
        network.add_edges(
            links.select("source", "target").rows(), links.drop("source", "target").to_dict(as_series=False)
        )
    return network


def write_graph(snapshot: Snapshot, graph: Graph, path: Path, form: str | None, overwrite: bool) -> list[Path]:
    """GraphML and GEXF are one file. The others are a folder with a file for each label and relationship."""
    form = find_name("format", form or path.suffix[1:] or "csv", EXPORT_FORMATS)
    if not overwrite and (path.is_file() or (path.is_dir() and any(path.iterdir()))):
        raise JurigraphError(f"{path} exists. Name a new one, or pass --overwrite.")
    try:
        return _write(graph, path, form, {"workspace": snapshot.store.id, "inputs": snapshot.graph_inputs()})
    except OSError as error:
        raise JurigraphError(f"Could not write {path}: {error.strerror}. Choose another place.") from error


def _write(graph: Graph, path: Path, form: str, load_state: dict[str, object]) -> list[Path]:
    if form in ("graphml", "gexf"):
        import networkx

        path.parent.mkdir(parents=True, exist_ok=True)
        (networkx.write_graphml if form == "graphml" else networkx.write_gexf)(to_networkx(graph, for_xml=True), path)
        return [path]
    path.mkdir(parents=True, exist_ok=True)
    if form == "neo4j":
        return _write_for_neo4j(graph, path, load_state)
    merged: dict[str, list[pl.DataFrame]] = {label: [rows] for label, rows in graph.nodes.items()}
    for edges in graph.edges:
        merged.setdefault(f"{edges.source}-{edges.type}", []).append(edges.rows)
    for name, parts in merged.items():
        rows = pl.concat(parts, how="diagonal_relaxed")
        if form == "parquet":
            rows.write_parquet(path / f"{name}.parquet")
        else:
            (path / f"{name}.csv").write_text(safe_csv(rows), encoding="utf-8-sig", newline="")
    return [path / f"{name}.{form}" for name in merged]


def _write_for_neo4j(graph: Graph, folder: Path, load_state: dict[str, object]) -> list[Path]:
    """Marked as `build --neo4j` marks its work, so that later builds update the imported database."""
    files: list[tuple[str, str, pl.DataFrame, dict[str, str]]] = []
    for label, rows in graph.nodes.items():
        ours = pl.concat_list(pl.when(pl.col(name).is_not_null()).then(pl.lit(name)) for name in rows.columns)
        files.append(
            (
                "nodes",
                label,
                rows.with_columns(ours.list.drop_nulls().alias(MARK)),
                {KEYS[label]: f"{KEYS[label]}:ID({label})"},
            )
        )
    for edges in graph.edges:
        ends = {"source": f":START_ID({edges.source})", "target": f":END_ID({edges.target})"}
        files.append(("relationships", edges.type, edges.rows.with_columns(pl.lit(edges.name).alias(MARK)), ends))
    state = {
        **load_state,
        "complete": True,
        "run": "import",
        "parts": json.dumps({e.name: e.description for e in graph.edges}),
    }
    files.append(("nodes", "JurigraphLoad", pl.DataFrame([state]), {}))
    arguments, written = ["--multiline-fields=true"], []
    for number, (kind, name, rows, special) in enumerate(files):
        written.append(folder / f"{number:02}-{name}.csv")
        header = {
            column: special.get(column, f"{column}:{_neo4j_type(dtype)}") for column, dtype in rows.schema.items()
        }
        flattened(rows).with_columns(cs.string().replace("", None)).rename(header).write_csv(written[-1])
        arguments.append(f"--{kind}={name}={written[-1].name}")
    (folder / "import.args").write_text("\n".join(arguments) + "\n", encoding="utf-8")
    return [*written, folder / "import.args"]


def _neo4j_type(dtype: Any) -> str:
    return (
        f"{_neo4j_type(dtype.inner)}[]" if isinstance(dtype, pl.List) else _NEO4J_TYPES.get(dtype.base_type(), "long")
    )
