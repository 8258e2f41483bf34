"""A part of a Word file in the one shape that is compared: paragraphs and tables, with nothing tracked or wrapped."""

from lxml import etree

from jurigraph.errors import InputError
from jurigraph.ingest.markup import Element
from jurigraph.ingest.word.package import W, child
from jurigraph.treaties.reports.redline.elements import COMPATIBILITY, element, prepend, run, text_element
from jurigraph.treaties.reports.redline.pieces import BOOKMARKS

_REMOVALS = ("del", "moveFrom")
_WRAPPERS = ("ins", "moveTo", "sdt", "sdtContent", "customXml", "smartTag", "dir", "bdo")
_DROPPED = (
    *_REMOVALS,
    *(f"{name}Change" for name in "rPr pPr sectPr tblPr tblPrEx tblGrid trPr tcPr numbering".split()),
    *(
        f"{name}Range{end}"
        for name in "comment moveFrom moveTo customXmlIns customXmlDel customXmlMoveFrom customXmlMoveTo".split()
        for end in ("Start", "End")
    ),
    *"cellIns cellMerge commentReference sdtPr sdtEndPr customXmlPr smartTagPr".split(),
    *"proofErr permStart permEnd lastRenderedPageBreak".split(),
)


def flatten(root: Element) -> Element:
    """Accept the tracked changes, drop the comments, and keep only the content of content controls."""
    if root.find(f".//{W}altChunk") is not None:
        raise InputError("part of its text is an embedded file. Open it in Word and save it again.")
    for choices in list(root.iter(f"{COMPATIBILITY}AlternateContent")):
        if next(choices.iterancestors(f"{W}r"), None) is None and len(choices):
            _replace(choices, list(choices[0]))
    etree.strip_tags(root, *(W + name for name in _WRAPPERS))
    for removed in [each for each in root.iter(f"{W}tr", f"{W}tc") if _is_removed_from_table(each)]:
        _replace(removed, [])
    run_on = [
        each for each in root.iter(f"{W}p") if any(child(each, f"pPr/rPr/{name}") is not None for name in _REMOVALS)
    ]
    etree.strip_elements(root, *(W + name for name in _DROPPED))
    for table in [each for each in root.iter(f"{W}tbl") if child(each, "tr") is None]:
        _replace(table, [])
    for paragraph in run_on:
        _join_to_next(paragraph)
    for simple in list(root.iter(f"{W}fldSimple")):
        _replace(simple, _complex_field(simple))
    _move_bookmarks_into_paragraphs(root)
    return root


def _is_removed_from_table(node: Element) -> bool:
    return child(node, "trPr/del") is not None or child(node, "tcPr/cellDel") is not None


def _join_to_next(paragraph: Element) -> None:
    content = [each for each in paragraph if each.tag != f"{W}pPr"]
    following = next(paragraph.itersiblings(f"{W}p", f"{W}tbl"), None)
    if following is not None and following.tag == f"{W}p":
        prepend(following, content)
        _replace(paragraph, [])
    elif following is not None and child(paragraph, "r") is None and child(paragraph, "hyperlink") is None:
        _replace(paragraph, content)


def _complex_field(simple: Element) -> list[Element]:
    """Only a field that is made of runs can be deleted or inserted as a tracked change."""
    begin, separate, end = (run(None, element("fldChar", fldCharType=kind)) for kind in ("begin", "separate", "end"))
    instruction = text_element(simple.get(f"{W}instr", ""))
    instruction.tag = f"{W}instrText"
    return [
        begin,
        run(None, instruction),
        separate,
        *simple.iterchildren(f"{W}r", f"{W}hyperlink", f"{W}fldSimple", *BOOKMARKS),
        end,
    ]


def _move_bookmarks_into_paragraphs(root: Element) -> None:
    """One that stands between paragraphs starts in the next, and ends in the one before."""
    paragraph = None
    waiting: list[Element] = []
    for node in list(root.iter(f"{W}p", *BOOKMARKS)):
        if next(node.iterancestors(f"{W}p"), None) is not None:
            continue
        if node.tag == f"{W}p":
            prepend(node, waiting)
            paragraph, waiting = node, []
        elif paragraph is None or waiting or node.tag == f"{W}bookmarkStart":
            waiting.append(node)
        else:
            paragraph.append(node)


def _replace(node: Element, others: list[Element]) -> None:
    parent = node.getparent()
    assert parent is not None
    for other in others:
        node.addprevious(other)
    parent.remove(node)
