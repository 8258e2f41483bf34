"""The case-law part of the graph."""

import random
from pathlib import Path

import numpy as np
import polars as pl

from jurigraph.caselaw import CaseLaw
from jurigraph.graph.schema import Edges, Graph, similarity_edges
from jurigraph.snapshot import NETWORK, Snapshot, read_frame, read_lists


def add_cases(graph: Graph, snapshot: Snapshot) -> None:
    law = snapshot.law
    lists = {
        method: snapshot.opened(method, read_lists) for method in snapshot.built_methods if snapshot.is_fresh(method)
    }
    lists |= {name: law.lists.filter(method=method) for method, name in snapshot.imported_names().items()}
    cases = law.cases.with_columns(pl.col("date").cast(pl.String))
    if snapshot.store.is_current(NETWORK, law.inputs):
        graph.nodes["Case"] = cases.hstack(read_frame(snapshot.store.folder(NETWORK), "measures"))
    else:
        graph.nodes["Case"] = cases.hstack(network_measures(cases["id"], law.citations))
    graph.nodes["Subject"] = law.subjects.select(name=pl.col("subject").unique().sort())
    graph.edges += [
        Edges("CITES", "Case", "Case", law.citations),
        Edges("ABOUT", "Case", "Subject", law.subjects.rename({"id": "source", "subject": "target"})),
        *(similarity_edges("Case", method, rows) for method, rows in lists.items()),
    ]


def write_measures(folder: Path, law: CaseLaw) -> None:
    network_measures(law.cases["id"], law.citations).write_parquet(folder / "measures.parquet")


def network_measures(ids: pl.Series, citations: pl.DataFrame) -> pl.DataFrame:
    """`citation_count, pagerank, community` for sorted ids. Communities are numbered from the largest."""
    import igraph

    ends = np.column_stack([ids.search_sorted(citations[end]).to_numpy() for end in ("source", "target")])
    network = igraph.Graph(n=len(ids), edges=ends.tolist(), directed=True)
    igraph.set_random_number_generator(random.Random(0))
    try:
        membership = network.as_undirected().community_leiden("modularity", n_iterations=10).membership
    finally:
        igraph.set_random_number_generator(random)
    by_size = np.argsort(-np.bincount(np.array(membership, dtype=int)), kind="stable")
    return pl.DataFrame(
        {
            "citation_count": pl.Series(network.indegree(), dtype=pl.Int64),
            # The solver's last digits vary with its threads.
            "pagerank": pl.Series(network.pagerank(), dtype=pl.Float64).round_sig_figs(6),
            "community": np.argsort(by_size)[membership],
        }
    )
