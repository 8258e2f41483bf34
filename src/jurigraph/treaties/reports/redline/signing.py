"""An id, an author and a time for each tracked change and comment."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from itertools import count

from jurigraph.ingest.markup import Element
from jurigraph.ingest.word.package import W, child

_AUTHOR = "jurigraph"
_CHANGES = [W + name for name in ("ins", "del", "rPrChange", "pPrChange", "sectPrChange", "tcPrChange")]
_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}docPr"
# LibreOffice takes insertions on both sides of a kept paragraph mark for one, and rejects the mark with them,
# unless they were made more than a minute apart.
_APART = timedelta(minutes=2)


def sign(roots: Iterable[Element], first_id: int) -> None:
    """Comments have their ids already. Drawings get new ones, since those of two drafts may clash."""
    ids = map(str, count(first_id))
    now = datetime.now(UTC)
    time, other_time = (each.strftime("%Y-%m-%dT%H:%M:00Z") for each in (now, now - _APART))
    for root in roots:
        for node in root.iter(f"{W}p", f"{W}comment", _DRAWING, *_CHANGES):
            if node.tag == _DRAWING:
                node.set("id", next(ids))
            elif node.tag != f"{W}p":
                node.attrib.update({f"{W}id": node.get(f"{W}id") or next(ids), f"{W}author": _AUTHOR, f"{W}date": time})
            elif _has_insertion_and_kept_mark(node.getprevious()):
                time, other_time = other_time, time


def _has_insertion_and_kept_mark(paragraph: Element | None) -> bool:
    return (
        paragraph is not None and child(paragraph, "pPr/rPr/ins") is None and paragraph.find(f".//{W}ins") is not None
    )
