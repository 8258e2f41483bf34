"""The items of a protocol or an annex, each under the heading that names the article it qualifies."""

import re
from collections.abc import Iterator, Sequence

from jurigraph.ingest.lines import Line
from jurigraph.ingest.treaties.headings import CONTINUES, VERB
from jurigraph.ingest.treaties.notes import sentences_of
from jurigraph.ingest.treaties.records import Article
from jurigraph.ingest.treaties.rows import is_row
from jurigraph.ingest.treaties.sentences import ENUMERATOR

ITEM_HEADING = re.compile(
    r"""
    (?P<label>\(?(?:\d{1,2}|[IVX]{1,4}|[A-Za-z])\s?[.)-]+\s*)?                  # (2)
    (?:Ad|Add|Addendum\ to|Re|To|Regarding|Concerning|Referring\ to|As\ regards
      |(?:With|In)\ (?:reference|respect|regards?|relation)\ (?:to|of))[.:]?\s+  # With reference to
    (?:(?:sub-?)?paragraphs?\ [^.;:]{1,30}?\ of\ )?(?:the\ )?                    # paragraph 2 of
    Art(?:icles?|\.)\s*\(?(?P<article>\d{1,3}|(?-i:[IVXL]{1,6})\b)               # Article 3
    """,
    re.I | re.X,
)
"""Matches the start of an item's title or of its first sentence; `article` is the first number that it names."""
_LONGEST_HEADING = 120
# On signing   Upon the signature of   At the time of signing
_PROTOCOL_OPENING = re.compile(r"(?:On|Upon|At) (?:the )?(?:time of (?:the )?)?sign(?:ing|ature)\b")


def annex_articles(
    title: str | None, heading: Sequence[Line], lines: Sequence[Line], is_wrapped: bool
) -> list[Article]:
    """What stands under an annex's `title`, then each item. `heading` is the lines that the title came from."""
    articles = []
    start = 0
    for index, is_title in [*_item_starts(lines), (len(lines), False)]:
        sentences = sentences_of(lines[start:index], is_wrapped, heading)
        if title or sentences:
            articles.append(Article(None, title, sentences, "annex"))
        heading = lines[index : index + is_title]
        title, start = heading[0].text if heading else None, index + is_title
    return articles


def untitled_protocol(lines: Sequence[Line], closing: int) -> int:
    """Where a protocol with no title starts, after the closing formula's first line; or else the end of the lines."""
    openings = (index for index in range(closing + 1, len(lines)) if _PROTOCOL_OPENING.match(lines[index].text))
    return next(openings, len(lines))


def _item_starts(lines: Sequence[Line]) -> Iterator[tuple[int, bool]]:
    """Where each item starts, and whether that line is its title as opposed to its first sentence."""
    next_label, before = None, ""
    for index, line in enumerate(lines):
        found = None if is_row(line.text) or CONTINUES.search(before[-20:]) else ITEM_HEADING.match(line.text)
        label = found["label"] or "" if found else ""
        if found and (label or line.text[0].isupper()) and _is_title(lines, index):
            next_label = None
            yield index, True
        elif found and (re.search(r"\d", label) or (not label and line.text[0].isupper())):
            next_label = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), label.strip())
            yield index, False
        elif next_label and line.text.startswith(f"{next_label} "):  # the next item, which names no article
            next_label = None
            yield index, False
        before = line.text


def _is_title(lines: Sequence[Line], index: int) -> bool:
    text, following = lines[index].text, lines[index + 1].text if index + 1 < len(lines) else ""
    runs_on = CONTINUES.search(text[-20:]) or (following[:1].islower() and not ENUMERATOR.match(following))
    return lines[index].is_heading or not (len(text) > _LONGEST_HEADING or VERB.search(text) or runs_on)
