"""The text of a Word file, as it would print with all tracked changes accepted. Headers and footers are not read."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from lxml import etree

from jurigraph.errors import InputError
from jurigraph.ingest import lines
from jurigraph.ingest.lines import BREAK, Note, Page, apart, marked_page
from jurigraph.ingest.markup import Element
from jurigraph.ingest.word.numbering import Numbering
from jurigraph.ingest.word.package import Package, W, child, open_package
from jurigraph.ingest.word.styles import Styles

# A drawing comes twice, the second time for older programs.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_RUNS, _TEXTS = (f"{W}r", f"{_MATH}r"), (f"{W}t", f"{_MATH}t")
_BOX = f"{W}txbxContent"
_CHARACTERS = {f"{W}tab": " ", f"{W}ptab": " ", f"{W}br": BREAK, f"{W}cr": BREAK, f"{W}noBreakHyphen": "-"}
_NOTE_MARKS = {f"{W}footnoteReference": "footnote", f"{W}endnoteReference": "endnote"}
_OPENINGS = {f"{W}tbl": lines.TABLE, f"{W}tr": lines.ROW, f"{W}tc": lines.CELL}


def read_docx(path: Path) -> Page:
    """Text boxes follow their paragraph. Footnotes, endnotes and hidden text are notes on their line."""
    package = open_package(path)
    if package.document.find(f".//{W}altChunk") is not None:
        raise InputError("part of its text is another file embedded in it. Open it in Word and save it again.")
    return _Reader(package).page(package.document, with_unmarked_notes=True)


def has_paragraph_mark(paragraph: Element) -> bool:
    """False where a tracked change took the mark away, so that the text runs on into the next paragraph."""
    return child(paragraph, "pPr/rPr/del") is None and child(paragraph, "pPr/rPr/moveFrom") is None


class _Reader:
    def __init__(self, package: Package) -> None:
        self._styles = Styles(package.styles)
        self._numbering = Numbering(package.numbering, self._styles)
        self._counts: Counter[str] = Counter()
        self._unread = {
            (kind, note.get(f"{W}id")): note
            for kind, part in (("footnote", package.footnotes), ("endnote", package.endnotes))
            for note in part.iter(f"{W}{kind}")
            if note.get(f"{W}type", "normal") == "normal"  # not the line that separates them from the text
        }
        for part in (package.document, package.footnotes, package.endnotes):
            etree.strip_elements(part, _FALLBACK)
            self._accept_deletions(part)

    def page(self, element: Element, with_unmarked_notes: bool = False) -> Page:
        notes: list[Note] = []
        marked = self._blocks(element, notes)
        while with_unmarked_notes and self._unread:
            marked += self._note(*next(iter(self._unread)), notes)
        return marked_page(marked, notes)

    def _accept_deletions(self, part: Element) -> None:
        gone = [row for row in part.iter(f"{W}tr") if child(row, "trPr/del") is not None]
        gone += [change for change in part.iter(f"{W}del", f"{W}moveFrom") if len(change)]
        for element in gone:
            for mark in element.iter(*_NOTE_MARKS):
                self._unread.pop((_NOTE_MARKS[mark.tag], mark.get(f"{W}id")), None)
            element.clear()
            element.tag = "deleted"

    def _blocks(self, container: Element, notes: list[Note]) -> str:
        pieces, run_on = [], []
        for element in _outermost(container, f"{W}p", *_OPENINGS):
            if element.tag == f"{W}p":
                run_on.append(element)
            if run_on and (element.tag != f"{W}p" or has_paragraph_mark(element)):
                pieces.append(self._paragraph(run_on, notes))
                run_on = []
            if element.tag in _OPENINGS:
                ending = apart(lines.END_TABLE) if element.tag == f"{W}tbl" else ""
                pieces.append(apart(_OPENINGS[element.tag]) + self._blocks(element, notes) + ending)
        return "".join(pieces) + (self._paragraph(run_on, notes) if run_on else "")

    def _paragraph(self, run_on: list[Element], notes: list[Note]) -> str:
        """What prints as one paragraph. The last mark holds its style and its number."""
        last = run_on[-1]
        runs = [(run, paragraph) for paragraph in run_on for run in _outermost(paragraph, *_RUNS)]
        text = ""
        for is_hidden, group in groupby(runs, key=lambda pair: self._styles.is_hidden(*pair)):
            inner: list[Note] = []
            stretch = "".join(self._run(run, paragraph, inner) for run, paragraph in group)
            if not is_hidden:
                text += stretch
                notes += inner
            elif hidden := marked_page(stretch, inner).lines:
                text += lines.NOTE
                notes.append(Note(lines.HIDDEN_TEXT, hidden))
        properties = child(last, "pPr")
        is_unseen = not has_paragraph_mark(last) or (
            properties is not None and self._styles.is_hidden(properties, last)
        )
        label = "" if is_unseen and not text.strip(lines.NOTE) else self._numbering.next_label(last)
        mark = lines.CONTENTS if self._styles.is_contents(last) else lines.HEADING * self._styles.is_heading(last)
        boxes = "".join(self._blocks(box, notes) for paragraph in run_on for box in _outermost(paragraph, _BOX))
        return f"{mark}{label}{text}{BREAK}{boxes}"

    def _run(self, run: Element, paragraph: Element, notes: list[Note]) -> str:
        text = ""
        for node in _outermost(run, *_TEXTS, *_CHARACTERS, *_NOTE_MARKS, f"{W}sym"):
            if node.tag in _NOTE_MARKS:
                text += self._note(_NOTE_MARKS[node.tag], node.get(f"{W}id"), notes)
            elif node.tag == f"{W}sym":  # a glyph of a symbol font, which has no letter of its own
                text += f"[symbol {node.get(f'{W}char', '')}]"
            else:
                text += _CHARACTERS.get(node.tag) or node.text or ""
        return f"{lines.STRIKE}{text}{lines.END_STRIKE}" if self._styles.is_struck(run, paragraph) else text

    def _note(self, kind: str, note_id: str | None, notes: list[Note]) -> str:
        if (note := self._unread.pop((kind, note_id), None)) is None:
            return ""
        self._counts[kind] += 1
        etree.strip_elements(note, *_NOTE_MARKS)  # Word allows no note in a note
        notes.append(Note(f"{kind} {self._counts[kind]}", self.page(note).lines))
        return lines.NOTE


def _outermost(element: Element, *tags: str) -> Iterator[Element]:
    """The nearest descendants with these tags, through links, insertions and content controls but not text boxes."""
    for inner in element:
        if inner.tag in tags:
            yield inner
        elif inner.tag != _BOX:
            yield from _outermost(inner, *tags)
