"""Commands that put data into a workspace or take it out."""

from typing import TYPE_CHECKING, Any

import click

import jurigraph
from jurigraph.cli.group import kind_option, main, model_option, neo4j_option, workspace
from jurigraph.cli.output import format_option, printable, prints_table, show, write_json
from jurigraph.options import ALL_METHODS, DEFAULT_ENCODER, TRAINED

if TYPE_CHECKING:
    import polars as pl


def exit_on(errors: list[str]) -> None:
    for error in errors:
        click.echo(f"Error: {printable(error)}", err=True)
    if errors:
        raise SystemExit(1)


@main.command()
@click.argument("paths", nargs=-1, required=True)
@kind_option
@format_option()
def ingest(paths: tuple[str, ...], kind: str | None, form: str) -> None:
    """Read decisions, treaties and tables from files and folders."""
    report = workspace().ingest(*paths, kind=kind, strict=False)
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
@click.option(
    "--encoder", metavar="NAME|DIR", help=f"An ONNX sentence encoder, or `{TRAINED}`.  [default: {DEFAULT_ENCODER}]"
)
@model_option
@prints_table
def build(**options: Any) -> "pl.DataFrame":
    """Compute the edges that are out of date, then load the graph."""
    return workspace().build(**options)


@main.command()
@click.argument("files", nargs=-1, required=True)
@kind_option
@format_option()
def inspect(files: tuple[str, ...], kind: str | None, form: str) -> None:
    """Show how files are read, without storing them."""
    documents, errors = [], []
    for file in files:
        try:
            documents.append(jurigraph.inspect(file, kind))
        except jurigraph.InputError as error:
            errors.append(str(error))
    if form == "json":
        write_json(documents)
    elif documents:
        show(jurigraph.outline(documents), form)
    exit_on(errors)
