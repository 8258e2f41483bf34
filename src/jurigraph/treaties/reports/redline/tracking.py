"""Writing two drafts' stories as one, with tracked changes."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import groupby

from jurigraph.ingest.markup import Element
from jurigraph.ingest.word.package import W, child
from jurigraph.ingest.word.styles import Styles
from jurigraph.treaties.reports.redline.elements import (
    NOTE_MARKS,
    TEXT_BOX,
    canonical,
    element,
    outermost,
    run,
    text_element,
)
from jurigraph.treaties.reports.redline.formatting import tracked_properties
from jurigraph.treaties.reports.redline.pieces import BOOKMARKS, Piece
from jurigraph.treaties.reports.redline.sources import Source
from jurigraph.treaties.reports.redline.steps import Counterparts, Step, paired_rows, section_of, story_steps

_WHEN_DELETED = {f"{W}t": f"{W}delText", f"{W}instrText": f"{W}delInstrText"}


class Tracker:
    """Merges the stories of two drafts. It takes their XML apart as it goes."""

    def __init__(self, old: Source, new: Source, styles: Styles) -> None:
        self._old, self._new, self._styles = old, new, styles
        self.notes: dict[Element, Element] = {}
        """The merged note for each note's mark that was written."""
        self.sections: dict[Element, Counterparts] = {}
        """For each section that was written, the drafts' sections that it stands for."""

    def story(self, old: Element | None, new: Element | None) -> list[Element]:
        """The paragraphs and tables of two containers, such as two bodies or two cells. Either may be absent."""
        blocks = []
        line: list[Step] = []
        for step in story_steps(_children(old, "p", "tbl"), _children(new, "p", "tbl"), self._styles):
            if isinstance(step, Counterparts):
                blocks.append(self._table(*step))
            else:
                line.append(step)
                if _piece(step).is_mark:
                    blocks.append(self._paragraph(line))
                    line = []
        return blocks

    def section(self, old: Element | None, new: Element | None) -> Element:
        """The page setup of a section, as yet without headers and footers."""
        merged = tracked_properties("sectPr", _either(old, new), _either(new, old))
        self.sections[merged] = Counterparts(old, new)
        return merged

    def _paragraph(self, line: Sequence[Step]) -> Element:
        paragraph = element("p")
        if len(properties := self._paragraph_properties(line)):
            paragraph.append(properties)
        for link, steps in groupby(line[:-1], lambda step: _piece(step).link):
            content = [node for step in steps for node in self._content(step)]
            if link is not None and content:
                content = [element("hyperlink", *content)]
                content[0].attrib.update(dict(link.items()))
            paragraph.extend(content)
        return paragraph

    def _paragraph_properties(self, line: Sequence[Step]) -> Element:
        """Each part of a split or merged paragraph gets the whole's properties, whichever part's a program keeps."""
        old = next((step.old.paragraph for step in reversed(line) if step.old), None)
        new = next((step.new.paragraph for step in reversed(line) if step.new), None)
        mark = line[-1]
        of_mark = element("rPr", *_changes(*mark), *map(copy, _children(child(_piece(mark).paragraph, "pPr/rPr"))))
        beside = [of_mark] if len(of_mark) else []
        if section_of(_piece(mark)) is not None:
            beside.append(self.section(section_of(mark.old), section_of(mark.new)))
        return tracked_properties("pPr", child(_either(old, new), "pPr"), child(_either(new, old), "pPr"), beside)

    def _content(self, step: Step) -> Iterator[Element]:
        piece = _piece(step)
        if not piece.text:
            # A field that spans paragraphs, such as a table of contents, stays as the first draft has it.
            yield from piece.nodes if step.old or piece.nodes[0].tag in BOOKMARKS else ()
            return
        if piece.nodes:
            self._merge_inner_stories(step)
        nodes = piece.nodes or [self._run(step)]
        for node in nodes:
            if step.old and step.new:
                yield node
                continue
            if step.old:
                for text in outermost(node, *_WHEN_DELETED):
                    text.tag = _WHEN_DELETED[text.tag]
            yield element("del" if step.old else "ins", node)

    def _run(self, step: Step) -> Element:
        piece = _piece(step)
        old, new = piece.properties, (step.new or piece).properties
        properties = old if old is new else tracked_properties("rPr", old, new)
        return run(properties, text_element(piece.text))

    def _merge_inner_stories(self, step: Step) -> None:
        """Objects that are paired have as many text boxes and notes as each other."""
        old, new = (
            [inner for node in piece.nodes for inner in outermost(node, TEXT_BOX, *NOTE_MARKS)] if piece else []
            for piece in step
        )
        for position, inner in enumerate(old or new):
            in_old, in_new = old[position] if old else None, new[position] if new else None
            if inner.tag == TEXT_BOX:
                inner[:] = self.story(in_old, in_new)
            else:
                blocks = self.story(self._old.note(in_old), self._new.note(in_new))
                self.notes[inner] = element(NOTE_MARKS[inner.tag], *blocks or [element("p")])

    def _table(self, old: Element | None, new: Element | None) -> Element:
        rows = [self._row(*pair) for pair in paired_rows(_children(old, "tr"), _children(new, "tr"))]
        grid = element("tblGrid", *_children(child(_either(old, new), "tblGrid")))
        return element("tbl", element("tblPr", *_children(child(_either(old, new), "tblPr"))), grid, *rows)

    def _row(self, old: Element | None, new: Element | None) -> Element:
        model = _either(old, new)
        properties = element("trPr", *_children(child(model, "trPr")), *_changes(old, new))
        row = element("tr", *_children(model, "tblPrEx"), *[properties] * bool(len(properties)))
        old_cells, new_cells = _children(old, "tc"), _children(new, "tc")
        for position, cell in enumerate(old_cells or new_cells):
            in_old, in_new = old_cells[position] if old_cells else None, new_cells[position] if new_cells else None
            row.append(element("tc", *_cell_properties(cell, _either(in_new, in_old)), *self.story(in_old, in_new)))
        return row


def _cell_properties(old: Element, new: Element | None) -> list[Element]:
    """A cell keeps its width and shading. Its merger with the cell above decides which rows its text is for."""
    if canonical(_children(child(old, "tcPr"), "vMerge")) == canonical(_children(child(new, "tcPr"), "vMerge")):
        return _children(old, "tcPr")
    return [tracked_properties("tcPr", child(old, "tcPr"), child(new, "tcPr"))]


def _piece(step: Step) -> Piece:
    piece = step.old or step.new
    assert piece
    return piece


def _either(first: Element | None, second: Element | None) -> Element | None:
    return second if first is None else first


def _children(parent: Element | None, *names: str) -> list[Element]:
    return [] if parent is None else list(parent.iterchildren(*(W + name for name in names)))


def _changes(old: object, new: object) -> list[Element]:
    """What marks a paragraph's mark or a row as deleted or inserted."""
    return [element(name) for name, other in (("ins", old), ("del", new)) if other is None]
