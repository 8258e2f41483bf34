"""Commands that answer questions."""

import json
import os
import signal
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import click

import jurigraph
from jurigraph.cli.group import count_option, main, neo4j_option, workspace
from jurigraph.cli.output import format_option, printable, show, write
from jurigraph.options import QUERY_TIMEOUT

if TYPE_CHECKING:
    import polars as pl


@main.command()
@click.argument("query", required=False, metavar="[NAME|FILE|CYPHER]")
@click.option("-p", "--param", "pairs", multiple=True, metavar="KEY=VALUE", help="A parameter; may be repeated.")
@click.option("--timeout", type=float, help=f"In seconds.  [default: {QUERY_TIMEOUT:g}, or more in a large corpus]")
@click.option("--cypher", "only_text", is_flag=True, help="Print the query for Neo4j Browser; do not run it.")
@neo4j_option
@format_option()
def query(
    query: str | None, pairs: tuple[str, ...], timeout: float | None, only_text: bool, neo4j: str | None, form: str
) -> None:
    """Run a named or an ad hoc query, read-only. Alone, list the named ones."""
    if query is None:
        show(jurigraph.named_queries().drop("cypher"), form)
    elif only_text:
        write(workspace().cypher(query, _parameters(pairs)))
    else:
        opened = workspace(neo4j)  # first, since importing Polars sets a handler of its own
        # Python would hold Ctrl-C back until the engine returns, and a query has nothing to save.
        usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
        click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGINT, usual))
        show(opened.query(query, _parameters(pairs), timeout=timeout), form)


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
            is_table = name == "cases" and Path(value).suffix and Path(value[:250]).is_file()
            parameters[name] = Path(value) if is_table else value
    return parameters


@main.command()
@click.argument("document", metavar="ID|FILE")
@click.option("--method", help="A method that was built.  [default: tfidf]")
@count_option
@format_option()
def similar(document: str, method: str | None, k: int, form: str) -> None:
    """Find the nearest decisions or treaties, with the passages they share."""
    show_results(workspace().similar(document, method, k), form)


@main.command()
@click.argument("documents", nargs=-1, required=True, metavar="ID|FILE...")
@click.option("--before", metavar="DATE", help="Only decisions before this day.  [default: the decision's own date]")
@count_option
@format_option()
def recommend(documents: tuple[str, ...], before: str | None, k: int, form: str) -> None:
    """Find the earlier decisions that a text should cite, and say why."""
    show_results(workspace().recommend(*documents, before=before, k=k), form)


def show_results(found: pl.DataFrame, form: str = "table") -> None:
    """In a terminal each result is a short block, since its reasons do not fit a row."""
    if form != "table":
        show(found, form)
        return
    for row in found.to_dicts():
        if row["rank"] == 1 and "query" in row:
            click.secho(printable(f"{row['query']}, ranked by {row['basis']}"), underline=True)
        mark = "" if "already_cited" not in row else "  already cited" if row["already_cited"] else "  NOT CITED"
        about = ", ".join(str(part) for part in (row["name"], row["date"]) if part)
        click.echo(
            click.style(printable(f"{row['rank']:>3}  {row['id']}  {row['score']:.3f}{mark}"), bold=True)
            + printable(f"  {about}")
        )
        reasons = [f"Cited by the similar {', '.join(row['cited_by_similar'])}"] if row.get("cited_by_similar") else []
        for reason in [*reasons, *(f"“{passage}”" for passage in row["passages"][:2])]:
            click.echo(textwrap.fill(printable(reason), 110, initial_indent=" " * 5, subsequent_indent=" " * 6))
    if found.is_empty():
        click.echo("Nothing in the workspace resembles it.", err=True)


@main.command()
@click.argument("reference", metavar="ID")
@format_option()
def case(reference: str, form: str) -> None:
    """Show one case, with what it cites and what cites it. Needs no build."""
    found = workspace().case(reference)
    if form == "table":
        facts = (found.id, *(found.details[name] for name in ("name", "ecli", "date")), "; ".join(found.subjects))
        click.echo(printable("\n".join(str(fact) for fact in facts if fact)) + "\n")
    show(found.links, form)


@main.command()
@click.argument("text")
@count_option
@format_option()
def search(text: str, k: int, form: str) -> None:
    """Find cases and treaties by number, ECLI, name or words in the text."""
    show(workspace().search(text, k), form)


@main.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8050, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="Any address but loopback needs a token.")
@click.option("--token", envvar="JURIGRAPH_TOKEN", help="[default: JURIGRAPH_TOKEN, or a random one where needed]")
@neo4j_option
def serve(port: int, host: str, token: str | None, neo4j: str | None) -> None:
    """Open the web dashboard."""
    from jurigraph.dashboard.server import serve

    serve(workspace(neo4j), host, port, token)
    # A query still running in native code would abort an orderly exit, and the dashboard has nothing to save.
    os._exit(0)
