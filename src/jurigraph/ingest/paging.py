"""Running heads and page numbers, which are the only text that is ever left out of a treaty."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from statistics import median
from typing import NamedTuple

from jurigraph.ingest.files import clean
from jurigraph.ingest.lines import Line
from jurigraph.ingest.spacing import after_blank_lines

SMALLER = 0.92  # of the body's height; 11 points against 12 is smaller
_EDGE = 3  # lines at the top and at the bottom of a page that may be running heads
_NEARBY = 4  # pages on either side, in which a head that is only on odd pages comes twice more
_SAME_PLACE = 3  # points
_WIDE_GAP = 1.25  # times the usual distance between lines
_PLAIN_RUN = 3  # pages on which a number must count up, where nothing else shows that it numbers them
_LINES_ON_A_PAGE = range(10, 120)
_LONGEST_PRINTED_LINE = 130
_MOST_UNNUMBERED_PAGES = 2  # in a row; OCR garbles a number now and then
# 7   - 7 -   [7]   Page 7 of 12   7/12
_PAGE_NUMBER = re.compile(r"(?:Page\s+)?[-–—\[\s]*(\d{1,4})(?:\s*(?:of|/)\s*\d+)?[-–—\]\s]*", re.I)
_NUMBER_IN_A_HEAD = re.compile(r"^\d{1,4}(?= )|(?<=[ /])\d{1,4}$|(?<=[Pp]age )\d{1,4}\b")
_NEVER_A_HEAD = re.compile(r"article\s+\S+|\(?\w{1,3}[.)]|.*\b(?:shall|must|may not|means)\b.*", re.I)
_HEADING = re.compile(r"(?:article|chapter|part|title|section|annex|appendix|schedule|protocol|table)\b", re.I)
_ENDS_CLAUSE = re.compile(r"[a-z]{3}[.;:,]$|; (?:and|or)$")

Key = tuple[int, str, int | None]
"""The page's side, the words, and how far the number among them is ahead of the page."""


class PrintedLine(NamedTuple):
    """A line on a page. Plain text has no geometry, so its heights are 0."""

    text: str
    baseline: float = 0
    """In points from the foot of the page."""
    height: float = 0
    raised: tuple[tuple[int, int], ...] = ()
    """Where it has numbers in superscript."""
    follows_space: bool = False


def body_height(pages: Sequence[Sequence[PrintedLine]]) -> float:
    """The height of the type that most lines are set in."""
    return median([line.height for page in pages for line in page] or [0])


def footnote_marks(lines: Sequence[PrintedLine]) -> set[str]:
    """The numbers in superscript within some lines."""
    return {line.text[start:end] for line in lines for start, end in line.raised if start}


def without_running_heads(pages: Sequence[Sequence[PrintedLine]]) -> list[list[PrintedLine]]:
    """Drop what stands apart at a page's edge, and either counts the pages or recurs there word for word."""
    margins = _Margins(pages)
    kept = []
    for number, page in enumerate(pages):
        dropped = {position for side in (0, 1) for position in margins.heads(number, side)}
        kept.append([line for position, line in enumerate(page) if position not in dropped])
    return kept


def unpaged_text(text: str) -> list[Line]:
    """The lines of plain text. It has pages only where form feeds or numbers in sequence show them."""
    pages = [_typed_lines(page.split("\n")) for page in clean(text).split("\f")]
    if len(pages) == 1:
        lines = pages[0]
        numbers = _page_numbers([line.text for line in lines])
        pages = [lines[start + 1 : end] for start, end in pairwise([-1, *numbers, len(lines)])]
    if len(pages) > 1:
        # The space under a page's number or its running head parts no paragraphs.
        pages = [
            [line if index else line._replace(follows_space=False) for index, line in enumerate(page)]
            for page in without_running_heads(pages)
        ]
    return [Line(line.text, follows_space=line.follows_space) for page in pages for line in page]


def _typed_lines(lines: Sequence[str]) -> list[PrintedLine]:
    apart = after_blank_lines(lines)
    return [PrintedLine(line.strip(), follows_space=index in apart) for index, line in enumerate(lines) if line.strip()]


def _page_numbers(lines: Sequence[str]) -> list[int]:
    """The longest run of lone numbers that count up, a page's length apart, in lines that a margin broke."""
    if sum(len(line) > _LONGEST_PRINTED_LINE for line in lines) > len(lines) / 20:
        return []
    runs: dict[int, list[int]] = {}
    for index, line in enumerate(lines):
        if found := _PAGE_NUMBER.fullmatch(line):
            number = int(found[1])
            earlier = (
                run
                for step in range(1, _MOST_UNNUMBERED_PAGES + 2)
                if (run := runs.get(number - step)) and (index - run[-1]) // step in _LINES_ON_A_PAGE
            )
            runs[number] = max([*max(earlier, key=len, default=[]), index], runs.get(number, []), key=len)
    longest = max(runs.values(), key=len, default=[])
    # Numbers of paragraphs count up too, but a page also breaks in the middle of a sentence, or says what it is.
    is_plain = any(
        not lines[index].isdecimal() or (lines[index - 1][-1].islower() and lines[index + 1][0].islower())
        for index in longest[:-1]
    )
    return longest if len(longest) >= _PLAIN_RUN and is_plain else []


class _Margins:
    """What stands at the top (side 0) and at the bottom (side 1) of each page."""

    def __init__(self, pages: Sequence[Sequence[PrintedLine]]) -> None:
        self._pages, self._height = pages, body_height(pages)
        self._downwards = [sorted(range(len(page)), key=lambda n: -page[n].baseline) for page in pages]
        gaps = [above.baseline - below.baseline for page in pages for above, below in pairwise(page)]
        self._gap = median([gap for gap in gaps if gap > _SAME_PLACE] or [0])
        self._inside = Counter(
            page[n].text for page, order in zip(pages, self._downwards, strict=True) for n in order[_EDGE:-_EDGE]
        )
        self._places: dict[tuple[Key, int], list[float]] = defaultdict(list)
        for number, page in enumerate(pages):
            for side in (0, 1):
                for position in self._inwards(number, side)[:_EDGE]:
                    for key in _keys(page[position].text, number, side):
                        self._places[key, number].append(page[position].baseline)

    def heads(self, number: int, side: int) -> list[int]:
        """The positions of a page's lines that are no part of the text."""
        page, order = self._pages[number], self._inwards(number, side)
        block = list(takewhile(lambda position: self._is_head(page[position], number, side), order[:_EDGE]))
        while block and len(block) < len(order):
            inner, body = page[block[-1]], page[order[len(block)]]
            is_apart = (
                abs(inner.baseline - body.baseline) >= _WIDE_GAP * self._gap or inner.height < SMALLER * body.height
            )
            if is_apart or (_PAGE_NUMBER.fullmatch(inner.text) and self._count(inner, number, side) >= _PLAIN_RUN):
                break
            block.pop()
        return [position for position in block if not self._is_first_heading(page[position], number, side)]

    def _inwards(self, number: int, side: int) -> list[int]:
        return self._downwards[number][:: -1 if side else 1]

    def _is_small(self, line: PrintedLine) -> bool:
        return line.height < SMALLER * self._height

    def _is_head(self, line: PrintedLine, number: int, side: int) -> bool:
        if found := _PAGE_NUMBER.fullmatch(line.text):
            return int(found[1]) == number + 1 or self._count(line, number, side) > 1
        if line.text.partition(" ")[0] in footnote_marks(self._pages[number]):
            return False
        is_clause = _ENDS_CLAUSE.search(line.text) and not self._is_small(line)
        if is_clause or _NEVER_A_HEAD.fullmatch(line.text) or self._inside[line.text] > 1:
            return False
        return self._count(line, number, side) >= (2 if len(self._pages) <= _NEARBY + 1 else _PLAIN_RUN)

    def _is_first_heading(self, line: PrintedLine, number: int, side: int) -> bool:
        """A title, or an annex's heading, may be repeated as the running head of the pages after it."""
        is_title = _HEADING.match(line.text) or (
            not self._height and not number and not _PAGE_NUMBER.fullmatch(line.text)
        )
        is_first = not any(((side, line.text, None), number - back) in self._places for back in (1, 2))
        return bool(is_title) and is_first and not side and not self._is_small(line)

    def _count(self, line: PrintedLine, number: int, side: int) -> int:
        """On how many pages nearby it stands in the same place."""
        return max(
            sum(
                any(abs(baseline - line.baseline) < _SAME_PLACE for baseline in self._places.get((key, other), ()))
                for other in range(number - _NEARBY, number + _NEARBY + 1)
            )
            for key in _keys(line.text, number, side)
        )


def _keys(text: str, page: int, side: int) -> Iterator[Key]:
    if found := _PAGE_NUMBER.fullmatch(text):
        yield side, "", int(found[1]) - page
        return
    yield side, text, None
    for found in _NUMBER_IN_A_HEAD.finditer(text):
        words = text[: found.start()] + text[found.end() :]
        if not _HEADING.fullmatch(words.strip()):
            yield side, words, int(found[0]) - page
