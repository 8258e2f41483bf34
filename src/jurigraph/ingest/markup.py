"""HTML and XHTML, in all of EUR-Lex's markups, and safe parsing of XML."""

import re

from lxml import etree

from jurigraph.errors import InputError
from jurigraph.ids import CELEX
from jurigraph.ingest.lines import BREAK, HEADING, NUMBERED, Page, marked_lines

Element = etree._Element
MAX_DEPTH = 256  # libxml2's own limit

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = ("p", "div", "li", "tr", "td", "th", "br", "dt", "dd", "blockquote", "section", "pre", *_HEADINGS)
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


def parse_xml(data: bytes) -> Element:
    """Entities that the file itself defines are expanded, within libxml2's limits. No others are read."""
    parser = etree.XMLParser(no_network=True, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if re.search("entity", error.msg, re.I):
            cause = "it uses external, undefined or runaway XML entities"
        elif "depth" in error.msg:
            cause = f"its elements nest deeper than {MAX_DEPTH}"
        else:
            cause = "its XML is cut short or malformed"
        raise InputError(f"{cause} ({error.msg}). Download or export it again.") from error


def read_html(source: str) -> Page:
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
    etree.strip_elements(root, "script", "style", "head", "nav", "noscript", with_tail=False)
    for container in ("document1", "TexteOnly"):
        if container in source and (found := root.find(f'.//div[@id="{container}"]')) is not None:
            root = found
    _mark(root)
    return Page([line for line in marked_lines(text_of(root)) if line.text != "Top"], facts)


def text_of(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def set_apart(element: Element, mark: str = "") -> None:
    """Put an element's text on a line of its own."""
    element.text = BREAK + mark + (element.text or "")
    element.tail = BREAK + (element.tail or "")


def _mark(root: Element) -> None:
    for listing in root.iter("ol"):
        for number, item in enumerate(listing.findall("li"), 1):
            item.text = f"({number}) {item.text or ''}"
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
