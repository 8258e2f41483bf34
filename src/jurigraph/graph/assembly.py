"""The whole graph of a workspace."""

from jurigraph.graph.cases import add_cases
from jurigraph.graph.schema import Graph
from jurigraph.graph.treaties import add_treaties
from jurigraph.snapshot import Snapshot


def assemble(snapshot: Snapshot) -> Graph:
    graph = Graph()
    add_cases(graph, snapshot)
    add_treaties(graph, snapshot)
    return graph
