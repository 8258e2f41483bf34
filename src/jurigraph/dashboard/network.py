"""Laying out a small network for drawing."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

WIDTH, HEIGHT = 640, 540
_MARGIN = (70, 24)
_MOST_LABELLED = 25


class Node(NamedTuple):
    id: str
    label: str
    kind: str = ""
    href: str | None = None


def drawing(
    nodes: Sequence[Node], edges: Sequence[tuple[str, str, str]], centre: str | None = None
) -> Mapping[str, Any]:
    """Positions for the template. `edges` are source, target and kind. With a `centre`, the others ring it."""
    import igraph

    numbers = {node.id: number for number, node in enumerate(nodes)}
    if centre:
        turn = 2 * np.pi * (np.arange(len(nodes)) - 1) / max(len(nodes) - 1, 1)
        places = np.column_stack([np.sin(turn), -np.cos(turn)])
        places[numbers[centre]] = 0
    else:
        network = igraph.Graph(n=len(nodes), edges=[(numbers[a], numbers[b]) for a, b, _ in edges]).simplify()
        seeded = random.Random(0)
        start = [(seeded.random(), seeded.random()) for _ in nodes]
        places = np.array(network.layout_kamada_kawai(seed=start).coords if len(nodes) > 1 else start).reshape(-1, 2)
        places -= (places.max(axis=0, initial=-1e9) + places.min(axis=0, initial=1e9)) / 2
        places /= np.abs(places).max(axis=0, initial=1e-9)
    margin = (160, 85) if centre else _MARGIN
    points = dict(
        zip(
            numbers,
            (places * (np.array([WIDTH, HEIGHT]) / 2 - margin) + (WIDTH / 2, HEIGHT / 2)).round(1).tolist(),
            strict=True,
        )
    )
    degree = Counter(end for a, b, _ in edges for end in (a, b))
    labelled: list[str] = []
    for node, _ in degree.most_common():
        x, y = points[node]
        if centre or all(abs(x - points[other][0]) > 110 or abs(y - points[other][1]) > 14 for other in labelled):
            labelled.append(node)
    labelled = labelled if centre else labelled[:_MOST_LABELLED]
    return {
        "size": (WIDTH, HEIGHT),
        "is_ring": bool(centre),
        "nodes": [
            {
                **node._asdict(),
                "at": points[node.id],
                "radius": min(4 + degree[node.id] ** 0.5, 10),
                "labelled": node.id in labelled,
            }
            for node in nodes
        ],
        "edges": [{"from": points[a], "to": points[b], "kind": kind} for a, b, kind in edges],
    }
