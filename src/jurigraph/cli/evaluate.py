"""Commands that measure."""

from typing import TYPE_CHECKING, Any

import click

import jurigraph
from jurigraph.cli.group import main, model_option, neo4j_option, workspace
from jurigraph.cli.output import format_option, prints_table, show

if TYPE_CHECKING:
    import polars as pl


@main.group()
def evaluate() -> None:
    """Measure the methods."""


@evaluate.command()
@click.option("--sample", metavar="FILE", help="A table of the cases to study.  [default: a sample of each subject]")
@click.option("--subject", "subjects", multiple=True, help="Sample from this subject; may be repeated.")
@click.option("--direction", type=click.Choice(["either", "out"]), default="either", show_default=True)
@click.option("--by-subject", is_flag=True, help="Add rows for each subject.")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@neo4j_option
@prints_table
def overlap(neo4j: str | None, **options: Any) -> pl.DataFrame:
    """Run the study of Moodley et al.: citation links found in the top 20."""
    return workspace(neo4j).evaluate_overlap(**options)


@evaluate.command()
@click.option(
    "--since", metavar="DATE", default="2016-01-01", show_default=True, help="Queries are decisions from this day on."
)
@click.option("--method", "methods", multiple=True, help="Only this method; may be repeated.")
@click.option(
    "--sample", metavar="FILE", help="Use the paper's protocol on these cases: whole corpus, either direction."
)
@click.option("--queries", type=click.IntRange(min=1), help="At most this many queries, evenly spread.")
@click.option("--ablate", is_flag=True, help="Add a row for each group of the ranker's features.")
@click.option("--trec", metavar="DIR", help="Write TREC runs and qrels here.")
@format_option()
def precedents(form: str, **options: Any) -> None:
    """Measure how well each method finds what later decisions cite."""
    table = workspace().evaluate_precedents(**options)
    if form == "table":
        table = table.drop(name for name in table.columns if name.endswith(("_low", "_high")) and name[:6] != "recall")
    show(table, form)


@evaluate.command()
@click.argument("edit")
@prints_table
def judge(edit: str) -> pl.DataFrame:
    """Measure the default judge on unseen edits and pairs. EDIT is the folder of its XML files."""
    return jurigraph.evaluate_judge(edit)


@evaluate.command()
@click.argument("edit")
@click.argument("workbook")
@model_option
@prints_table
def categories(edit: str, workbook: str, model: str | None) -> pl.DataFrame:
    """Measure the structure categories on the test treaties, from text alone."""
    return jurigraph.evaluate_categories(edit, workbook, model)
