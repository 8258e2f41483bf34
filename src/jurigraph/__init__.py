"""Case law and treaties in one graph."""

from importlib import import_module
from typing import TYPE_CHECKING

from jurigraph.errors import InputError, JurigraphError

if TYPE_CHECKING:
    from jurigraph.analytics.spreadsheet import flattened, safe_csv
    from jurigraph.sample import demo
    from jurigraph.workspace import Workspace, named_queries

__all__ = ["InputError", "JurigraphError", "Workspace", "demo", "flattened", "named_queries", "safe_csv"]
_HOMES = {"demo": "sample", "flattened": "analytics.spreadsheet", "safe_csv": "analytics.spreadsheet"}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `jurigraph --help` answers at once.
    if name not in __all__:
        raise AttributeError(f"module 'jurigraph' has no attribute {name!r}")
    return getattr(import_module(f"jurigraph.{_HOMES.get(name, 'workspace')}"), name)
