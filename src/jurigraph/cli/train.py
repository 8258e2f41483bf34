"""Commands that train models."""

from typing import TYPE_CHECKING, Any

import click

import jurigraph
from jurigraph.cli.group import main
from jurigraph.cli.output import prints_table

if TYPE_CHECKING:
    import polars as pl


@main.group()
def train() -> None:
    """Train treaty models."""


@train.command()
@click.argument("edit")
@click.option("--out", metavar="DIR", required=True, help="Where to write the models.")
@click.option("--workbook", metavar="FILE", help="EDIT's category workbook, to train the categories too.")
@click.option("--labels", metavar="FILE", help="Your own pairs (a, b, label), added to the shipped ones.")
@prints_table
def default(**options: Any) -> "pl.DataFrame":
    """Rebuild the default models. EDIT is the folder of its XML files."""
    return jurigraph.train_default(**options)
