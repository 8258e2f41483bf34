"""A made-up court whose citations can be learned."""

import datetime

import numpy as np
import polars as pl

from jurigraph import Workspace
from jurigraph.snapshot import read_lists

COUNT, CUT = 320, 280


def write_court(folder, changed_from=COUNT, dated=True, count=COUNT):
    """Each decision cites the founder of its topic, whose own wording is only half like its successors'."""
    random = np.random.default_rng(0)
    topics = [[f"t{topic}w{n}" for n in range(30)] for topic in range(8)]
    (folder / "texts").mkdir(parents=True, exist_ok=True)
    links = []
    for n in range(count):
        noise = [f"w{word}" for word in random.integers(0, 3000, 60)]
        (folder / f"texts/d{n:03}.txt").write_text(" ".join(topics[n % 8][: 12 if n < 8 else 30] + noise))
        links += [(f"d{n:03}", f"d{(n + (n >= changed_from)) % 8:03}")] * (n >= 8)
    pl.DataFrame(links, ["source", "target"], orient="row").write_csv(folder / "links.csv")
    if dated:
        days = [datetime.date(2016, 1, 1) + datetime.timedelta(7 * (n - CUT)) for n in range(count)]
        pl.DataFrame({"id": [f"d{n:03}" for n in range(count)], "date": days}).write_csv(folder / "cases.csv")
    return folder


def court(folder, changed_from=COUNT, dated=True, methods="precedent"):
    workspace = Workspace(folder / "workspace")
    workspace.ingest(write_court(folder, changed_from, dated))
    workspace.build(methods, load=False)
    return workspace


def stored(workspace, method="precedent"):
    return read_lists(workspace._snapshot().store.folder(method))
