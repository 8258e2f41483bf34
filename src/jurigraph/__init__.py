"""Case law and treaties in one graph."""

from importlib import import_module
from typing import TYPE_CHECKING

from jurigraph.errors import InputError as InputError
from jurigraph.errors import JurigraphError as JurigraphError

if TYPE_CHECKING:
    from jurigraph.analytics.spreadsheet import safe_csv as safe_csv
    from jurigraph.browse import Case as Case
    from jurigraph.browse import Contents as Contents
    from jurigraph.options import KINDS as KINDS
    from jurigraph.replication.tasks import train_pairs as train_pairs
    from jurigraph.replication.tasks import train_structure as train_structure
    from jurigraph.sample import demo as demo
    from jurigraph.standalone import compare as compare
    from jurigraph.standalone import inspect as inspect
    from jurigraph.standalone import judge as judge
    from jurigraph.standalone import outline as outline
    from jurigraph.training.edits import train_edits as train_edits
    from jurigraph.treaties.comparison import Comparison as Comparison
    from jurigraph.treaties.reports.entries import pieces as pieces
    from jurigraph.treaties.reports.phrases import describe_edits as describe_edits
    from jurigraph.treaties.training.default import evaluate_categories as evaluate_categories
    from jurigraph.treaties.training.default import evaluate_judge as evaluate_judge
    from jurigraph.treaties.training.default import shipped_labels as shipped_labels
    from jurigraph.treaties.training.default import train_default as train_default
    from jurigraph.workspace import Workspace as Workspace
    from jurigraph.workspace import named_queries as named_queries

_EXPORTS = {
    "analytics.spreadsheet": "safe_csv",
    "browse": "Case Contents",
    "options": "KINDS",
    "errors": "InputError JurigraphError",
    "replication.tasks": "train_pairs train_structure",
    "sample": "demo",
    "standalone": "compare inspect judge outline",
    "training.edits": "train_edits",
    "treaties.comparison": "Comparison",
    "treaties.reports.entries": "pieces",
    "treaties.reports.phrases": "describe_edits",
    "treaties.training.default": "evaluate_categories evaluate_judge shipped_labels train_default",
    "workspace": "Workspace named_queries",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `jurigraph --help` answers at once.
    if name not in _HOMES:
        raise AttributeError(f"module 'jurigraph' has no attribute {name!r}")
    return getattr(import_module(f"jurigraph.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
