"""A Word file for a draft that has no formatting to keep, only headings, footnotes and tables."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from jurigraph.ingest.lines import NOTE, Line
from jurigraph.ingest.markup import Element
from jurigraph.ingest.treaties.records import Treaty
from jurigraph.ingest.treaties.rows import is_row
from jurigraph.treaties.reports.redline.archive import LINK, Part, word_part
from jurigraph.treaties.reports.redline.elements import element, raised, run, text_element

# A line that only looks like a heading is bold. As a real heading it would be read differently.
_HEADING_STYLE, _BOLD_STYLE, _NOTE_STYLE = "Heading1", "Bold", "FootnoteText"
_HEADING = re.compile(r"(?i:article|chapter|section|part|annex|protocol)\b.{0,100}(?<![.,;:])")
_LETTER = re.compile(r"[^\W_][^\w\s]*")  # with the punctuation after it, which a note's mark follows
_CELL_EDGE = re.compile(r"(?:^| )\|(?= |$)")
_FONT, _HALF_POINTS, _NOTE_HALF_POINTS = "Times New Roman", "22", "18"
# Word measures in twentieths of a point.
_SPACE_AFTER, _SPACE_BEFORE_HEADING, _A4, _MARGIN = "120", "200", {"w": "11906", "h": "16838"}, "1440"
_HEADER_MARGIN, _TEXT_WIDTH = "720", int(_A4["w"]) - 2 * int(_MARGIN)
_SIDES = ("top", "left", "bottom", "right")
_CURRENT_WORD = {"name": "compatibilityMode", "uri": "http://schemas.microsoft.com/office/word", "val": "15"}


def plain_archive(lines: Sequence[Line], treaty: Treaty, treaties: Sequence[Treaty]) -> Part:
    """A paragraph or a table's row for each line. Both treaties say what is bold, so that it is the same in both."""
    titles = {article.title for each in treaties for article in each.articles} | {each.name for each in treaties}
    body, notes = element("body"), element("footnotes")
    for are_rows, group in groupby(lines, lambda line: is_row(line.text)):
        if are_rows:
            body.extend([_table(list(group), notes), element("p")])
            continue
        for line in group:
            is_bold = line.text in titles or _HEADING.fullmatch(line.text)
            style = _HEADING_STYLE if line.is_heading else _BOLD_STYLE if is_bold else None
            body.append(_paragraph(_with_marks(line), style, _marks(line, notes)))
    margins = element("pgMar", **dict.fromkeys(_SIDES, _MARGIN), header=_HEADER_MARGIN, footer="0", gutter="0")
    header = element("headerReference", type="default")
    header.set(LINK, "rId-header")
    body.append(element("sectPr", header, element("pgSz", **_A4), margins))
    # A name that is not in the text stays out of it. An id is only the file's name.
    is_named = treaty.name != treaty.id and all(article.part != "title" for article in treaty.articles)
    document = word_part("document", element("document", body))
    for role, root in {
        "header": element("hdr", _paragraph(treaty.name if is_named else "")),
        "footnotes": notes,
        "styles": _styles(),
        "settings": element("settings", element("compat", element("compatSetting", **_CURRENT_WORD))),
    }.items():
        document.relate(role, word_part(role, root))
    archive = Part("")
    archive.relate("officeDocument", document)
    return archive


def _with_marks(line: Line) -> str:
    """Its text, with a `NOTE` where each note's mark stands."""
    text = line.text
    places = [0, *(letter.end() for letter in _LETTER.finditer(text))] if line.notes else []
    for offset, _ in reversed(line.notes):
        place = places[min(offset, len(places) - 1)]
        text = text[:place] + NOTE + text[place:]
    return text


def _marks(line: Line, notes: Element) -> Iterator[Element]:
    """The mark of each of a line's notes, which is added to `notes`."""
    for _, note in line.notes:
        number = str(len(notes) + 1)
        paragraphs = [_paragraph(f" {each.text}", _NOTE_STYLE) for each in note.lines]
        notes.append(element("footnote", *paragraphs, id=number))
        yield raised(element("footnoteReference", id=number))


def _paragraph(text: str, style: str | None = None, marks: Iterator[Element] | None = None) -> Element:
    paragraph = element("p", *[element("pPr", element("pStyle", val=style))] if style else [])
    for piece in re.split(f"({NOTE})", text):
        paragraph.append(next(marks) if marks and piece == NOTE else run(None, text_element(piece)))
    return paragraph


def _table(lines: Sequence[Line], notes: Element) -> Element:
    rows = []
    for line in lines:
        marks = _marks(line, notes)
        cells = (_paragraph(cell.strip(), marks=marks) for cell in _CELL_EDGE.split(_with_marks(line)))
        rows.append(element("tr", *(element("tc", cell) for cell in cells)))
    columns = max(map(len, rows))
    grid = element("tblGrid", *(element("gridCol", w=str(_TEXT_WIDTH // columns)) for _ in range(columns)))
    borders = element("tblBorders", *(element(side, val="single") for side in (*_SIDES, "insideH", "insideV")))
    return element("tbl", element("tblPr", element("tblW", w=str(_TEXT_WIDTH), type="dxa"), borders), grid, *rows)


def _styles() -> Element:
    normal = element(
        "style",
        element("name", val="Normal"),
        element("pPr", element("spacing", after=_SPACE_AFTER)),
        element("rPr", element("rFonts", ascii=_FONT, hAnsi=_FONT), element("sz", val=_HALF_POINTS)),
        type="paragraph",
        default="1",
        styleId="Normal",
    )
    apart = element("pPr", element("keepNext"), element("spacing", before=_SPACE_BEFORE_HEADING))
    return element(
        "styles",
        normal,
        _style(_BOLD_STYLE, "Bold", "Normal", apart, element("rPr", element("b"))),
        _style(_HEADING_STYLE, "heading 1", _BOLD_STYLE, element("pPr", element("outlineLvl", val="0"))),
        _style(_NOTE_STYLE, "footnote text", "Normal", element("rPr", element("sz", val=_NOTE_HALF_POINTS))),
    )


def _style(style_id: str, name: str, based_on: str, *properties: Element) -> Element:
    naming = element("name", val=name), element("basedOn", val=based_on)
    return element("style", *naming, *properties, type="paragraph", styleId=style_id)
