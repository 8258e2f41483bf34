"""Finding a remark's words in the redline."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from rapidfuzz import fuzz

from jurigraph.ingest.lines import STRUCK_OUT
from jurigraph.ingest.markup import Element
from jurigraph.ingest.treaties.records import Treaty
from jurigraph.ingest.word.package import W
from jurigraph.ingest.word.styles import Styles
from jurigraph.treaties.reports.redline.elements import NOTE_MARKS, outermost, paragraph_of, style_holder
from jurigraph.treaties.reports.redline.records import Span

TEXTS = (f"{W}t", f"{W}delText")
# What the readers add or take away: spaces, invisible characters, the bars between cells, hyphens at line ends.
_LEFT_OUT = re.compile("[\\s|\u00ad\u200b\u2060\ufeff-]+")
_STRUCK = re.compile(rf"({re.escape(STRUCK_OUT)})((?:[^][]|\[[^][]*\])*)\]")  # struck words may have brackets
_SURROUNDINGS = 500  # characters before and after an article's sentences, where its heading and notes lie
_LONGEST_NUMBER = 2  # words, as in `Item 12:`
_LEAST_MATCH = 4  # characters; any text has a shorter run in common with any other
_LEAST_SHARE = 1 / 3  # of a sentence, in such runs; with less, its comment goes to the start of its article


class Point(NamedTuple):
    """A place in the body, in its order."""

    position: int
    """Of a run among the body's runs."""
    offset: int
    """In the run's text. An object, such as a note's mark, is one character long."""


class Place(NamedTuple):
    """A stretch of the body."""

    start: Point
    end: Point


class _Stretch(NamedTuple):
    position: int
    text: str | None
    """None for the text of a note or a text box, which all stands at the run that holds it."""


class Reading:
    """One draft's text as it stands in the redline."""

    def __init__(
        self, runs: list[Element], notes: Mapping[Element, Element], styles: Styles, absent: str, treaty: Treaty
    ) -> None:
        """`absent` is the tag of the changes that this draft does not have: `w:ins` for the first."""
        self._runs, self._notes, self._styles, self._absent = runs, notes, styles, absent
        self._stretches: list[_Stretch] = []
        self._starts = [0]
        letters = []
        for stretch, text in self._read():
            if bare := _bare(text):
                self._stretches.append(stretch)
                self._starts.append(self._starts[-1] + len(bare))
                letters.append(bare)
        self._text = "".join(letters)
        self._sentences: dict[tuple[str | None, str], list[Span]] = defaultdict(list)
        self._articles: dict[str | None, Span] = {}
        self._follow(treaty)
        self._asked: Counter[tuple[object, ...]] = Counter()

    def place(self, sentence: str, span: Span | None, article: str | None, comment: str) -> Place | None:
        """Where a span of a sentence stands. The same comment, asked again, goes to the sentence's next occurrence."""
        unmarked = _unmarked(sentence)
        bare = _bare(unmarked)
        if not bare or not self._text:
            return None
        first, last = (len(_bare(unmarked[:edge])) for edge in span or (0, len(sentence)))
        if occurrences := self._sentences.get((article, bare)):
            turn = self._asked[article, bare, span, comment]
            self._asked[article, bare, span, comment] += 1
            start, end = occurrences[turn % len(occurrences)]
            return self._between(*(max(start, end - len(bare) + edge) for edge in (first, last)))
        return self._nearest(bare, first, last, article)

    def article_start(self, article: str | None) -> Place | None:
        """The first character of an article's text."""
        start = self._articles.get(article)
        return self._between(start[0], start[0] + 1) if start and self._text else None

    def _read(self) -> Iterator[tuple[_Stretch, str]]:
        """Notes and text boxes follow their paragraph, so that they break no sentence."""
        for paragraph, runs in groupby(enumerate(self._runs), lambda each: paragraph_of(each[1])):
            styled, waiting = style_holder(paragraph), []
            for position, run in runs:
                if not self._is_shown(run, styled):
                    continue
                if text := text_of(run):
                    yield _Stretch(position, text), text
                else:
                    shown = (each for each in self._inner_runs(run) if self._is_shown(each, paragraph_of(each)))
                    waiting.append((_Stretch(position, None), "".join(map(text_of, shown))))
            yield from waiting

    def _is_shown(self, run: Element, paragraph: Element) -> bool:
        return next(run.iterancestors(self._absent), None) is None and not self._styles.is_hidden(run, paragraph)

    def _follow(self, treaty: Treaty) -> None:
        """Find the record's sentences one after another. Of those that recur in an article, keep the changed ones."""
        cursor = 0
        for article in treaty.articles:
            edges = list(self._articles.get(article.label, ()))
            for sentence in article.sentences:
                unmarked = _unmarked(sentence.text)
                if found := self._find(unmarked, cursor):
                    self._sentences[article.label, _bare(unmarked)].append(found)
                    edges += found
                    cursor = found[1]
            self._articles[article.label] = min(edges, default=cursor), max(edges, default=cursor)
        for spans in self._sentences.values():
            if spans[1:]:
                spans[:] = [span for span in spans if self._has_change(*span)] or spans

    def _find(self, sentence: str, cursor: int) -> Span | None:
        """Close after the cursor, perhaps without an automatic number that the reader put before it; else anywhere."""
        bare = _bare(sentence)
        for skipped in range(_LONGEST_NUMBER + 1):
            rest = _bare("".join(sentence.split()[skipped:])) if skipped else bare
            start = self._text.find(rest, cursor, cursor + len(bare) + _SURROUNDINGS)
            if start >= 0 and len(rest) >= _LEAST_SHARE * len(bare):
                return start, start + len(rest)
        if (start := self._text.find(bare, cursor)) < 0:
            start = self._text.rfind(bare)
        return None if start < 0 else (start, start + len(bare))

    def _has_change(self, start: int, end: int) -> bool:
        stretches = self._stretches[bisect_right(self._starts, start) - 1 : bisect_left(self._starts, end)]
        spanned = self._runs[stretches[0].position : stretches[-1].position + 1] if stretches else []
        return any(_is_changed(each) for run in spanned for each in (run, *self._inner_runs(run)))

    def _inner_runs(self, run: Element) -> list[Element]:
        """Those of its notes and text boxes."""
        notes = [self._notes[mark] for mark in outermost(run, *NOTE_MARKS)]
        return [each for holder in (run, *notes) for each in holder.iterdescendants(f"{W}r")]

    def _nearest(self, bare: str, first: int, last: int, article: str | None) -> Place | None:
        """For a heading, sentences that were joined, or one that the reader repaired."""
        low, high = self._articles.get(article, (0, len(self._text)))
        margin = _SURROUNDINGS + len(bare)
        for window_start, window_end in ((max(0, low - margin), high + margin), (0, len(self._text))):
            starts = self._text.rfind(bare, window_start, low + len(bare)), self._text.find(bare, low, window_end)
            if found := [start for start in starts if start >= 0]:
                start = min(found, key=lambda start: max(low - start - len(bare), start - high, 0))
                return self._between(start + first, start + last)
        low = max(0, low - margin)
        window = self._text[low : high + margin]
        best = fuzz.partial_ratio_alignment(bare, window)
        if best is None:
            return None
        around = max(0, best.dest_start - len(bare)), min(len(window), best.dest_end + len(bare))
        blocks = SequenceMatcher(None, bare, window[slice(*around)], autojunk=False).get_matching_blocks()
        long = [block for block in blocks if block.size >= _LEAST_MATCH]
        if sum(block.size for block in long) < _LEAST_SHARE * len(bare):
            return None
        block = max(long, key=lambda each: (each.a <= first and last <= each.a + each.size, each.size))
        if not block.a <= first <= last <= block.a + block.size:
            first, last = block.a, block.a + block.size
        shift = low + around[0] + block.b - block.a
        return self._between(shift + first, shift + last)

    def _between(self, start: int, end: int) -> Place:
        if start == end:
            start, end = start - 1, end + 1
        start, end = (min(max(index, 0), len(self._text) - 1) for index in (start, end - 1))
        first, last = sorted(map(self._point, (start, end)))
        return Place(first, last._replace(offset=last.offset + 1))

    def _point(self, index: int) -> Point:
        """The place before a character."""
        number = bisect_right(self._starts, index) - 1
        position, text = self._stretches[number]
        if text is None:
            return Point(position, 0)
        skipped = index - self._starts[number]
        return Point(position, bisect_right(range(len(text)), skipped, key=lambda end: len(_bare(text[: end + 1]))))


def text_of(run: Element) -> str:
    """A run's own text, deleted or not."""
    return "".join(each.text or "" for each in run.iterchildren(*TEXTS))


def _is_changed(run: Element) -> bool:
    return next(run.iterancestors(f"{W}ins", f"{W}del"), None) is not None


def _bare(text: str) -> str:
    return _LEFT_OUT.sub("", unicodedata.normalize("NFKD", text))


def _unmarked(sentence: str) -> str:
    """With spaces in place of the reader's marks around struck words, so that offsets hold."""
    return _STRUCK.sub(lambda found: f"{' ' * len(found[1])}{found[2]} ", sentence)
