"""Data on stdout, in the format asked for."""

import json
import re
import sys
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

import jurigraph

if TYPE_CHECKING:
    import polars as pl

FORMATS = ("table", "csv", "json")
PIPED_WIDTH = 200
_MOST_ROWS_SHOWN = 1000
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def format_option(*formats: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    choices = click.Choice(formats or FORMATS, case_sensitive=False)
    return click.option("--format", "form", type=choices, default="table", show_default=True, help="Output format.")


def prints_table(command: Callable[..., pl.DataFrame]) -> Callable[..., None]:
    """Give a command that returns a frame the --format option."""

    @format_option()
    @wraps(command)
    def printing(*arguments: Any, form: str, **options: Any) -> None:
        show(command(*arguments, **options), form)

    return printing


def show(frame: pl.DataFrame, form: str = "table") -> None:
    if form == "csv":
        write(jurigraph.safe_csv(frame))
    elif form == "json":
        write_json(frame.to_dicts())
    else:
        _show_table(frame)


def write(text: str) -> None:
    """As UTF-8, whatever the console's code page."""
    click.echo(text.encode(), nl=not text.endswith("\n"))


def write_json(value: object) -> None:
    write(json.dumps(value, ensure_ascii=False, indent=1, default=str))


def printable(text: str) -> str:
    """Documents must not send escape codes to the terminal."""
    return _CONTROL.sub(" ", text)


def console() -> Any:
    from rich.console import Console

    return Console(width=None if sys.stdout.isatty() else PIPED_WIDTH, markup=False, highlight=False, emoji=False)


def _show_table(frame: pl.DataFrame) -> None:
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    rows = [[_cell(value) for value in row] for row in frame.head(_MOST_ROWS_SHOWN).rows()]
    for position, (name, dtype) in enumerate(frame.schema.items()):
        # Ids and figures stay whole; prose wraps.
        is_short = all(len(row[position]) <= 16 for row in rows)
        table.add_column(name, justify="right" if dtype.is_numeric() else "left", no_wrap=is_short, overflow="fold")
    for row in rows:
        table.add_row(*row)
    console().print(table)
    if frame.height > _MOST_ROWS_SHOWN:
        click.echo(f"The first {_MOST_ROWS_SHOWN} of {frame.height} rows. Use --format csv for all.", err=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) >= 0.01 or not value else f"{value:.2g}"
    if isinstance(value, list):
        cells = [_cell(item) for item in value]
        return ("\n" if any(len(cell) > 30 for cell in cells) else ", ").join(cells)
    return "" if value is None else printable(str(value))
