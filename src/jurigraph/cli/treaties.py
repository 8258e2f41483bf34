"""Commands that compare treaties."""

from typing import TYPE_CHECKING, Any

import click

import jurigraph
from jurigraph.cli.group import main, model_option, workspace
from jurigraph.cli.output import FORMATS, console, format_option, printable, prints_table, show, write

if TYPE_CHECKING:
    import polars as pl


@main.command()
@click.argument("a")
@click.argument("b")
@click.option(
    "--chapter", help="Compare only this chapter, by title or number. A BIT beside a trade agreement stays whole."
)
@click.option("--chapter-a", help="The chapter of A.")
@click.option("--chapter-b", help="The chapter of B.")
@click.option("--all", "everything", is_flag=True, help="In the table, show stylistic and identical pairs too.")
@model_option
@format_option(*FORMATS, "html")
def compare(a: str, b: str, everything: bool, model: str | None, form: str, **chapters: str | None) -> None:
    """Show where two treaties differ in law. A and B are files or ids."""
    both, each = chapters["chapter"], (chapters["chapter_a"], chapters["chapter_b"])
    if both and any(each):
        raise click.UsageError("Give --chapter, or --chapter-a and --chapter-b.")
    comparison = workspace().compare(a, b, chapter=both or each, model=model)
    if form == "html":
        write(comparison.to_html())
    elif form == "table":
        show_comparison(comparison, everything)
    else:
        show(comparison.rows, form)


def show_comparison(comparison: "jurigraph.Comparison", everything: bool = False) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    def cell(row: dict[str, Any], side: str) -> Text:
        if row[side] is None:
            return Text("")
        place = " ".join(
            filter(None, (row[f"article_{side}"], row[f"reference_{side}"] and f"¶ {row[f'reference_{side}']}"))
        )
        text = Text.assemble((printable(f"{place}  {(row[f'lead_in_{side}'] or '')[:80]}").strip() + "\n", "dim"))
        for piece, kind in jurigraph.pieces(row[side], row[f"spans_{side}"]):
            text.append(printable(f"[{piece}]" if kind else piece), "bold red" if kind else "")
        return text

    table = Table(box=box.HORIZONTALS, show_lines=True, show_edge=False, pad_edge=False, expand=True)
    table.add_column("verdict", width=12)
    for side, name in (("A", comparison.name_a), ("B", comparison.name_b)):
        table.add_column(printable(f"{side}: {name}"), ratio=1, overflow="fold")
    for row in (comparison.rows if everything else comparison.differences).to_dicts():
        confidence = [f"{row['confidence']:.0%}"] if row["label"] in ("relevant", "stylistic") else []
        table.add_row("\n".join([row["label"], *row["kinds"], *confidence]), cell(row, "a"), cell(row, "b"))
    console().print(table)
    totals = comparison.summary.drop("category").sum().row(0, named=True)
    click.echo("\n" + ", ".join(f"{count} {label}" for label, count in totals.items()))


@main.command()
@click.argument("pairs")
@model_option
@prints_table
def judge(pairs: str, model: str | None) -> "pl.DataFrame":
    """Classify the sentence pairs in columns a and b of a table."""
    return jurigraph.judge(pairs, model)
