"""The guided tour."""

import shlex

import click

import jurigraph
from jurigraph.cli.ask import show_results
from jurigraph.cli.comparison import show_comparison
from jurigraph.cli.group import main
from jurigraph.cli.output import show
from jurigraph.options import DEMO_WORKSPACE

_CASE = "fictional-2019-2"
_TREATIES = ("fictional-aldermark-brevia-1996", "fictional-aldermark-corvania-2004")


@main.command()
@click.pass_obj
def demo(folder: str | None) -> None:
    """Build a small fictional corpus, offline, and show what it found."""
    workspace = jurigraph.demo(folder)
    command = f"jurigraph -w {shlex.quote(folder or DEMO_WORKSPACE)}"

    def announce(title: str, arguments: str) -> None:
        click.secho(f"\n{title}", bold=True)
        click.secho(f"$ {command} {arguments}\n", dim=True)

    click.echo("Every court, country, party and text in this demo is fictional.")
    announce("How many citation links does each method find in its top 3?", "query overlap -p top=3")
    show(workspace.query("overlap", top=3))
    announce("Which decisions matter most?", "query landmarks -p limit=3")
    show(workspace.query("landmarks", limit=3))
    announce("What is near one decision, and why?", f"similar {_CASE} -k 2")
    show_results(workspace.similar(_CASE, k=2))
    announce("Which precedents should it cite?", f"recommend {_CASE} -k 3")
    show_results(workspace.recommend(_CASE, k=3))
    announce("Where do two treaties differ in law, and not just in wording?", f"compare {' '.join(_TREATIES)}")
    show_comparison(workspace.compare(*_TREATIES))
