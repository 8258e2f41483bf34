"""A Word comment for each remark, around the words that it is about."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import copy
from itertools import pairwise

from jurigraph.ingest.markup import Element
from jurigraph.ingest.treaties.records import Treaty
from jurigraph.ingest.word.package import W
from jurigraph.ingest.word.styles import Styles
from jurigraph.treaties.reports.redline.elements import element, outermost, paragraph_of, run, text_element
from jurigraph.treaties.reports.redline.locating import TEXTS, Place, Point, Reading, text_of
from jurigraph.treaties.reports.redline.records import Remark


def add_comments(
    body: Element,
    notes: Mapping[Element, Element],
    styles: Styles,
    treaties: tuple[Treaty, Treaty],
    remarks: Sequence[Remark],
) -> Element:
    """Anchor the remarks in the body, numbered from 0, and return the comments' part."""
    if not remarks:
        return element("comments")
    if not outermost(body, f"{W}r"):
        body.insert(0, element("p", run(None)))
    runs = outermost(body, f"{W}r")
    old, new = (
        Reading(runs, notes, styles, W + absent, each) for absent, each in zip(("ins", "del"), treaties, strict=True)
    )
    markers: dict[int, dict[int, list[Element]]] = defaultdict(lambda: defaultdict(list))
    for number, remark in enumerate(remarks):
        start, end = _place(remark, old, new, runs)
        markers[start.position][start.offset].append(element("commentRangeStart", id=str(number)))
        reference = run(None, element("commentReference", id=str(number)))
        markers[end.position][end.offset] += [element("commentRangeEnd", id=str(number)), reference]
    for position, at_offsets in markers.items():
        _insert(runs[position], at_offsets)
    return element("comments", *(_comment(number, remark.comment) for number, remark in enumerate(remarks)))


def _place(remark: Remark, old: Reading, new: Reading, runs: Sequence[Element]) -> Place:
    """Around the deleted and the inserted words if they stand together, else at the second draft's."""
    sides = [(new, remark.b, remark.span_b, remark.article_b), (old, remark.a, remark.span_a, remark.article_a)]
    found = [
        (bool(span and span[0] == span[1]), place)
        for reading, sentence, span, article in sides
        if sentence and (place := reading.place(sentence, span, article, remark.comment))
    ]
    places = [place for is_empty, place in found if not is_empty] or [place for _, place in found]
    if not places:
        first_run = Place(Point(0, 0), Point(0, len(text_of(runs[0])) or 1))
        return new.article_start(remark.article_b) or old.article_start(remark.article_a) or first_run
    if len({paragraph_of(runs[place.start.position]) for place in places}) > 1:
        return places[0]
    return Place(min(place.start for place in places), max(place.end for place in places))


def _insert(target: Element, markers: Mapping[int, list[Element]]) -> None:
    """Cut a run at the markers. They stand outside its tracked change, so that a comment outlasts the decision."""
    whole = next(target.iterancestors(f"{W}ins", f"{W}del"), target)
    text = text_of(target)
    edges = sorted({0, *markers, len(text) or 1})
    parts = [whole, *(copy(whole) for _ in edges[2:])]
    for marker in markers.get(0, ()):
        whole.addprevious(marker)
    last = None
    for part, (start, end) in zip(parts, pairwise(edges), strict=True):
        if text:
            next(part.iter(*TEXTS)).text = text[start:end]
        for node in (part, *markers.get(end, ())):
            if last is not None:
                last.addnext(node)
            last = node


def _comment(number: int, text: str) -> Element:
    paragraphs = [element("p", run(None, text_element(line))) for line in text.split("\n")]
    return element("comment", *paragraphs, id=str(number))
