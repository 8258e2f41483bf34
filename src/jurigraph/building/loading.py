"""Loading the graph into either engine."""

import time

from jurigraph.building.steps import Steps
from jurigraph.graph import embedded
from jurigraph.graph.assembly import assemble
from jurigraph.graph.cases import write_measures
from jurigraph.graph.schema import Graph
from jurigraph.progress import log
from jurigraph.snapshot import GRAPH, NETWORK


def load_embedded(steps: Steps) -> None:
    _measure_network(steps)
    steps.run(GRAPH, steps.snapshot.graph_inputs(), lambda folder, _: embedded.load(_graph(steps), folder))


def load_neo4j(steps: Steps, uri: str, replace: bool) -> None:
    from jurigraph.graph import neo4j_loader
    from jurigraph.graph.neo4j_engine import Neo4jEngine

    _measure_network(steps)
    started = time.perf_counter()
    log.info("Loading %s", uri)
    neo4j_loader.load(_graph(steps), Neo4jEngine(uri, steps.store.id), steps.snapshot.graph_inputs(), replace)
    steps.note("neo4j", "loaded", time.perf_counter() - started)


def _measure_network(steps: Steps) -> None:
    law = steps.snapshot.law
    if law.cases.height:
        steps.run(NETWORK, law.inputs, lambda folder, _: write_measures(folder, law))


def _graph(steps: Steps) -> Graph:
    snapshot = steps.snapshot
    for method in snapshot.built_methods:
        if not snapshot.is_fresh(method):
            steps.note(method, "out of date, so left out of the graph")
    for method, name in snapshot.imported_names().items():
        if name != method:
            steps.note(method, f"the imported lists are in the graph as {name}")
    return assemble(snapshot)
