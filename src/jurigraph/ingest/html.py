"""HTML and XHTML, in all of EUR-Lex's markups."""

import re

from lxml import etree

from jurigraph.errors import InputError
from jurigraph.ids import CELEX
from jurigraph.ingest import lines
from jurigraph.ingest.lines import HEADING, NUMBERED, Note, Page, apart, marked_page
from jurigraph.ingest.markup import MAX_DEPTH, Element, set_apart, text_of
from jurigraph.ingest.numerals import spelled

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = (
    *"p div li tr td th br dt dd blockquote section pre caption figcaption nav header footer aside".split(),
    *_HEADINGS,
)
_LIST_FORMS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_TABLE_MARKS = {"table": lines.TABLE, "tr": lines.ROW, "td": lines.CELL, "th": lines.CELL}
_NOTE_MARK = re.compile(r"[\[(]?\s*(\d{1,3}|\*{1,3})\s*[\])]?")
_NOTE_LINK = re.compile(r"note|fn|ftn|edn", re.I)  # in the class or the target of a footnote's link
_NOTE_BLOCKS = ("p", "li", "div", "aside", "dd")
_STRIKES = ("s", "del", "strike")
_CLASS = re.compile(r"\.([\w-]+)")
_POINT = re.compile(r"point\d+")
_HEADING_CLASS = re.compile(r"title-|Titre|DispositifIntro")
# The old pages' title: EUR-Lex - 61962J0026 - EN
_OLD_CELEX = re.compile(r"\b(6\d{4})([JOABC])(\d{4})\b")
_OLD_TYPES = {"J": "CJ", "O": "CO", "A": "TJ", "B": "TO", "C": "CC"}
# Browsers pass over control characters, written out or as references. lxml refuses to handle them.
_CONTROLS = bytes(32 if byte < 32 and chr(byte) not in "\t\n\r" else byte for byte in range(256))
_CONTROL_REFERENCE = re.compile(
    r"&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)|x0*(?:[0-8bcef]|1[\da-f]|fff[ef])(?![\da-f]));?", re.I
)
_CHALLENGE = re.compile(
    r"awswaf|challenge\.js|captcha|not a robot|Just a moment|JavaScript is disabled|enable JavaScript", re.I
)


def read_html(source: str, is_treaty: bool) -> Page:
    """A treaty keeps its navigation, has its tables marked, and has its footnotes at their marks."""
    if len(source) < 20_000 and _CHALLENGE.search(source):
        raise InputError(
            "it is a website's challenge page, not a document. Save the page from a browser, or use `fetch cellar`."
        )
    if re.search(r"<body\b", source[:200_000], re.I) and not re.search(r"</(?:body|html)\b", source[-20_000:], re.I):
        raise InputError("the page is cut short: it has no closing tag. Download it again.")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    plain = _CONTROL_REFERENCE.sub(" ", source).replace("\ufffe", "").replace("\uffff", "")
    root = etree.fromstring(plain.encode().translate(_CONTROLS), parser)
    if any("depth" in entry.message for entry in parser.error_log):
        raise InputError(f"its elements nest deeper than {MAX_DEPTH}. Save it as text.")
    if root is None:
        return Page([])
    facts = _facts(root, source)
    struck_classes = _struck_classes(root)
    etree.strip_elements(root, "script", "style", "head", "noscript", *([] if is_treaty else ["nav"]), with_tail=False)
    for container in ("document1", "TexteOnly"):
        if container in source and (found := root.find(f'.//div[@id="{container}"]')) is not None:
            root = found
    links = _note_links(root) if is_treaty else []
    _mark_strikes(root, struck_classes if "line-through" in source else None)
    _number_lists(root, {block for _, _, block in links})
    _mark_blocks(root)
    if is_treaty:
        _mark_tables(root)
    notes = [_lifted(*link) for link in links]
    page = marked_page(text_of(root), notes)
    page.facts = facts
    if not is_treaty:
        page.lines = [line for line in page.lines if line.text != "Top"]
    return page


def _surround(element: Element, before: str, after: str = "") -> None:
    element.text = before + (element.text or "")
    element.tail = after + (element.tail or "")


def _struck_classes(root: Element) -> set[str]:
    rules = (rule.rpartition("{") for sheet in root.iter("style") for rule in (sheet.text or "").split("}"))
    return {name for selector, _, style in rules if "line-through" in style for name in _CLASS.findall(selector)}


def _mark_strikes(root: Element, classes: set[str] | None) -> None:
    """`classes` is None where no style strikes anything out."""
    for element in root.iter(*(_STRIKES if classes is None else ["*"])):
        is_styled = "line-through" in element.get("style", "") or (classes or set()) & {
            *element.get("class", "").split()
        }
        if element.tag in _STRIKES or is_styled:
            _surround(element, lines.STRIKE, lines.END_STRIKE)


def _number_lists(root: Element, notes: set[Element]) -> None:
    for listing in root.iter("ol"):
        items = listing.findall("li")
        step = -1 if "reversed" in listing.attrib else 1
        number = _integer(listing.get("start"), len(items) if step < 0 else 1)
        for item in items:
            number = _integer(item.get("value"), number)
            if item not in notes:
                form = _LIST_FORMS.get(item.get("type") or listing.get("type", ""), "decimal")
                _surround(item, f"({spelled(number, form)}) ")
            number += step


def _integer(written: str | None, default: int) -> int:
    return int(written) if written and re.fullmatch(r"\s*-?\d{1,4}\s*", written) else default


def _mark_blocks(root: Element) -> None:
    for element in root.iter(*_BLOCKS):
        tag = element.tag
        if tag == "p":
            style = element.get("class", "")
            if "count" in style and _POINT.fullmatch(element.get("id", "")):
                set_apart(element, NUMBERED)
            else:
                set_apart(element, HEADING if _HEADING_CLASS.search(style) else "")
        elif tag != "td" or not len(element):
            set_apart(element, HEADING if tag in _HEADINGS else "")
    for anchor in root.iter("a"):
        if _POINT.fullmatch(anchor.get("name", "")):
            anchor.text = NUMBERED + (anchor.text or "")


def _mark_tables(root: Element) -> None:
    for element in root.iter(*_TABLE_MARKS):
        _surround(element, apart(_TABLE_MARKS[element.tag]), apart(lines.END_TABLE) if element.tag == "table" else "")


def _note_links(root: Element) -> list[tuple[str, Element, Element]]:
    """Each footnote's label, its link, and the later block that the link leads to."""
    order = {element: position for position, element in enumerate(root.iter())}
    targets = {f"#{name}": element for element in order if (name := element.get("id") or element.get("name"))}
    links: dict[Element, tuple[str, Element, Element]] = {}
    for link in root.iter("a"):
        mark, target = _NOTE_MARK.fullmatch(text_of(link).strip()), targets.get(link.get("href", ""))
        if not mark or target is None or not _NOTE_LINK.search(f"{link.get('class')} {link.get('href')}"):
            continue
        block = next((each for each in (target, *target.iterancestors()) if each.tag in _NOTE_BLOCKS), root)
        if order.get(block, 0) > order[link] and not any(outer in links for outer in link.iterancestors()):
            links.setdefault(block, (mark[1], link, block))
    return [found for block, found in links.items() if not any(outer in links for outer in block.iterancestors())]


def _lifted(label: str, link: Element, block: Element) -> Note:
    """Take a note out of the page, and leave a mark in place of its link."""
    own_label = rf"^([\s{lines.BREAK}]*)[\[(]?\s*{re.escape(label)}(?![.,]?\d)\s*[\]).]?(?=\s)"
    note = Note(f"footnote {label}", marked_page(re.sub(own_label, r"\1", text_of(block))).lines)
    for element, text in ((block, ""), (link, lines.NOTE)):
        del element[:]
        element.text = text
    return note


def _facts(root: Element, source: str) -> dict[str, str]:
    title = root.findtext("head/title") or ""
    facts = {}
    if celex := re.search(rf"{CELEX.pattern}(?:_(?:SUM|RES|INF))?", title):
        facts["celex"] = celex[0]
    elif old := _OLD_CELEX.search(title):
        facts["celex"] = f"{old[1]}{_OLD_TYPES[old[2]]}{old[3]}"
    elif footnote := re.search(rf"ECR_({CELEX.pattern})_", source):
        facts["celex"] = footnote[1]
    if "ECLI identifier" in source and (ecli := re.search(r"ECLI identifier:\s*(ECLI:[\w:]+)", source)):
        facts["ecli"] = ecli[1]
    for meta in root.iterfind("head/meta"):
        if meta.get("name") in ("DC.description", "WT.z_docTitle"):
            facts["title"] = meta.get("content", "")
    return facts
