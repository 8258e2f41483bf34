"""Markdown. Only what is plainly markup goes: a lone `*`, `_` or `<x>` is text."""

import html
import re
from itertools import groupby

from jurigraph.ingest import lines
from jurigraph.ingest.files import clean
from jurigraph.ingest.lines import BREAK, Note, Page, apart, marked_page
from jurigraph.ingest.spacing import after_blank_lines

# [^1]: The note, with any indented lines below it
_DEFINITION = re.compile(r"^ {0,3}\[\^([^]\s]{1,40})\]:(.*(?:\n+(?: {2,}|\t)\S?.*)*)", re.M)
_NOTE_MARK = re.compile(r"\[\^([^]\s]{1,40})\](?!:)|(?<=\S)\[\^([^]\s]{1,40})\]")
_HEADING = re.compile(r"^[ \t]*#{1,6}(?:[ \t]+|(?=[^\W\d]))(.*?)(?: #+)?$", re.M)
_QUOTE_OR_RULE = re.compile(r"^[ \t]*(?:> ?)+(?![\d=]| \d[^.)])|^[-=]{3,}[ \t]*$", re.M)
# A link's target has a slash, a hash or an extension, which "Article [3](a)" has not.
_LINK = re.compile(r"\[([^][\n]*)\]\((?=[^()\s]*(?:[/#]|\.[a-z]))[^()\s]*\)")
_WITHIN_A_PARAGRAPH = r"(?:[^\n{0}]|\n(?!\n))+"
_STRUCK = re.compile(rf"~~({_WITHIN_A_PARAGRAPH.format('~')})~~")
_EMPHASES = (
    re.compile(rf"(?<![\w\\])\*(?=\S)({_WITHIN_A_PARAGRAPH.format('*')})(?<!\\)\*"),
    re.compile(rf"(?<![^\W_])(?<!\\)_(?=\S)({_WITHIN_A_PARAGRAPH.format('_')})(?<![\s\\])_(?![^\W_])"),
)
_DEEPEST_EMPHASIS = 3  # ***bold italics***
_ESCAPE = re.compile(r"\\([][\\`*_{}()#+.!|<>~-])|&#?\w{1,8};")
_TAG = re.compile(r"<(/?[a-z][a-z1-6]*)(?:\s+[\w-]+=(?:\"[^\"<]*\"|'[^'<]*'|[^\s<>]+))*\s*/?>")
_TAGS = {
    **{f"{end}{tag}": "" for tag in "a b i u em strong sup sub span ins meta tbody thead".split() for end in ("", "/")},
    **{f"{end}{tag}": " " for tag in "br p div center".split() for end in ("", "/")},
    **dict.fromkeys(("/tr", "/td", "/th"), ""),
    **dict.fromkeys(("s", "del", "strike"), lines.STRIKE),
    **dict.fromkeys(("/s", "/del", "/strike"), lines.END_STRIKE),
    **dict.fromkeys(("td", "th"), apart(lines.CELL)),
    "tr": apart(lines.ROW),
    "table": apart(lines.TABLE),
    "/table": apart(lines.END_TABLE),
}
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_UNDER_THE_HEADER = re.compile(r"[ |:]*-[-| :]*")


def read_markdown(source: str) -> Page:
    """A footnote goes to its first mark. One that nothing refers to stays where it stands."""
    source = clean(source)
    cited = {mark[1] or mark[2] for mark in _NOTE_MARK.finditer(_DEFINITION.sub("", source))}
    defined: dict[str, str] = {}
    notes = []

    def set_aside(definition: re.Match[str]) -> str:
        if definition[1] in defined or definition[1] not in cited:
            return definition[0]
        defined[definition[1]] = definition[2]
        return ""

    def anchor(mark: re.Match[str]) -> str:
        label = mark[1] or mark[2]
        if label not in defined:
            return mark[0]
        notes.append(Note(f"footnote {label}", marked_page(_marked(defined.pop(label))).lines))
        return lines.NOTE

    return marked_page(_marked(_NOTE_MARK.sub(anchor, _DEFINITION.sub(set_aside, source))), notes)


def _marked(text: str) -> str:
    text = _HEADING.sub(rf"{lines.HEADING}\1", _QUOTE_OR_RULE.sub("", text))
    text = _STRUCK.sub(rf"{lines.STRIKE}\1{lines.END_STRIKE}", _LINK.sub(r"\1", text))
    for emphasis in _EMPHASES * _DEEPEST_EMPHASIS:
        text = emphasis.sub(r"\1", text)
    text = _TAG.sub(lambda tag: _TAGS.get(tag[1], tag[0]), text)
    written = text.split("\n")
    for index in after_blank_lines(written):
        if "|" not in written[index]:
            written[index] = lines.AFTER_SPACE + written[index]
    blocks = (list(block) for _, block in groupby(written, key=lambda line: "|" in line))
    text = BREAK.join(_table(block) if _is_table(block) else BREAK.join(block) for block in blocks)
    return _ESCAPE.sub(lambda escape: escape[1] or html.unescape(escape[0]), text)


def _is_table(block: list[str]) -> bool:
    return len(block) > 1 and "|" in block[1] and bool(_UNDER_THE_HEADER.fullmatch(block[1]))


def _table(block: list[str]) -> str:
    rows = (_CELL_EDGE.split(line.strip().removeprefix("|").removesuffix("|")) for line in [block[0], *block[2:]])
    marked = (apart(lines.ROW) + "".join(apart(lines.CELL) + cell for cell in row) for row in rows)
    return apart(lines.TABLE) + "".join(marked) + apart(lines.END_TABLE)
