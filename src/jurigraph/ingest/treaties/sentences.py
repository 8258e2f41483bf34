"""The lines of one article, as sentences with their paragraph references."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from textwrap import wrap

from jurigraph.ingest.treaties.records import Sentence

_LONGEST = 5000  # characters; only tables of tariffs come near it
_LABEL = r"\d{1,2}(?:\s?(?:bis|ter))?|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5}|aa|bb|cc"
# (a)  a)  a.  1.  2 .  1.2  1-  –  •
ENUMERATOR = re.compile(
    rf"\(\s?(?P<closed>{_LABEL})\s?\)\.?\s*"
    rf"|(?P<decimal>\d{{1,2}}(?:\.\d{{1,2}})+)[.)]?\s+(?!per\s?cent|million|billion|%)"
    rf"|(?P<open>{_LABEL})(?:\s?\.?\)\.?\s*|\s?\.(?:\s+|$|(?=[A-Z][a-z]|[\"“]))|\s?[-–/]\s+)"
    r"|[-–—•·*\x83]+(?:\s+|$|(?=[^\W\d]))"
)
_ENDS_CLAUSE = re.compile(r"(?:[.;:!?]|[.;:][\"”’)]|[;,] ?(?:and|or|and/or),?|:\s?[-–—])\s*\d{0,2}$")
_ENDS_ITEM = re.compile(r"(?:,|\b(?:means?|includes?|following|and|or))$")
_AWAITS_NUMBER = re.compile(
    r"(?:paragraphs?|articles?|sections?|items?|clauses?|\d|\(\w{1,3}\),? (?:and|or|to))$", re.I
)
_INLINE_ITEM = re.compile(
    rf"(?:[;:]|[;,] (?:and|or),?|[a-z]{{2}}\.)\s+(?=\((?:{_LABEL})\)\s|(?:{_LABEL})\)\s|\d{{1,2}}\.\s+[A-Z])"
)
_RECITAL = r"(?:Desiring|Recogni[sz]ing|Intending|Considering|Convinced|Reaffirming|Conscious|Have agreed)\b"
_FULL_STOP = re.compile(rf"[.?!][\"”’)]?\s+(?=[\"“]?[A-Z])|[,;]\s+(?={_RECITAL})")
_ABBREVIATION = re.compile(r"(?:\b(?:[A-Z]|Nos?|Arts?|para|Mrs?|Ms|Dr|St|Ltd|Co|Inc|cf|viz|Sgd)|\w\.\w|^\W*\w{1,3})$")
_HYPHENATED = re.compile(
    r"(?:non|self|vice|most|favou?red|know|secretary|ad|sub|co|pre|post|long|short|by|third)$", re.I
)


def split_sentences(lines: Sequence[str], is_wrapped: bool) -> list[Sentence]:
    sentences: list[Sentence] = []
    outline = _Outline()
    for paragraph in _paragraphs(lines, is_wrapped):
        for item in _cut(paragraph, (match.end() for match in _inline_items(paragraph))):
            is_item = False
            while label := ENUMERATOR.match(item):
                outline.enter(label["closed"] or label["decimal"] or label["open"], sentences)
                item, is_item = item[label.end() :], True
            if not is_item and sentences and sentences[-1].text.endswith(".") and item[:1].isupper():
                outline.leave_list()
            stops = (m.end() for m in _FULL_STOP.finditer(item) if not _is_abbreviation(item, m.start()))
            for text in _cut(item, stops):
                pieces = wrap(text, _LONGEST, break_on_hyphens=False) if len(text) > _LONGEST else [text]
                sentences += [Sentence(piece, outline.reference, outline.lead_in) for piece in pieces]
    return sentences


def _is_abbreviation(text: str, stop: int) -> bool:
    return bool(_ABBREVIATION.search(text, max(0, stop - 8), stop))


def _inline_items(paragraph: str) -> Iterator[re.Match[str]]:
    for match in _INLINE_ITEM.finditer(paragraph):
        # Not "paragraphs (a), (b), and (c)", nor "Art. 5. The".
        if not re.search(r"(?:\(\w{1,3}\)|\b(?:A|pa|N))$", paragraph[max(0, match.start() - 6) : match.start()]):
            yield match


def _cut(text: str, ends: Iterator[int]) -> list[str]:
    edges = [0, *ends, len(text)]
    return [piece for start, end in pairwise(edges) if (piece := text[start:end].strip())]


def _paragraphs(lines: Sequence[str], is_wrapped: bool) -> list[str]:
    """Rejoin what a margin, a page or careless markup broke."""
    lines = [" ".join(line.split()) for line in lines if line.strip()]
    whole = " ".join(lines)
    width = sorted(map(len, lines))[len(lines) * 3 // 4] if lines else 0
    paragraphs: list[list[str]] = []
    for number, line in enumerate(lines):
        if not number or _starts_paragraph(lines[number - 1], line, width if is_wrapped else None):
            paragraphs.append([line])
        elif broken := re.search(r"([^\W\d]+)-$", paragraphs[-1][-1][-40:]):
            keeps = _HYPHENATED.fullmatch(broken[1]) or not line[0].islower() or f"{broken[0]}{line[:3]}" in whole
            paragraphs[-1][-1] = paragraphs[-1][-1][: None if keeps else -1] + line
        else:
            paragraphs[-1].append(line)
    return [" ".join(parts) for parts in paragraphs]


def _starts_paragraph(before: str, line: str, width: int | None) -> bool:
    tail = before[-24:]
    ends_clause = bool(_ENDS_CLAUSE.search(tail)) and not re.search(r"[^.;:\d]\d+$|\d\.\d+$", tail)
    is_short = width is None or len(before) < 0.8 * width
    if ENUMERATOR.fullmatch(before):
        return False
    if ENUMERATOR.match(line):
        return ends_clause or (not _AWAITS_NUMBER.search(tail) and (is_short or bool(_ENDS_ITEM.search(tail))))
    if line[0].islower():
        return ends_clause and is_short and not (width and tail[-1] not in ";:")
    if ends_clause:
        return tail[-1] in ";:" or is_short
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

    @property
    def reference(self) -> str:
        labels = [label for _, label, _ in self._levels if label]
        return "".join(
            label if not index and label[0].isdigit() else f"({label})" for index, label in enumerate(labels)
        )

    @property
    def lead_in(self) -> str:
        return self._levels[-1][2] if self._levels else ""

    def enter(self, label: str | None, before: Sequence[Sentence]) -> None:
        style = self._style(label or "")
        styles = [level[0] for level in self._levels]
        if style in styles:
            lead_in = self._levels[styles.index(style)][2]
            del self._levels[styles.index(style) :]
        else:
            if style == "number" and label not in ("1", None):
                self._levels.clear()
            opens_list = before and not before[-1].text.endswith((".", ";"))
            lead_in = before[-1].text if opens_list else ""
        self._levels.append((style, label or "", lead_in))

    def leave_list(self) -> None:
        if self._levels and self._levels[-1][2]:
            self._levels.pop()

    def _style(self, label: str) -> str:
        if not label or label[0].isdigit():
            return "dash" if not label else "decimal" if "." in label else "number"
        case = "lower" if label.islower() else "upper"
        # (i) is a letter when it follows (h).
        follows_letter = any(
            style == f"{case} letter" and len(label) == 1 and ord(last[0]) + 1 == ord(label)
            for style, last, _ in self._levels
        )
        return f"{case} roman" if set(label.lower()) <= set("ivx") and not follows_letter else f"{case} letter"
