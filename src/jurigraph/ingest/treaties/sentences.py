"""The lines of one article, as sentences with their paragraph references."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from textwrap import wrap

from jurigraph.ingest.lines import STRUCK_OUT
from jurigraph.ingest.numerals import spelled
from jurigraph.ingest.treaties.records import Sentence, value_of
from jurigraph.ingest.treaties.rows import is_row

_LONGEST = 5000  # characters; only tables of tariffs come near it
_LABEL = r"\d{1,2}(?:\s?(?:bis|ter))?|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5}|aa|bb|cc"
# (a)  a)  a.  1.  2 .  1.2  1-  –  •
ENUMERATOR = re.compile(
    rf"\(\s?(?P<closed>{_LABEL})\s?\)\.?\s*"
    rf"|(?P<decimal>\d{{1,2}}(?:\.\d{{1,2}})+)[.)]?\s+(?!per\s?cent|million|billion|%)"
    rf"|(?P<open>{_LABEL})(?:\s?\.?\)\.?\s*|\s?\.(?:\s+|$|(?=[A-Z][a-z]|[\"“]))|\s?[-–/]\s+)"
    r"|[-–—•·*\x83]+(?:\s+|$|(?=[^\W\d]))"
)
# 100.  (2024)  Such a number may be a year or an amount, so it numbers an item only where it continues a list.
_LONG_ENUMERATOR = re.compile(r"\(?(\d{3,5})[.)]\s+")
_WIDEST_GAP = 20  # between the numbers of a list, where items were deleted
CLOSING = re.compile(r"I(?i:n (?:witness|faith) (?:whereof|thereof|of))|D(?i:one (?:at|in|on))\b")
_ENDS_CLAUSE = re.compile(r"(?:[.;:!?]|[.;:][\"”’)\]]|[;,] ?(?:and|or|and/or),?|:\s?[-–—])\s*\d{0,2}$")
_ENDS_ITEM = re.compile(r"(?:,|\b(?:means?|includes?|following|and|or))$")
_AWAITS_NUMBER = re.compile(r"(?:paragraphs?|articles?|sections?|items?|clauses?|\(\w{1,3}\),? (?:and|or|to))$", re.I)
_STRUCK = re.compile(rf"{re.escape(STRUCK_OUT)}(?:[^][]|\[[^][]*\])*\]")
_BROKEN_WORD = re.compile(r"[^\W\d]+-$")
_WITH_HYPHEN = re.compile(r"\b([^\W\d]+-)(?=(.{1,3}))")
_INITIALS = re.compile(r"[A-Z]\. ?[A-Z]\.")
_BULLET = "–"
_INLINE_ITEM = re.compile(
    rf"(?:[;:]|[;,] (?:and|or),?|\.(?<=[a-z]{{2}}\.))\s+(?=\((?:{_LABEL})\)\s|(?:{_LABEL})\)\s|\d{{1,2}}\.\s+[A-Z])"
)
_RECITAL = r"(?:Desiring|Recogni[sz]ing|Intending|Considering|Convinced|Reaffirming|Conscious|Have agreed)\b"
_FULL_STOP = re.compile(rf"[.?!][\"”’)\]]?\s+(?=[\"“\[]?[A-Z]|{re.escape(STRUCK_OUT)}[A-Z])|[,;]\s+(?={_RECITAL})")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|Nos?|Arts?|para|Mrs?|Ms|Dr|St|Ltd|Co|Inc|cf|viz|Sgd)|\w\.\w|^\W*\w{1,3}|^\d+)$"
)
_HYPHENATED = re.compile(
    r"(?:non|self|vice|most|favou?red|know|secretary|ad|sub|co|pre|post|long|short|by|third)$", re.I
)


def split_sentences(lines: Sequence[str], is_wrapped: bool) -> list[Sentence]:
    """Every word goes into a sentence and every enumerator into a reference. A table's row stays in one piece."""
    sentences: list[Sentence] = []
    outline = _Outline()
    for paragraph in _paragraphs(lines, is_wrapped):
        if is_row(paragraph):
            has_label_cell = bool(ENUMERATOR.fullmatch(paragraph.partition("|")[0]))
            text = paragraph if has_label_cell else _after_enumerators(paragraph, outline, sentences)
            sentences += _placed(text, outline)
            continue
        for item in _cut(paragraph, (match.end() for match in _inline_items(paragraph))):
            text = _after_enumerators(item, outline, sentences)
            if text == item and sentences and sentences[-1].text.endswith(".") and item[:1].isupper():
                outline.leave_list()
            stops = (m.end() for m in _FULL_STOP.finditer(text) if not _is_abbreviation(text, m.start()))
            for sentence in _cut(text, stops):
                sentences += _placed(sentence, outline)
    return sentences


def _placed(text: str, outline: _Outline) -> list[Sentence]:
    pieces = wrap(text, _LONGEST, break_on_hyphens=False) if len(text) > _LONGEST else [text]
    return [Sentence(piece, outline.reference, outline.lead_in) for piece in pieces]


def _after_enumerators(item: str, outline: _Outline, sentences: list[Sentence]) -> str:
    """Enter an item's enumerators. One that no text would carry in its reference becomes a sentence itself."""
    start = done = 0
    if (found := _LONG_ENUMERATOR.match(item)) and outline.is_continued_by(int(found[1])):
        outline.enter(found[1], sentences)
        done = found.end()
    while (found := ENUMERATOR.match(item, done)) and not _INITIALS.match(item, done):
        label = _label(found)
        if done > start and outline.would_close(label):
            sentences += _placed(item[start:done].strip(), outline)
            start = done
        outline.enter(label, sentences)
        done = found.end()
    return item[done:] or item[start:]


def _label(enumerator: re.Match[str]) -> str:
    return enumerator["closed"] or enumerator["decimal"] or enumerator["open"] or _BULLET


def _is_abbreviation(text: str, stop: int) -> bool:
    return bool(_ABBREVIATION.search(text, max(0, stop - 8), stop))


def _inline_items(paragraph: str) -> Iterator[re.Match[str]]:
    for match in _INLINE_ITEM.finditer(paragraph):
        # Not "paragraphs (a), (b), and (c)", nor "Art. 5. The".
        if not re.search(r"(?:\(\w{1,3}\)|\b(?:Art|para|Nos))$", paragraph[max(0, match.start() - 6) : match.start()]):
            yield match


def _cut(text: str, ends: Iterator[int]) -> list[str]:
    """Words that are struck out stay together, so that none of them loses its mark."""
    if STRUCK_OUT in text:
        struck = {offset for span in _STRUCK.finditer(text) for offset in range(span.start() + 1, span.end())}
        ends = (end for end in ends if end not in struck)
    edges = [0, *ends, len(text)]
    return [piece for start, end in pairwise(edges) if (piece := text[start:end].strip())]


def _paragraphs(lines: Sequence[str], is_wrapped: bool) -> list[str]:
    """Rejoin what a margin, a page or careless markup broke."""
    lines = [" ".join(line.split()) for line in lines if line.strip()]
    is_broken = any(line[-1] == "-" for line in lines)
    hyphenated = {"".join(parts) for parts in _WITH_HYPHEN.findall(" ".join(lines))} if is_broken else set()
    due: set[str] = set()  # the labels that would continue a list
    width = sorted(map(len, lines))[len(lines) * 3 // 4] if lines else 0
    paragraphs: list[list[str]] = []
    for number, line in enumerate(lines):
        if not number or _starts_paragraph(lines[number - 1], line, width if is_wrapped else None, due):
            paragraphs.append([line])
            if found := ENUMERATOR.match(line):
                due.discard(label := _label(found))
                due.add(_successor(label))
        elif broken := _BROKEN_WORD.search(paragraphs[-1][-1][-40:]):
            keeps = _HYPHENATED.fullmatch(broken[0][:-1]) or not line[0].islower() or broken[0] + line[:3] in hyphenated
            paragraphs[-1][-1] = paragraphs[-1][-1][: None if keeps else -1] + line
        else:
            paragraphs[-1].append(line)
    return [" ".join(parts) for parts in paragraphs]


@cache
def _successor(label: str) -> str:
    if label.isdecimal():
        return str(int(label) + 1)
    return spelled(value_of(label) + 1, "lowerRoman") if value_of(label) and label[1:] else chr(ord(label[0]) + 1)


def _starts_paragraph(before: str, line: str, width: int | None, due: set[str]) -> bool:
    if is_row(before) or is_row(line):
        return True
    tail = before[-24:]
    ends_clause = bool(_ENDS_CLAUSE.search(tail)) and not re.search(r"[^.;:\d]\d+$|\d\.\d+$", tail)
    is_short = width is None or len(before) < 0.8 * width
    if ENUMERATOR.fullmatch(before):
        return False
    if found := ENUMERATOR.match(line):
        if tail[-1].isdigit() and not ends_clause:  # "Annex 1" and paragraph "3.", or "Article 5" and "(2) of"
            opens_sentence = line[found.end() :][:1].isupper()
            return (opens_sentence and is_short) or (_label(found) in due and (opens_sentence or is_short))
        return ends_clause or (not _AWAITS_NUMBER.search(tail) and (is_short or bool(_ENDS_ITEM.search(tail))))
    if line[0].islower():
        return ends_clause and is_short and not (width and tail[-1] not in ";:")
    if ends_clause:
        return tail[-1] in ";:" or is_short or bool(CLOSING.match(line))
    if tail.endswith(","):
        return bool(re.match(r"(?:[A-Z][a-z]+ing|[A-Z]+ING|Convinced|Conscious|Aware|Have|HAVE)\b", line)) and is_short
    # A heading or a name on a line of its own, unless a small word shows that more is to come.
    return (width is None or len(before) < 0.55 * width) and not re.search(
        r"\b[a-z]{1,3}$|\b(?:with|from|under|that|other|either|each|this|Contracting)$", tail
    )


class _Outline:
    """The open enumerations of an article, outermost first."""

    def __init__(self) -> None:
        self._levels: list[tuple[str, str, str]] = []  # style, label, lead-in
        self.reference = self.lead_in = ""

    def _changed(self) -> None:
        written = [f"({label})" for _, label, _ in self._levels]
        if written and written[0][1].isdigit():
            written[0] = written[0][1:-1]
        self.reference, self.lead_in = "".join(written), self._levels[-1][2] if written else ""

    def is_continued_by(self, number: int) -> bool:
        return any(
            style == "number" and label.isdecimal() and 0 < number - int(label) <= _WIDEST_GAP
            for style, label, _ in self._levels
        )

    def would_close(self, label: str) -> bool:
        """Whether entering a label would end the innermost level."""
        style = self._style(label)
        return any(level[0] == style for level in self._levels) or (style == "number" and label != "1")

    def enter(self, label: str, before: Sequence[Sentence]) -> None:
        style = self._style(label)
        styles = [level[0] for level in self._levels]
        if style in styles:
            lead_in = self._levels[styles.index(style)][2]
            del self._levels[styles.index(style) :]
        else:
            if style == "number" and label != "1":
                self._levels.clear()
            opens_list = before and not before[-1].text.endswith((".", ";"))
            lead_in = before[-1].text if opens_list else ""
        self._levels.append((style, label, lead_in))
        self._changed()

    def leave_list(self) -> None:
        if self._levels and self._levels[-1][2]:
            self._levels.pop()
            self._changed()

    def _style(self, label: str) -> str:
        if label == _BULLET or label[0].isdigit():
            return "dash" if label == _BULLET else "decimal" if "." in label else "number"
        case = "lower" if label.islower() else "upper"
        if label.strip("ivxIVX"):
            return f"{case} letter"
        # (i) is a letter when it follows (h).
        follows_letter = any(
            style == f"{case} letter" and len(label) == 1 and ord(last[0]) + 1 == ord(label)
            for style, last, _ in self._levels
        )
        return f"{case} roman" if not follows_letter else f"{case} letter"
