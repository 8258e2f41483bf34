"""Making and comparing the elements of a Word file."""

import re
from collections.abc import Iterable
from copy import copy
from functools import cache

from lxml import etree

from jurigraph.ingest.markup import Element
from jurigraph.ingest.word.package import W, child

COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
NOTE_MARKS = {f"{W}footnoteReference": "footnote", f"{W}endnoteReference": "endnote"}
TEXT_BOX = f"{W}txbxContent"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FIRST_CONTROL_PICTURE = 0x2400  # Unicode has a printable symbol for each control character, in the same order


def element(name: str, /, *children: Element, **attributes: str) -> Element:
    """A new element in Word's namespace."""
    made = copy(_blank(name))
    for key, given in attributes.items():
        made.set(W + key, given)
    made.extend(children)
    return made


@cache
def _blank(name: str) -> Element:
    """Copying an element is several times faster than making one."""
    return etree.Element(W + name, nsmap={"w": W[1:-1]})


def text_element(text: str) -> Element:
    """A `w:t`. A character that XML cannot hold becomes a symbol for it."""
    made = element("t")
    made.set(_SPACE, "preserve")
    made.text = _NOT_IN_XML.sub(
        lambda found: chr(_FIRST_CONTROL_PICTURE + ord(found[0])) if found[0] < " " else "\ufffd", text
    )
    return made


def run(properties: Element | None, *content: Element) -> Element:
    """A `w:r` with a copy of the properties."""
    return element("r", *content) if properties is None else element("r", copy(properties), *content)


def raised(mark: Element) -> Element:
    """A run for a note's number."""
    return run(element("rPr", element("vertAlign", val="superscript")), mark)


def prepend(paragraph: Element, content: list[Element]) -> None:
    """Put content at a paragraph's start, after its properties."""
    start = int(child(paragraph, "pPr") is not None)
    paragraph[start:start] = content


def paragraph_of(node: Element) -> Element:
    """The nearest paragraph around a run."""
    return next(node.iterancestors(f"{W}p"))


def style_holder(paragraph: Element) -> Element:
    """A paragraph without its text, to ask `Styles` about. Looking for its style would pass over all its runs."""
    return element("p", *map(copy, paragraph.iterchildren(f"{W}pPr")))


def canonical(nodes: Iterable[Element]) -> list[tuple[str, list[tuple[str, str]]]]:
    """Properties in a form that is equal however they were written: `<w:b/>` is `<w:b w:val="true"/>`."""
    spellings = {"true": "1", "on": "1", "false": "0", "off": "0"}
    return sorted(
        (
            each.tag,
            sorted((str(key), spellings.get(str(given), str(given))) for key, given in each.items())
            or [(f"{W}val", "1")],
        )
        for node in nodes
        for each in node.iter()
    )


def outermost(node: Element, *tags: str) -> list[Element]:
    """The elements with these tags below a node, leaving out what is inside a text box."""
    found = []
    for each in node:
        if each.tag in tags:
            found.append(each)
        elif len(each) and each.tag != TEXT_BOX:
            found += outermost(each, *tags)
    return found
