"""The footnotes of a PDF, where the type shows them: a raised number in the text, and again at the foot of the page."""

import re
from collections.abc import Sequence

from jurigraph.ingest.files import clean
from jurigraph.ingest.lines import Line, Note, joined
from jurigraph.ingest.paging import SMALLER, PrintedLine, body_height, footnote_marks
from jurigraph.ingest.spacing import after_space

_LABEL = re.compile(r"(\d{1,3})[.)]?\s*")


def with_footnotes_at_their_marks(pages: Sequence[Sequence[PrintedLine]]) -> list[Line]:
    """The lines of the body. A footnote that cannot be told for certain stays among them."""
    small = SMALLER * body_height(pages)
    lines: list[Line] = []
    unfinished: Note | None = None
    for page in pages:
        start = _start_of_notes(page, small)
        notes = _notes(page[start:], footnote_marks(page[:start]), small)
        end = start
        while unfinished and end and page[end - 1].height < small:
            end -= 1
        if (
            unfinished and end and not footnote_marks(page[end:start])
        ):  # a note that runs over comes first at the foot of the next page
            unfinished.lines.extend(Line(clean(line.text)) for line in page[end:start])
            start = end
        last = next(reversed(notes.values()), None)
        unfinished = last if last and last.lines and last.lines[-1].text[-1] not in ".”)" else None
        for printed, is_apart in zip(page[:start], after_space([-each.baseline for each in page]), strict=False):
            if (line := _anchored(printed, notes)).text or line.notes:
                lines.append(line._replace(follows_space=is_apart))
    return lines


def _label(line: PrintedLine, marks: set[str], small: float) -> re.Match[str] | None:
    label = _LABEL.match(line.text)
    if not label or label[1] not in marks:
        return None
    is_raised = (0, label.end(1)) in line.raised
    return label if is_raised or (line.height < small and label[0].endswith(" ")) else None


def _start_of_notes(page: Sequence[PrintedLine], small: float) -> int:
    """The first line that opens with a mark from above it, and has all the rest below it in no larger type."""
    marks: set[str] = set()
    for index, line in enumerate(page):
        if _label(line, marks, small) and all(
            below.baseline < line.baseline and SMALLER * below.height < line.height for below in page[index + 1 :]
        ):
            return index
        marks |= footnote_marks([line])
    return len(page)


def _notes(foot: Sequence[PrintedLine], marks: set[str], small: float) -> dict[str, Note]:
    notes: dict[str, Note] = {}
    for line in foot:
        text = line.text
        if label := _label(line, marks, small):
            marks = marks - {label[1]}
            notes[label[1]] = Note(f"footnote {label[1]}", [])
            text = text[label.end() :]
        if text := clean(text).strip():
            next(reversed(notes.values())).lines.append(Line(text))
    return notes


def _anchored(line: PrintedLine, notes: dict[str, Note]) -> Line:
    """Put each note in place of its first mark, and take it out of `notes`."""
    pieces, done = [], 0
    for start, end in line.raised:
        if start and (note := notes.pop(line.text[start:end], None)):
            pieces += [Line(clean(line.text[done:start])), Line("", notes=((0, note),))]
            done = end
    whole = joined([*pieces, Line(clean(line.text[done:]))], "")
    return whole._replace(text=whole.text.strip())
