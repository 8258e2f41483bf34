"""The `jurigraph` command itself, and the options that its subcommands share."""

import logging
from typing import Any

import click

import jurigraph
from jurigraph.cli.output import printable
from jurigraph.options import DEFAULT_WORKSPACE

neo4j_option = click.option(
    "--neo4j", metavar="URI", help="Use this Neo4j server, not the embedded engine.  [default: NEO4J_URI]"
)
model_option = click.option("--model", metavar="DIR", help="A folder that `train` wrote, or `default`.")
kind_option = click.option(
    "--kind", type=click.Choice(["decision", "treaty"]), help="What the documents are.  [default: by their content]"
)
count_option = click.option("-k", type=click.IntRange(min=1), default=20, show_default=True, help="Number of results.")


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except jurigraph.JurigraphError as error:
            raise click.ClickException(printable(str(error))) from error


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(printable(record.getMessage()), err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.option(
    "-w",
    "--workspace",
    "folder",
    metavar="DIR",
    envvar="JURIGRAPH_WORKSPACE",
    help=f"The workspace folder.  [default: JURIGRAPH_WORKSPACE, or ./{DEFAULT_WORKSPACE}]",
)
@click.version_option(package_name="jurigraph")
@click.pass_context
def main(context: click.Context, folder: str | None) -> None:
    """Case law and treaties in one graph."""
    context.obj = folder
    log = logging.getLogger("jurigraph")
    log.handlers = [_ToStderr()]
    log.setLevel(logging.INFO)


def workspace(neo4j: str | None = None) -> jurigraph.Workspace:
    return jurigraph.Workspace(click.get_current_context().obj, neo4j)
