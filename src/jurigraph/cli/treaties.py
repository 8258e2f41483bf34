"""Commands that compare treaties."""

import click

import jurigraph
from jurigraph.cli.comparison import show_comparison
from jurigraph.cli.group import main, model_option, workspace
from jurigraph.cli.output import FORMATS, format_option, printable, show, write


@main.command()
@click.argument("a")
@click.argument("b")
@click.option(
    "--chapter", help="Compare only this chapter, by title or number. A BIT beside a trade agreement stays whole."
)
@click.option("--chapter-a", help="The chapter of A.")
@click.option("--chapter-b", help="The chapter of B.")
@click.option("--all", "everything", is_flag=True, help="In the table, also show the rows that are folded.")
@click.option("-o", "--output", metavar="FILE", help="Also write a redline (.docx) or a report (.html).")
@model_option
@format_option(*FORMATS, "html")
def compare(
    a: str, b: str, everything: bool, output: str | None, model: str | None, form: str, **chapters: str | None
) -> None:
    """Show where two treaties differ in law. A and B are files or ids."""
    both, each = chapters["chapter"], (chapters["chapter_a"], chapters["chapter_b"])
    if both and any(each):
        raise click.UsageError("Give --chapter, or --chapter-a and --chapter-b.")
    comparison = workspace().compare(a, b, chapter=both or each, model=model, output=output)
    if form == "html":
        write(comparison.to_html())
    elif form == "table":
        show_comparison(comparison, everything)
    else:
        show(comparison.rows, form)
    if output:
        click.echo(printable(f"Wrote {output}."), err=True)


@main.command()
@click.argument("pairs")
@model_option
@format_option()
def judge(pairs: str, model: str | None, form: str) -> None:
    """Classify the sentence pairs in columns a and b of a table."""
    import polars as pl

    verdicts = jurigraph.judge(pairs, model)
    if form == "table":
        # The edits name the kinds, and say which are only a guess.
        lines = ["\n".join(jurigraph.describe_edits(edits)) for edits in verdicts["edits"].to_list()]
        verdicts = verdicts.drop("kinds").with_columns(edits=pl.Series(lines, dtype=pl.String))
    show(verdicts, form)
