"""The tables of a treaty, with each row as one line."""

import re
from collections.abc import Sequence

from jurigraph.ingest.lines import BARE_LABEL, Line, Page, joined

CELL_EDGE = " | "
_ARTICLE = re.compile(r"article\s+(?:\d|[IVX]+\b)", re.I)
_ENUMERATED = re.compile(r"\d{1,3}(?:\.\d{1,3})+\.?")

Row = list[list[Line]]


def is_row(text: str) -> bool:
    """Whether a line has cells. Plain text draws its tables in the same way."""
    return "|" in text and CELL_EDGE in f" {text} "


def with_rows_joined(page: Page) -> list[Line]:
    """A table that only lays text out is read as that text, cell after cell."""
    in_cells = {index for table in page.tables for row in table for cell in row for index in cell}
    has_articles = any(_ARTICLE.match(line.text) for index, line in enumerate(page.lines) if index not in in_cells)
    lines, done = [], 0
    for table in page.tables:
        table = [row for row in table if any(row)]
        rows = [[page.lines[cell.start : cell.stop] for cell in row] for row in table]
        holds_the_articles = not has_articles and any(_ARTICLE.match(line.text) for row in rows for line in row[0])
        is_layout = holds_the_articles or all(map(_is_layout, rows))
        for places, row in zip(table, rows, strict=True):
            lines += page.lines[done : places[0].start]
            lines += _as_text(row) if is_layout else [_as_row(row)]
            done = places[-1].stop
    return lines + page.lines[done:]


def _is_label(cell: Sequence[Line]) -> bool:
    return len(cell) == 1 and bool(BARE_LABEL.fullmatch(cell[0].text) or _ENUMERATED.fullmatch(cell[0].text))


def _is_layout(row: Row) -> bool:
    """One cell of words, with nothing before it but indentation and its number."""
    *before, last = filter(None, row)
    return all(map(_is_label, before)) and any(letter.isalpha() for line in last for letter in line.text)


def _as_text(row: Row) -> list[Line]:
    lines = [line for cell in row for line in cell]
    labels = next((index for index, line in enumerate(lines) if not _is_label([line])), len(lines))
    return [joined(lines[: labels + 1]), *lines[labels + 1 :]]


def _as_row(row: Row) -> Line:
    whole = joined([joined(cell) for cell in row], CELL_EDGE)
    return whole._replace(text=" ".join(whole.text.split()), is_heading=False)
