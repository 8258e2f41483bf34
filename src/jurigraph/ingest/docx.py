"""Word files, read as they would print with all tracked changes accepted."""

import string
import zipfile
import zlib
from collections import defaultdict
from pathlib import Path

from lxml import etree

from jurigraph.errors import InputError
from jurigraph.ingest.files import check_archive
from jurigraph.ingest.lines import BREAK, HEADING, Page, marked_lines
from jurigraph.ingest.markup import Element, parse_xml

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_CHARACTERS = {f"{_W}tab": " ", f"{_W}br": BREAK, f"{_W}cr": BREAK, f"{_W}noBreakHyphen": "-"}
_ROMAN = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))


def read_docx(path: Path) -> Page:
    check_archive(path)
    try:
        with zipfile.ZipFile(path) as archive:
            document, numbering, styles, footnotes = (
                parse_xml(archive.read(name)) if name in archive.namelist() else etree.Element("absent")
                for name in (f"word/{part}.xml" for part in ("document", "numbering", "styles", "footnotes"))
            )
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise InputError(f"the Word file is damaged ({error}). Save it again.") from error
    counter = _Numbering(numbering, styles)
    pieces = []
    for part in (document, footnotes):
        etree.strip_elements(part, f"{_W}moveFrom", f"{_W}pPrChange", _FALLBACK, f"{_W}txbxContent")
        for paragraph in part.iter(f"{_W}p"):
            text = "".join(
                _CHARACTERS.get(node.tag) or node.text or ""
                for run in paragraph.iter(f"{_W}r")
                if next(run.iterancestors(f"{_W}del"), None) is None
                for node in run.iter(f"{_W}t", *_CHARACTERS)
            )
            style = _value(paragraph, "pPr/pStyle") or ""
            if paragraph.find(f"{_W}pPr/{_W}rPr/{_W}del") is not None:
                pieces.append(text)  # its paragraph mark was deleted, so it runs on into the next
            elif not style.lower().startswith("toc"):
                mark = HEADING if style.lower().startswith(("heading", "title")) else ""
                pieces.append(f"{mark}{counter.next_label(paragraph, style)}{text}{BREAK}")
    return Page(marked_lines("".join(pieces)))


def _value(element: Element | None, path: str) -> str | None:
    found = None if element is None else element.find("/".join(_W + step for step in path.split("/")))
    return None if found is None else found.get(f"{_W}val")


class _Numbering:
    """Word stores no automatic numbers, only the rules that count them."""

    def __init__(self, numbering: Element, styles: Element) -> None:
        self._styles = {style.get(f"{_W}styleId"): style for style in styles.iter(f"{_W}style")}
        self._lists = {num.get(f"{_W}numId"): num for num in numbering.iter(f"{_W}num")}
        self._levels = {
            (rules.get(f"{_W}abstractNumId"), level.get(f"{_W}ilvl")): level
            for rules in numbering.iter(f"{_W}abstractNum")
            for level in rules.iter(f"{_W}lvl")
        }
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._started: set[tuple[str | None, int]] = set()

    def next_label(self, paragraph: Element, style: str) -> str:
        list_id = self._inherited(paragraph, style, "numId")
        depth = _integer(self._inherited(paragraph, style, "ilvl"), 0)
        rules = _value(self._lists.get(list_id), "abstractNumId")
        level = self._levels.get((rules, str(depth)))
        if level is None or rules is None:
            return ""
        counts = self._counts[rules]
        counts[depth] = counts[depth] + 1 if depth in counts else _integer(_value(level, "start"), 1)
        restart = _value(self._lists[list_id].find(f"{_W}lvlOverride[@{_W}ilvl='{depth}']"), "startOverride")
        if restart and (list_id, depth) not in self._started:
            counts[depth] = _integer(restart, 1)
        self._started.add((list_id, depth))
        for deeper in [key for key in counts if key > depth]:
            del counts[deeper]
        if _value(level, "numFmt") == "bullet":
            return "– "
        label = _value(level, "lvlText") or ""
        for outer in range(depth + 1):
            form = _value(self._levels.get((rules, str(outer))), "numFmt") or ""
            label = label.replace(f"%{outer + 1}", _spelled(counts.get(outer, 1), form))
        return f"{label} "

    def _inherited(self, paragraph: Element, style: str, name: str) -> str | None:
        own = self._styles.get(style)
        sources = (paragraph, own, self._styles.get(_value(own, "basedOn")))
        return next((value for source in sources if (value := _value(source, f"pPr/numPr/{name}"))), None)


def _integer(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 5 else default


def _spelled(number: int, form: str) -> str:
    if form.endswith("Letter"):
        spelled = string.ascii_lowercase[(number - 1) % 26] * ((number + 25) // 26)
    elif form.endswith("Roman"):
        spelled = ""
        for value, letters in _ROMAN:
            times, number = divmod(number, value)
            spelled += letters * times
    else:
        spelled = str(number)
    return spelled.upper() if form.startswith("upper") else spelled
