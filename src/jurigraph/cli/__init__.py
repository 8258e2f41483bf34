"""The command line. It mirrors the Python API, and calls nothing else."""

from jurigraph.cli import ask, data, demo, evaluate
from jurigraph.cli.group import main

__all__ = ["ask", "data", "demo", "evaluate", "main"]
