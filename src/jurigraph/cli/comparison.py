"""A comparison in the terminal. It is laid out here, since rich's tables take too long over thousands of rows."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import click

from jurigraph.cli.output import PIPED_WIDTH, printable, write

if TYPE_CHECKING:
    from jurigraph.treaties.comparison import Comparison
    from jurigraph.treaties.reports.entries import Entry, Excerpt
    from jurigraph.treaties.reports.view import IssueLine, Section, View

Run = tuple[str, str | None]
"""Text, and the name of its style."""
_BRACKETS = {"A": ("[-", "-]"), "B": ("{+", "+}")}  # as in wdiff, so that the marks need no colour
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True},
    "context": {"dim": True},
    "relevant": {"fg": "red", "bold": True},
    "only_a": {"fg": "blue", "bold": True},
    "to_check": {"fg": "yellow", "bold": True},
    "only_b": {"fg": "blue", "bold": True},
    "A relevant": {"fg": "red", "bold": True},
    "B relevant": {"fg": "green", "bold": True},
    "A stylistic": {"fg": "red"},
    "B stylistic": {"fg": "green"},
}
_NARROWEST = 60  # columns
_BETWEEN_SIDES, _BETWEEN_COLUMNS = " │ ", "  "
_SUMMARY_SHARES = (0.36, 0.15, 0.09)  # of the width: the issue, A's articles and B's; the finding has the rest


def show_comparison(comparison: Comparison, everything: bool = False) -> None:
    is_coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    width = max(shutil.get_terminal_size((PIPED_WIDTH, 0)).columns, _NARROWEST)
    text = "\n".join(_Layout(comparison.view(unfold=everything), width, is_coloured).lines())
    if is_coloured:
        click.echo(text)
    else:
        write(text)


class _Layout:
    def __init__(self, view: View, width: int, is_coloured: bool) -> None:
        self._view, self._width, self._is_coloured = view, width, is_coloured

    def lines(self) -> Iterator[str]:
        view = self._view
        for side, name in zip(_BRACKETS, view.names, strict=True):
            yield from self._paragraph([(name, "title")], f"{side}: ")
        yield from self._paragraph([(view.headline, None)])
        for notice in view.notices:
            yield from self._paragraph([(notice, "context")])
        if view.issues:
            yield from self._summary(view.issues)
        blocks = [block for section in view.sections for block in section.blocks]
        sections = [each for each in view.sections if not all(block.is_folded for block in each.blocks)]
        if not sections:
            return
        legend = "[-Words-] are only in A, and {+words+} only in B."
        unfolding = " --all shows what is folded." * any(block.is_folded for block in blocks)
        yield from self._paragraph([(legend + unfolding, "context")])
        for section in sections:
            yield from self._section(section)

    def _summary(self, issues: Sequence[IssueLine]) -> Iterator[str]:
        widths = [int(share * self._width) for share in _SUMMARY_SHARES]
        widths.append(self._width - sum(widths) - len(widths) * len(_BETWEEN_COLUMNS))
        yield from self._heading("Summary by issue")
        head = ("Issue", "A", "B", "Finding (“adds” counts sentences)")
        yield from self._columns([[(name, "title")] for name in head], widths, _BETWEEN_COLUMNS)
        for line in issues:
            finding: list[Run] = [(line.verdict, line.label), (line.detail and f": {line.detail}", None)]
            cells: list[list[Run]] = [[(text or "–", None)] for text in (line.issue, line.a, line.b)]
            yield from self._columns([*cells, finding], widths, _BETWEEN_COLUMNS)
        yield ""

    def _heading(self, title: str) -> Iterator[str]:
        yield ""
        yield from self._paragraph([(f"══ {title} ".ljust(self._width, "═"), "title")])

    def _section(self, section: Section) -> Iterator[str]:
        yield from self._heading(section.title)
        yield from self._paragraph([(section.note, "context")])
        for block in section.blocks:
            if not block.is_folded:
                for entry in block.entries:
                    yield from self._entry(entry)
        if folded := [block.caption for block in section.blocks if block.is_folded]:
            yield ""
            yield from self._paragraph([(f"Folded: {'; '.join(folded)}.", "context")])

    def _entry(self, entry: Entry) -> Iterator[str]:
        """Different treaties stand side by side. Two versions stand one over the other, so that their words line up."""
        excerpts = {side: excerpt for side, excerpt in zip(_BRACKETS, (entry.a, entry.b), strict=True) if excerpt}
        is_side_by_side = entry.a and entry.b and not self._view.are_versions
        places = dict.fromkeys(excerpt.place for excerpt in excerpts.values() if not is_side_by_side)
        tags = f" ({', '.join(entry.tags)})" if entry.tags else ""
        yield ""
        yield from self._paragraph([(entry.verdict, entry.label), (tags, None), (f"  {' → '.join(places)}", "title")])
        if is_side_by_side:
            cells = [[(f"{side}: {each.place}\n", "title"), *_marked(each, side)] for side, each in excerpts.items()]
            yield from self._columns(cells, [(self._width - len(_BETWEEN_SIDES)) // 2] * 2, _BETWEEN_SIDES)
        else:
            for side, excerpt in excerpts.items():
                yield from self._paragraph(_marked(excerpt, side), f"  {side}: ")
        for note in entry.notes:
            yield from self._paragraph([(note, None)], "   • ")

    def _paragraph(self, runs: Iterable[Run], opening: str = "") -> Iterator[str]:
        for index, (line, _) in enumerate(self._wrapped(runs, self._width - len(opening))):
            yield (" " * len(opening) if index else opening) + line

    def _columns(self, cells: Sequence[Iterable[Run]], widths: Sequence[int], between: str) -> Iterator[str]:
        for parts in zip_longest(*map(self._wrapped, cells, widths, strict=True), fillvalue=("", 0)):
            padded = (line + " " * (width - length) for (line, length), width in zip(parts, widths, strict=True))
            yield between.join(padded).rstrip()

    def _wrapped(self, runs: Iterable[Run], width: int) -> Iterator[tuple[str, int]]:
        """Each line with its length on the screen."""
        text, styled = "", []
        for piece, style in runs:
            if self._is_coloured and style in _STYLES:
                styled.append((len(text), len(text) + len(piece), _STYLES[style]))
            text += printable(piece)
        # As many whole words as fit, or else the start of a word that is longer than the line.
        for found in re.finditer(rf"\S.{{0,{width - 1}}}(?<=\S)(?!\S)|\S{{{width}}}", text):
            line, (done, stop) = "", found.span()
            for start, end, look in styled:
                if (start := max(start, done)) < (end := min(end, stop)):
                    line, done = line + text[done:start] + click.style(text[start:end], **look), end
            yield line + text[done:stop], len(found[0])


def _marked(excerpt: Excerpt, side: str) -> Iterator[Run]:
    opening, closing = _BRACKETS[side]
    for text, mark in excerpt.pieces:
        if mark in (None, "context"):
            yield text, mark
        elif text:
            yield f"{opening}{text}{closing}", f"{side} {mark}"
