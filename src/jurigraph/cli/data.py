"""Commands that put data into a workspace or take it out."""

from typing import TYPE_CHECKING, Any

import click

import jurigraph
from jurigraph.cli.group import kind_option, main, model_option, neo4j_option, workspace
from jurigraph.cli.output import format_option, printable, prints_table, show, write_json
from jurigraph.options import ALL_METHODS, DEFAULT_ENCODER, DEFAULT_MEMORY, EXPORT_FORMATS, TRAINED

if TYPE_CHECKING:
    import polars as pl

memory_option = click.option(
    "--memory", metavar="SIZE", default=f"{DEFAULT_MEMORY}GB", show_default=True, help="The memory to stay under."
)


def exit_on(errors: list[str]) -> None:
    for error in errors:
        click.echo(f"Error: {printable(error)}", err=True)
    if errors:
        raise SystemExit(1)


@main.command()
@click.argument("paths", nargs=-1, required=True)
@kind_option
@memory_option
@format_option()
def ingest(paths: tuple[str, ...], kind: str | None, memory: str, form: str) -> None:
    """Read decisions, treaties and tables from files and folders."""
    report = workspace().ingest(*paths, kind=kind, strict=False, memory=memory)
    show(report.summary, form)
    exit_on(report.errors)


@main.command()
@click.argument("names", nargs=-1, required=True, metavar="ID|TABLE...")
@prints_table
def remove(names: tuple[str, ...]) -> pl.DataFrame:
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
@click.option("--case", "cases", multiple=True, metavar="ID", help="For wmd: this case; may be repeated.")
@click.option("--sample", metavar="FILE", help="For wmd: the cases in this table.")
@click.option("--subject", help="For wmd: the cases of this subject.")
@click.option("--full", is_flag=True, help="Learn anew what a slight change would carry over.")
@memory_option
@click.option("--scheduler", metavar="ADDRESS", help="Compute on this Dask cluster, whose workers see the workspace.")
@prints_table
def build(**options: Any) -> pl.DataFrame:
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


@main.command()
@click.argument("source", type=click.Choice(["cellar", "cjeu-2019", "edit"]))
@click.argument("celex", nargs=-1)
@click.option("--subject", help="For cellar: a subject as EUR-Lex names it.")
@click.option("--since", metavar="DATE", help="For cellar: the first day.")
@click.option("--until", metavar="DATE", help="For cellar: the last day.")
@click.option("--url", metavar="URL", help="Another address for the service, such as a mirror's.")
@click.option("--pause", type=click.FloatRange(min=0), default=0.5, show_default=True, help="Seconds between requests.")
@format_option()
def fetch(source: str, celex: tuple[str, ...], form: str, **options: Any) -> None:
    """Download decisions from CELLAR, or the data of the two papers."""
    statuses = workspace().fetch(source, *celex, **options)
    show(statuses, form)
    exit_on(
        [f"{row['id']}: {row['detail']}" for row in statuses.to_dicts() if row.get("status") in ("failed", "not found")]
    )


@main.command()
@click.argument("path")
@click.option(
    "--format", type=click.Choice(EXPORT_FORMATS, case_sensitive=False), help="[default: by the suffix, or csv]"
)
@click.option("--label", "labels", multiple=True, help="Only nodes with this label; may be repeated.")
@click.option("--relationship", "relationships", multiple=True, help="Only this type; may be repeated.")
@click.option("--method", "methods", multiple=True, help="Of SIMILAR_TO, only this method; may be repeated.")
@click.option("--id", "ids", multiple=True, help="Only this case or treaty; may be repeated.")
@click.option("--subject", help="Only the cases of this subject.")
@click.option("--overwrite", is_flag=True, help="Write over what is there.")
def export(**options: Any) -> None:
    """Write the graph, or a slice of it, for Gephi, spreadsheets, Parquet readers or neo4j-admin."""
    for path in workspace().export(**options):
        click.echo(path)
