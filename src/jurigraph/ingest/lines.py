"""The common form of every document format: lines of text, with what the markup said about them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from jurigraph.ingest.files import clean

# Marks that the markup readers plant in the text. Unicode keeps these code points out of all interchange.
BREAK, HEADING, NUMBERED, CONTENTS, NOTE, STRIKE, END_STRIKE = map(chr, range(0xFDD0, 0xFDD7))
# These four are planted with a BREAK on either side.
TABLE, ROW, CELL, END_TABLE = _TABLE_MARKS = tuple(map(chr, range(0xFDD7, 0xFDDB)))
AFTER_SPACE = "\ufddb"
STRUCK_OUT = "[struck out: "
HIDDEN_TEXT = "hidden text"
_ANY_MARK = re.compile("[\ufdd0-\ufddb]")
_STRIKES = re.compile(f"([{STRIKE}{END_STRIKE}])")
_NOT_A_LETTER = re.compile(r"[\W_]+")
# (a)  12.  iv)  7  –
BARE_LABEL = re.compile(r"[‘“\"'„]?(?:\(?(?:\d{1,3}[a-z]?|[a-zA-Z]|[ivx]{1,5})[.)°]|\d\d?|[-–—•])")
_LONGEST_LABEL = 7
_SPACED = ((" ,", ","), (" )", ")"), ("( ", "("), (" ;", ";"), ("&amp;", "&"), (" . ", ". "))

Table = list[list[range]]
"""For each row, for each of its cells, which lines it holds."""


class Note(NamedTuple):
    """Text that belongs to a place in a line without being part of its sentence."""

    name: str
    """Such as `footnote 2` or `hidden text`."""
    lines: list[Line]


class Line(NamedTuple):
    text: str
    is_heading: bool = False
    is_numbered: bool = False
    """The markup says that a numbered paragraph of a decision starts here."""
    is_contents: bool = False
    notes: tuple[tuple[int, Note], ...] = ()
    """Each with the count of the line's `letters` before its mark, which no change of spacing disturbs."""
    follows_space: bool = False
    """A blank line or a wide gap stands above it, which shows a new paragraph among wrapped lines."""


@dataclass
class Page:
    """A whole file."""

    lines: list[Line]
    facts: dict[str, str] = field(default_factory=dict)
    """What the markup states outright: `celex`, `ecli`, `name`, `date`, `case_number`."""
    is_wrapped: bool = False
    """Lines end at the margin, not where paragraphs do."""
    tables: list[Table] = field(default_factory=list)
    """Those with no table inside them, in order."""


def letters(text: str) -> str:
    """Only the letters and digits of a text."""
    return _NOT_A_LETTER.sub("", text)


def apart(mark: str) -> str:
    """A table's mark, as it is planted."""
    return f"{BREAK}{mark}{BREAK}"


def marked_page(marked: str, notes: Iterable[Note] = ()) -> Page:
    """Split text with planted marks. There is one of the `notes` for each NOTE mark, in order."""
    text = " ".join(clean(marked).split())
    for spaced, tight in _SPACED:
        text = text.replace(spaced, tight)
    page, remaining, strikes = Page([]), iter(notes), 0
    cell_starts: list[list[int]] | None = None
    for piece in text.split(BREAK):
        if piece in ("", " "):
            continue
        if not strikes and not _ANY_MARK.search(piece):
            page.lines.append(Line(piece.strip()))
        elif piece in _TABLE_MARKS:
            cell_starts = _in_table(piece, cell_starts, page)
        else:
            piece, strikes = _with_strikes_shown(piece, strikes)
            _add(page, _marked_line(piece, remaining))
    return page


def joined(lines: Sequence[Line], separator: str = " ") -> Line:
    """Several lines as one, with their notes still in their places."""
    notes, before = [], 0
    if any(line.notes for line in lines):
        for line in lines:
            notes += [(before + offset, note) for offset, note in line.notes]
            before += len(letters(line.text))
    text = separator.join(line.text for line in lines)
    return lines[0]._replace(text=text, notes=tuple(notes)) if lines else Line("")


def plain_lines(texts: Iterable[str]) -> list[Line]:
    return [Line(stripped) for text in texts if (stripped := text.strip())]


def running_text(page: Page) -> Page:
    """As a decision or a draft is read: a label joins the text beside it, notes come last, and contents go."""
    lines: list[Line] = []
    waiting = False
    for line in page.lines:
        if line.is_contents:
            continue
        if waiting and not line.is_numbered:
            lines[-1] = joined([lines[-1], line])
        else:
            lines.append(line)
        waiting = len(line.text) <= _LONGEST_LABEL and (line.is_numbered or bool(BARE_LABEL.fullmatch(line.text)))
    return Page(lines + _lines_of_notes(lines), page.facts, page.is_wrapped)


def _lines_of_notes(lines: Iterable[Line]) -> list[Line]:
    found = []
    for line in lines:
        for _, note in line.notes:
            shown = "[" + HIDDEN_TEXT + ": {}]" if note.name == HIDDEN_TEXT else "{}"
            found += [Line(shown.format(each.text)) for each in note.lines] + _lines_of_notes(note.lines)
    return found


def _marked_line(piece: str, notes: Iterator[Note]) -> Line:
    offsets = accumulate(len(letters(before)) for before in piece.split(NOTE)[:-1])
    text = _ANY_MARK.sub("", piece).replace("  ", " ").strip()
    placed = tuple(zip(offsets, notes, strict=False))
    return Line(text, HEADING in piece, NUMBERED in piece, CONTENTS in piece, placed, AFTER_SPACE in piece)


def _add(page: Page, line: Line) -> None:
    """Notes in a line with no text go to the line before, or failing that make one."""
    if line.text:
        page.lines.append(line)
    elif line.notes and page.lines:
        page.lines[-1] = joined([page.lines[-1], line], "")
    elif line.notes:
        page.lines.append(line._replace(text=f"[{line.notes[0][1].name}]"))


def _in_table(mark: str, cell_starts: list[list[int]] | None, page: Page) -> list[list[int]] | None:
    """Follow the open table: for each row, the lines at which its cells start. An inner table displaces it."""
    if mark == TABLE:
        return []
    if cell_starts is None:
        return None
    if cell_starts:
        cell_starts[-1].append(len(page.lines))  # a cell starts here, or the last one ends
    if mark == ROW:
        cell_starts.append([])
    elif mark == END_TABLE:
        page.tables.append([[range(*edges) for edges in pairwise(row)] for row in cell_starts])
        return None
    return cell_starts


def _with_strikes_shown(piece: str, strikes: int) -> tuple[str, int]:
    """`strikes` counts those that are open: they may nest, and run over several lines."""
    if not strikes and STRIKE not in piece:
        return piece, 0
    stretches = []
    for part in _STRIKES.split(piece):
        if part in (STRIKE, END_STRIKE):
            strikes = max(0, strikes + (1 if part == STRIKE else -1))
        elif part:
            stretches.append((strikes > 0, part))
    shown = []
    for is_struck, group in groupby(stretches, key=lambda stretch: stretch[0]):
        text = "".join(part for _, part in group)
        if is_struck and _ANY_MARK.sub("", text).strip():
            text = text.replace(text.strip(), f"{STRUCK_OUT}{text.strip()}]", 1)
        shown.append(text)
    return "".join(shown), strikes
