"""The numbered paragraphs of a decision."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from jurigraph.ingest.lines import Line

_NUMBER = re.compile(r"\[?(\d{1,4})(\s?\.|\]|)(?:\s+|$)")
_OPERATIVE_PART = re.compile(r"on those grounds|operative part$|par ces motifs", re.I)
_CLOSERS = ".,;:’”“\"')]?…»"
_LONGEST_GAP = 3


class Paragraph(NamedTuple):
    """Offsets into the lines joined by line feeds. The number itself lies before `start`."""

    number: int
    start: int
    end: int


def numbered_paragraphs(lines: Sequence[Line], is_wrapped: bool) -> list[Paragraph]:
    labels = {index: match for index, line in enumerate(lines) if (match := _NUMBER.match(line.text))}
    starts = [index for index in labels if lines[index].is_numbered] or _longest_count(lines, labels)
    if not starts:
        return []
    offsets = [0, *accumulate(len(line.text) + 1 for line in lines)]
    paragraphs = []
    for first, following in zip(starts, [*starts[1:], len(lines)], strict=True):
        stop = next((index for index in range(first + 1, following) if _ends_it(lines[index])), following)
        while stop - 1 > first and _is_unmarked_heading(lines, stop - 1, is_wrapped):
            stop -= 1
        end = offsets[stop] - 1
        paragraphs.append(Paragraph(int(labels[first][1]), min(offsets[first] + labels[first].end(), end), end))
    return paragraphs


def _ends_it(line: Line) -> bool:
    return line.is_heading or bool(_OPERATIVE_PART.match(line.text) and len(line.text) < 150)


def _is_unmarked_heading(lines: Sequence[Line], index: int, is_wrapped: bool) -> bool:
    text = lines[index].text
    return len(text) < (100 if is_wrapped else 250) and text[-1] not in _CLOSERS and text[-1] != ")"


def _longest_count(lines: Sequence[Line], labels: dict[int, re.Match[str]]) -> list[int]:
    """The lines whose numbers best count up from 1 in one style. Quoted legislation has numbers too."""
    best: dict[tuple[str, int], tuple[float, int]] = {}
    previous: dict[int, int | None] = {}
    is_quoted = False
    for index, line in enumerate(lines):
        if index in labels and not line.text[labels[index].end() :][:1].islower():
            number, style = int(labels[index][1]), labels[index][2].strip()
            options: list[tuple[float, int | None]] = [(0, None)] if number == 1 else []
            options += [
                (before[0] - (gap - 1) * 1.1, before[1])
                for gap in range(1, _LONGEST_GAP + 1)
                if (before := best.get((style, number - gap)))
            ]
            if options:
                score, previous[index] = max(options, key=lambda option: option[0])
                score += 0.5 if is_quoted or _continues_sentence(lines, index) else 1
                best[style, number] = max(best.get((style, number), (score, index)), (score, index))
        is_quoted = (is_quoted or line.text[0] in "‘“„«") and line.text.rstrip(".")[-1:] not in "’”“»"
    chain: list[int] = []
    last = max(best.values())[1] if best else None
    while last is not None:
        chain.append(last)
        last = previous[last]
    return chain[::-1]


def _continues_sentence(lines: Sequence[Line], index: int) -> bool:
    return index > 0 and lines[index - 1].text.endswith((" of", " on", " and", " to", "Article", "paragraph"))
