"""Safe parsing of XML, and the text of its elements."""

import re

from lxml import etree

from jurigraph.errors import InputError
from jurigraph.ingest.lines import BREAK

Element = etree._Element
MAX_DEPTH = 256  # libxml2's own limit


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


def text_of(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def set_apart(element: Element, mark: str = "") -> None:
    """Put an element's text on a line of its own."""
    element.text = BREAK + mark + (element.text or "")
    element.tail = BREAK + (element.tail or "")
