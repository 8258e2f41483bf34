"""The common form of every document format: lines of text, with what the markup said about them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from jurigraph.ingest.files import clean

# Private-use characters that the markup readers plant in the text.
BREAK, HEADING, NUMBERED = "\ue000", "\ue001", "\ue002"
_BARE_LABEL = re.compile(r"[‘“\"'„]?(?:\(?(?:\d{1,3}[a-z]?|[a-zA-Z]|[ivx]{1,5})[.)°]|\d\d?|[-–—•])")
_SPACED = ((" ,", ","), (" )", ")"), ("( ", "("), (" ;", ";"), ("&amp;", "&"), (" . ", ". "))


class Line(NamedTuple):
    text: str
    is_heading: bool = False
    is_numbered: bool = False
    """The markup says that a numbered paragraph of a decision starts here."""


@dataclass
class Page:
    """A whole file."""

    lines: list[Line]
    facts: dict[str, str] = field(default_factory=dict)
    """What the markup states outright: `celex`, `ecli`, `name`, `date`, `case_number`."""
    is_wrapped: bool = False
    """Lines end at the margin, not where paragraphs do."""


def marked_lines(marked: str) -> list[Line]:
    """Split text with planted marks. A number or dash in a cell of its own joins the text beside it."""
    text = " ".join(clean(marked).split())
    for spaced, tight in _SPACED:
        text = text.replace(spaced, tight)
    lines: list[Line] = []
    waiting = False
    for piece in text.split(BREAK):
        is_heading, is_numbered = HEADING in piece, NUMBERED in piece
        if is_heading or is_numbered:
            piece = piece.replace(HEADING, "").replace(NUMBERED, "")
        if not (piece := piece.strip()):
            continue
        if waiting and not is_numbered:
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {piece}")
        else:
            lines.append(Line(piece, is_heading, is_numbered))
        waiting = len(piece) < 8 and (is_numbered or bool(_BARE_LABEL.fullmatch(piece)))
    return lines


def plain_lines(texts: Iterable[str]) -> list[Line]:
    return [Line(stripped) for text in texts if (stripped := text.strip())]
