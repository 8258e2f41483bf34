"""A small corpus in which every court, country, party and text is fictional."""

from pathlib import Path

import polars as pl

from jurigraph import tables
from jurigraph.errors import JurigraphError
from jurigraph.options import DEMO_WORKSPACE, TRAINED, PathLike
from jurigraph.store import Store
from jurigraph.workspace import Workspace

SAMPLE = Path(__file__).parent
_FILES = ("decisions", "treaties", "cases.csv", "citations.csv", "subjects.csv")


def demo(path: PathLike | None = None) -> Workspace:
    """Build the sample, offline and on the embedded engine, and return its workspace."""
    workspace = Workspace(path or DEMO_WORKSPACE, neo4j="")
    store = Store.open(workspace.path)
    is_sample = pl.col("origin").str.contains(rf"^{tables.DOCUMENT_ORIGIN}fictional-|[/\\]jurigraph[/\\]sample[/\\]")
    if any(tables.read(store, name, "origin").filter(~is_sample).height for name in tables.SCHEMAS):
        raise JurigraphError(
            f"{workspace.path} holds other data, and the demo is fictional. Name a new folder with -w."
        )
    workspace.ingest(*(SAMPLE / name for name in _FILES))
    workspace.build(encoder=TRAINED)
    return workspace
