"""Commands that put data into a workspace or take it out."""

from typing import TYPE_CHECKING, Any

import click

from jurigraph.cli.group import main, neo4j_option, workspace
from jurigraph.cli.output import format_option, printable, prints_table, show
from jurigraph.options import ALL_METHODS, TRAINED

if TYPE_CHECKING:
    import polars as pl


def exit_on(errors: list[str]) -> None:
    for error in errors:
        click.echo(f"Error: {printable(error)}", err=True)
    if errors:
        raise SystemExit(1)


@main.command()
@click.argument("paths", nargs=-1, required=True)
@format_option()
def ingest(paths: tuple[str, ...], form: str) -> None:
    """Read decisions, treaties and tables from files and folders."""
    report = workspace().ingest(*paths, strict=False)
    show(report.summary, form)
    exit_on(report.errors)


@main.command()
@click.argument("names", nargs=-1, required=True, metavar="ID|TABLE...")
@prints_table
def remove(names: tuple[str, ...]) -> "pl.DataFrame":
    """Take out documents, or the rows of an ingested table."""
    return workspace().remove(*names).summary


@main.command()
@click.option(
    "--method",
    "methods",
    multiple=True,
    type=click.Choice(ALL_METHODS, case_sensitive=False),
    help="Compute only this method; may be repeated.",
)
@click.option("--load/--no-load", default=True, help="Load the graph after computing the edges.")
@neo4j_option
@click.option("--replace", is_flag=True, help="Load into a Neo4j database that holds another workspace's graph.")
@click.option("--word-vectors", metavar="FILE", help=f"A word2vec file, or `{TRAINED}` to train on the corpus.")
@prints_table
def build(**options: Any) -> "pl.DataFrame":
    """Compute the edges that are out of date, then load the graph."""
    return workspace().build(**options)
