"""Word's paragraphs as pieces that can be kept, deleted or inserted: stretches of text, objects, paragraph marks."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from jurigraph.ingest.markup import Element
from jurigraph.ingest.word.package import W
from jurigraph.ingest.word.styles import Styles
from jurigraph.treaties.reports.redline.archive import LINK, RELATED
from jurigraph.treaties.reports.redline.elements import TEXT_BOX, run, style_holder, text_element
from jurigraph.treaties.reports.redline.wording import OBJECT, PARAGRAPH_END, TOKEN

BOOKMARKS = (f"{W}bookmarkStart", f"{W}bookmarkEnd")
_FIELD_CODES = (f"{W}fldChar", f"{W}instrText")
_CHARACTERS = {f"{W}tab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-", f"{W}softHyphen": "\u00ad"}
# What an object says, as opposed to how it is drawn: a symbol, WordArt's text, a break's or a check box's kind.
_TELLING_ATTRIBUTES = (f"{W}char", "string", f"{W}type", f"{W}fldCharType")
_TELLING_TAGS = (f"{W}checked", f"{W}result", f"{W}footnoteReference", f"{W}endnoteReference")
_UNTELLING_TAGS = ("posOffset", "align", "pctWidth", "pctHeight")  # a drawing's place and size


class Piece(NamedTuple):
    """A stretch of text in one format, or one object, or a paragraph's mark."""

    text: str
    """One character for an object or a mark. None at all for an anchor: a bookmark, or an end of a long field."""
    paragraph: Element
    properties: Element | None = None
    link: Element | None = None
    identity: str = ""
    """What must be equal besides the text: struck or hidden, a link's target, an object's content."""
    nodes: Sequence[Element] = ()
    """An object's or an anchor's XML."""
    is_mark: bool = False


def pieces_of(paragraph: Element, styles: Styles) -> list[Piece]:
    """A paragraph's pieces, ending with its mark. A field, such as a cross-reference, is one object."""
    pieces: list[Piece] = []
    open_fields: list[int] = []
    for piece in _simple_pieces(paragraph, styles):
        pieces.append(piece)
        boundary = piece.nodes[0].find(f"{W}fldChar") if piece.nodes else None
        kind = None if boundary is None else boundary.get(f"{W}fldCharType")
        if kind == "begin":
            open_fields.append(len(pieces) - 1)
        elif kind == "end" and open_fields:
            start = open_fields.pop()
            pieces[start:] = _field(pieces[start:])
    return [*pieces, Piece(PARAGRAPH_END, paragraph, is_mark=True)]


def tokens_of(pieces: Sequence[Piece]) -> tuple[list[str], list[int]]:
    """The tokens to compare, and the offsets of their edges in the pieces' text."""
    tokens = TOKEN.findall("".join(piece.text for piece in pieces))
    edges = [0, *accumulate(map(len, tokens))]
    if any(piece.identity for piece in pieces):
        identities = [piece.identity for piece in pieces for _ in piece.text]
        tokens = [
            token + "".join(f"\0{each}" for each in identities[start:end]) if any(identities[start:end]) else token
            for token, (start, end) in zip(tokens, pairwise(edges), strict=True)
        ]
    return tokens, edges


def _simple_pieces(paragraph: Element, styles: Styles) -> Iterator[Piece]:
    styled = style_holder(paragraph)
    for node, link in _linked(paragraph, None):
        if node.tag == f"{W}r":
            properties = node.find(f"{W}rPr")
            identity = "" if link is None else link.get(LINK, "") + link.get(f"{W}anchor", "")
            identity += "struck" * styles.is_struck(node, styled) + "hidden" * styles.is_hidden(node, styled)
            for content in list(node):
                if content.tag == f"{W}t":
                    if content.text:
                        yield Piece(content.text, paragraph, properties, link, identity)
                elif content is not properties:
                    text = "" if content.tag in _FIELD_CODES else _CHARACTERS.get(content.tag, OBJECT)
                    said = identity + content.tag + _said(content)
                    yield Piece(text, paragraph, properties, link, said, [run(properties, content)])
        elif node.tag in BOOKMARKS:
            yield Piece("", paragraph, link=link, nodes=[node])
        elif node.tag != f"{W}pPr":
            yield Piece(OBJECT, paragraph, link=link, identity=node.tag + _said(node), nodes=[node])


def _linked(parent: Element, link: Element | None) -> Iterator[tuple[Element, Element | None]]:
    """A paragraph's content, each with the link that it is in."""
    for node in parent:
        yield from _linked(node, node) if node.tag == f"{W}hyperlink" else [(node, link)]


def _field(pieces: Sequence[Piece]) -> list[Piece]:
    """Word cannot undo a change to half a field. The bookmarks inside it come to stand before it."""
    bookmarks = [piece for piece in pieces if piece.nodes and piece.nodes[0].tag in BOOKMARKS]
    inner = [piece for piece in pieces if piece not in bookmarks]
    nodes = [node for piece in inner for node in piece.nodes or [run(piece.properties, text_element(piece.text))]]
    flags = sorted({piece.identity for piece in inner if not piece.nodes})
    identity = "".join([*map(_said, nodes), *flags])
    return [*bookmarks, Piece(OBJECT, inner[0].paragraph, None, inner[0].link, identity, nodes)]


def _said(node: Element) -> str:
    """What an object says, apart from its text boxes and notes, which are compared word by word."""
    if node.tag == TEXT_BOX:
        return TEXT_BOX
    if node.tag == f"{W}rPr" or node.tag.endswith(_UNTELLING_TAGS):
        return ""
    attributes = [str(given) for key, given in node.items() if key in _TELLING_ATTRIBUTES or RELATED in str(key)]
    tag = node.tag + node.get(f"{W}val", "") if node.tag in _TELLING_TAGS else ""
    text = node.text or "" if node.tag == f"{W}t" else (node.text or "").strip()
    return "".join([tag, *attributes, text, *map(_said, node)])
