"""Commands that answer questions."""

import json
from typing import TYPE_CHECKING

import click

import jurigraph
from jurigraph.cli.group import count_option, main, neo4j_option, workspace
from jurigraph.cli.output import format_option, prints_table, show, write
from jurigraph.options import QUERY_TIMEOUT

if TYPE_CHECKING:
    import polars as pl


@main.command()
@click.argument("query", required=False, metavar="[NAME|FILE|CYPHER]")
@click.option("-p", "--param", "pairs", multiple=True, metavar="KEY=VALUE", help="A parameter; may be repeated.")
@click.option("--timeout", type=float, default=QUERY_TIMEOUT, show_default=True, help="Time limit in seconds.")
@click.option("--cypher", "only_text", is_flag=True, help="Print the query for Neo4j Browser; do not run it.")
@neo4j_option
@format_option()
def query(
    query: str | None, pairs: tuple[str, ...], timeout: float, only_text: bool, neo4j: str | None, form: str
) -> None:
    """Run a named or an ad hoc query, read-only. Alone, list the named ones."""
    if query is None:
        show(jurigraph.named_queries(), form)
    elif only_text:
        write(workspace().cypher(query, _parameters(pairs)))
    else:
        show(workspace(neo4j).query(query, _parameters(pairs), timeout=timeout), form)


def _parameters(pairs: tuple[str, ...]) -> dict[str, object]:
    parameters: dict[str, object] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals or name in parameters:
            raise click.BadParameter(
                f"{pair!r}: write KEY=VALUE once for each key, with commas between several values."
            )
        try:
            parameters[name] = json.loads(value)
        except ValueError:
            parameters[name] = value
    return parameters


@main.command()
@click.argument("document", metavar="ID|FILE")
@click.option("--method", help="A method that was built.  [default: tfidf]")
@count_option
@prints_table
def similar(document: str, method: str | None, k: int) -> "pl.DataFrame":
    """Find the nearest decisions or treaties, with the passages they share."""
    return workspace().similar(document, method, k)
