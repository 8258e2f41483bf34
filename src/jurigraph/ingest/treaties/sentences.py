"""The lines of one article, as sentences with their paragraph references."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from textwrap import wrap

from jurigraph.ingest.lines import STRUCK_OUT
from jurigraph.ingest.treaties.outline import BULLET, Outline, list_goes_on, successor
from jurigraph.ingest.treaties.records import Sentence
from jurigraph.ingest.treaties.rows import is_row

_LONGEST = 5000  # characters; only tables of tariffs come near it
_LABEL = r"\d{1,2}(?:\s?(?:bis|ter))?|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5}|aa|bb|cc"
# (a)  a)  a.  1.  2 .  1.2  1-  1,  –  •
ENUMERATOR = re.compile(
    rf"\(\s?(?P<closed>{_LABEL})\s?\)\.?\s*"
    rf"|(?P<decimal>\d{{1,2}}(?:\.\d{{1,2}})+)[.)]?\s+(?!per\s?cent|million|billion|%)"
    rf"|(?P<open>{_LABEL})(?:\s?\.?\)\.?\s*|\s?\.(?:\s+|$|(?=[A-Z][a-z]|[\"“]))|\s?[-–—/]\s+)"
    r"|(?P<comma>\d{1,2}),\s+(?=[\"“]?[A-Z])(?!Art|Annex|Chapter|Para|Section)"
    r"|[-–—•·*\x83]+(?:\s+|$|(?=[^\W\d]))"
)
# 100.  (2024)  Such a number may be a year or an amount, so it numbers an item only where it continues a list.
_LONG_ENUMERATOR = re.compile(r"\(?(\d{3,5})[.)]\s+")
CLOSING = re.compile(r"I(?i:n (?:witness|faith) (?:whereof|thereof|of))|D(?i:one (?:at|in|on))\b")
_ENDS_CLAUSE = re.compile(r"(?:[.;:!?]|[.;:][\"”’)\]]|[;,] ?(?:and|or|and/or),?|:\s?[-–—])\s*\d{0,2}$")
_ENDS_ITEM = re.compile(r"(?:,|\b(?:means?|includes?|following|and|or))$")
_AWAITS_NUMBER = re.compile(r"(?:paragraphs?|articles?|sections?|items?|clauses?|\(\w{1,3}\),? (?:and|or|to))$", re.I)
_AWAITS_WORD = re.compile(r"\b[a-z]{1,3}$|\b(?:with|from|under|that|which|other|either|each|this|Contracting)$")
_CLOSES_LIST = re.compile(r"(?:which|who|shall|provided|unless|except|but)\b", re.I)
_DEFINITION = re.compile(
    r"""
    (?:For\ the\ purposes?\ of\ [^,]{1,40},\ )?
    (?:(?:[Tt]he\ (?:term|word|expression)s?\ )?["“‘][^"”’]{1,60}["”’]       # The term "day"
      |(?!(?i:which|who|that|but|and|or|provided|this|such|by|it)\b)          # not: which means, by any means
       (?:(?!by\ |any\ |other\ )[\w()-]+\ ){0,7}[\w()-]+(?<!\bby)(?<!\bany)(?<!other)  # Investor of a Party
    )
    (?:,[^.;:]{1,90},)?                                                     # , with respect to a Party,
    \ (?:shall\ mean|means|includes|refers\ to|has\ the\ meaning)\b
    """,
    re.X,
)
_LOOKAHEAD = 30  # labels, within which a list goes on if it does at all
_SHORT = 0.8  # of a full line, below which no margin ended it
_STRUCK = re.compile(rf"{re.escape(STRUCK_OUT)}(?:[^][]|\[[^][]*\])*\]")
_BROKEN_WORD = re.compile(r"[^\W\d]+-$")
_WITH_HYPHEN = re.compile(r"\b([^\W\d]+-)(?=(.{1,3}))")
_INITIALS = re.compile(r"[A-Z]\. ?[A-Z]\.")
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
    """Every word goes into a sentence and every enumerator into a reference. A table's row stays in one piece.

    An empty line stands for space between two paragraphs.
    """
    sentences: list[Sentence] = []
    outline = Outline()
    paragraphs, follows_item = _paragraphs(lines, is_wrapped), False
    for paragraph, ahead in zip(paragraphs, _labels_ahead(paragraphs), strict=True):
        if is_row(paragraph):
            has_label_cell = bool(ENUMERATOR.fullmatch(paragraph.partition("|")[0]))
            text = paragraph if has_label_cell else _after_enumerators(paragraph, outline, sentences)
            sentences += _placed(text, outline)
            continue
        for item in _cut(paragraph, (match.end() for match in _inline_items(paragraph))):
            text = _after_enumerators(item, outline, sentences)
            if text == item:
                _place_unnumbered(item, sentences[-1].text if sentences else "", follows_item, outline, ahead)
            follows_item = text != item
            stops = (m.end() for m in _FULL_STOP.finditer(text) if not _is_abbreviation(text, m.start()))
            for sentence in _cut(text, stops):
                sentences += _placed(sentence, outline)
    return sentences


def _place_unnumbered(text: str, before: str, follows_item: bool, outline: Outline, ahead: Sequence[str]) -> None:
    """A new definition, a new sentence and the words that close a list are no part of its last item."""
    if _DEFINITION.match(text) and not (follows_item and before.endswith(":")):
        outline.start_definition(ahead)
    elif (before.endswith(".") and text[0].isupper()) or (follows_item and _may_close_list(before, text)):
        outline.leave_list(ahead)


def _may_close_list(item: str, text: str) -> bool:
    """With no punctuation after the item, only the words tell this from a sentence that markup broke."""
    if item.endswith((",", ";", ".")):
        return True
    return bool(_CLOSES_LIST.match(text)) and item[-1] not in ":-" and not _AWAITS_WORD.search(item[-24:])


def _labels_ahead(lines: Sequence[str]) -> list[tuple[str, ...]]:
    """For each line, the labels that open the next lines that have one."""
    ahead: list[tuple[str, ...]] = [()]
    for line in reversed(lines):
        found = ENUMERATOR.match(line)
        ahead.append((_label(found), *ahead[-1][: _LOOKAHEAD - 1]) if found else ahead[-1])
    return ahead[-2::-1]


def _placed(text: str, outline: Outline) -> list[Sentence]:
    pieces = wrap(text, _LONGEST, break_on_hyphens=False) if len(text) > _LONGEST else [text]
    return [Sentence(piece, outline.reference, outline.lead_in) for piece in pieces]


def _after_enumerators(item: str, outline: Outline, sentences: list[Sentence]) -> str:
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
    return enumerator["closed"] or enumerator["decimal"] or enumerator["open"] or enumerator["comma"] or BULLET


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
    after_space = [not before.strip() for before, line in pairwise(["", *lines]) if line.strip()]
    lines = [" ".join(line.split()) for line in lines if line.strip()]
    is_broken = any(line[-1] == "-" for line in lines)
    hyphenated = {"".join(parts) for parts in _WITH_HYPHEN.findall(" ".join(lines))} if is_broken else set()
    due: dict[str, bool] = {}  # the labels that would continue a list, and whether words led into it
    item = ""  # the label of the open paragraph, if it is an item of such a list
    width = sorted(map(len, lines))[len(lines) * 3 // 4] if lines else 0
    paragraphs: list[list[str]] = []
    for number, (line, ahead) in enumerate(zip(lines, _labels_ahead(lines), strict=True)):
        before, found = lines[number - 1], ENUMERATOR.match(line)
        margin = width if is_wrapped and not after_space[number] else None
        if found:
            changes_list = _opens_list(before, _label(found), ahead)
        else:
            may_close = bool(item) and _may_close_list(before, line) and _ends_early(paragraphs[-1], line, margin)
            changes_list = may_close and not list_goes_on(item, ahead)
        if not number or changes_list or _starts_paragraph(before, line, margin, due):
            paragraphs.append([line])
            item = ""
            if found:
                label = _label(found)
                is_led_into = due.pop(label, number > 0 and not before.endswith((".", ";")))
                due[successor(label)] = is_led_into
                item = label if is_led_into else ""
        elif broken := _BROKEN_WORD.search(paragraphs[-1][-1][-40:]):
            keeps = _HYPHENATED.fullmatch(broken[0][:-1]) or not line[0].islower() or broken[0] + line[:3] in hyphenated
            paragraphs[-1][-1] = paragraphs[-1][-1][: None if keeps else -1] + line
        else:
            paragraphs[-1].append(line)
    return [" ".join(parts) for parts in paragraphs]


def _opens_list(before: str, label: str, ahead: Sequence[str]) -> bool:
    """A lead-in may fill its line and have no colon. Then the second item shows that this is the first."""
    is_cited = before[-1].isdigit() or _AWAITS_NUMBER.search(before[-24:]) or ENUMERATOR.fullmatch(before)
    return label in ("a", "i") and not is_cited and list_goes_on(label, ahead)


def _ends_early(paragraph: Sequence[str], line: str, width: int | None) -> bool:
    """Whether its last line had room for the next word. An indented item has a narrower measure of its own."""
    if width is None:
        return True
    measure = min(width, max(map(len, paragraph[-3:-1]), default=width))
    return len(f"{paragraph[-1]} {line.partition(' ')[0]}") < _SHORT * measure


def _starts_paragraph(before: str, line: str, width: int | None, due: Container[str]) -> bool:
    if is_row(before) or is_row(line):
        return True
    tail = before[-24:]
    ends_clause = bool(_ENDS_CLAUSE.search(tail)) and not re.search(r"[^.;:\d]\d+$|\d\.\d+$", tail)
    is_short = width is None or len(before) < _SHORT * width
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
    return (width is None or len(before) < 0.55 * width) and not _AWAITS_WORD.search(tail)
