"""The command line. It mirrors the Python API, and calls nothing else."""

from jurigraph.cli import ask, data, demo, evaluate, train, treaties
from jurigraph.cli.group import main

__all__ = ["ask", "data", "demo", "evaluate", "main", "train", "treaties"]
