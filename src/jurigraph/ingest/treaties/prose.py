"""Treaties from lines of text, whether those came from text, Markdown, HTML, Word or PDF."""

import datetime
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, pairwise

from jurigraph.errors import InputError
from jurigraph.ingest.dates import parse_date
from jurigraph.ingest.language import is_foreign
from jurigraph.ingest.lines import Line, Page, joined, letters
from jurigraph.ingest.treaties.annexes import annex_articles, untitled_protocol
from jurigraph.ingest.treaties.headings import SIGNATURE, Heading, find_headings, with_contents_marked
from jurigraph.ingest.treaties.notes import sentences_of, with_notes
from jurigraph.ingest.treaties.records import Article, Part, Sentence, Treaty, value_of, with_chapter_headings
from jurigraph.ingest.treaties.rows import CELL_EDGE, with_rows_joined
from jurigraph.ingest.treaties.sentences import CLOSING, ENUMERATOR
from jurigraph.ingest.treaties.translations import with_translation_marked

_TITLE = re.compile(r"(?:Bilateral |Model |Fictional )*(?:Agreement|Treaty|Convention|Accord)\b", re.I)
_LONGEST_NAME = 250
_PREAMBLE = re.compile(
    r"The (?:Government|Kingdom|\w+ Republic|Republic|State|Contracting|Parties)|Preamble|Desiring|Recogni", re.I
)
_TWO_COLUMNS = re.compile(r"^Art\w+\s*(\d+) Art\w+\s*\1$", re.M)
# this 11th day of December, 1996   or   December 11th, 1996
_SIGNED = re.compile(
    r"\b(\d\d?)(?:st|nd|rd|th)?(?: day)?(?: of)? ([a-z]+),? (\d{4})|\b([a-z]+) (\d\d?)(?:st|nd|rd|th)?,? (\d{4})", re.I
)


def is_treaty(page: Page) -> bool:
    """Whether it has articles that count up from the first. A decision only quotes some."""
    lines = [line.text for line in page.lines]
    if not any(line[:3] in ("Art", "ART") for line in lines):
        return False
    headings = find_headings(page.lines)
    numbers = [value_of(re.sub(r"^\d+[.-]|er$", "", h.number)) for h in headings if h.kind == "article"]
    steps = sum(after == before + 1 for before, after in zip([0, *numbers], numbers, strict=False))
    has_title = any(_TITLE.match(line) for line in lines[:8])
    has_parties = sum("Contracting" in line or "Party" in line for line in lines) > len(lines) / 10
    return (steps >= 3 and 1 in numbers[:2]) or bool(numbers and (has_title or (has_parties and len(numbers) > 1)))


def read_treaty_prose(page: Page, treaty_id: str) -> Treaty:
    lines = [line._replace(text=" ".join(line.text.split())) for line in with_rows_joined(page)]
    if len(_TWO_COLUMNS.findall("\n".join(line.text for line in lines))) > 2:
        raise InputError("its lines run across two columns in two languages. Give the English text alone.")
    run_on = sum(_runs_on(before.text, line.text) for before, line in pairwise(lines))
    is_wrapped = page.is_wrapped or run_on > len(lines) / 6
    lines = with_contents_marked(lines)
    contents = [line for line in lines if line.is_contents]
    lines = [line for line in lines if not line.is_contents]
    headings = find_headings(lines)
    first = next((index for index, heading in enumerate(headings) if heading.kind != "annex"), len(headings))
    headings = headings[first:]
    articles = list(_opening(lines[: headings[0].line if headings else None], is_wrapped, bool(headings)))
    if contents:
        entries = with_notes([Sentence(line.text) for line in contents], contents, is_wrapped)
        articles.append(Article(None, None, entries, "contents"))
    articles = with_translation_marked(articles + with_chapter_headings(_body(lines, headings, is_wrapped)))
    return Treaty(treaty_id, _name(articles) or treaty_id, articles, _signed(articles))


def _runs_on(before: str, line: str) -> bool:
    """Whether a line seems to be the rest of the one before. An item and the words that close a list are not."""
    follows_item = ENUMERATOR.match(before) and before.endswith((",", ";"))
    return line[0].islower() and not ENUMERATOR.match(line) and not follows_item


def _name(articles: Sequence[Article]) -> str:
    named = [sentence for article in articles if article.part == "title" for sentence in article.sentences]
    texts = [sentence.text for sentence in named if not re.search("note|hidden", sentence.reference)]
    title = " ".join(texts)
    return title if len(title) < _LONGEST_NAME else next((t for t in texts if _TITLE.match(t) and len(t) > 30), "")


def _signed(articles: Sequence[Article]) -> datetime.date | None:
    for found in _SIGNED.finditer(" ".join(article.text for article in articles if article.part == "closing")):
        with suppress(InputError):
            return parse_date(" ".join(filter(None, found.groups())))
    return None


def _opening(lines: Sequence[Line], is_wrapped: bool, has_articles: bool) -> Iterator[Article]:
    """The title and the preamble; or the whole text, where it has no headings."""
    has_title = not is_wrapped and any(_TITLE.match(line.text) for line in lines)
    english = [index for index, line in enumerate(lines) if not (has_title and is_foreign(line.text))]
    texts = [lines[index].text for index in english]
    starts = (index for index, text in enumerate(texts) if _PREAMBLE.match(text) and not _continues_title(texts, index))
    preamble = next(starts, int(bool(texts and _TITLE.match(texts[0]) and len(texts[0]) < _LONGEST_NAME)))
    parts: list[Part] = ["translation"] * len(lines)
    for position, index in enumerate(english):
        parts[index] = "title" if position < preamble else "preamble" if has_articles else "article"
    for part, group in groupby(zip(parts, lines, strict=True), key=lambda pair: pair[0]):
        yield Article(None, None, sentences_of([line for _, line in group], is_wrapped), part)


def _body(lines: Sequence[Line], headings: Sequence[Heading], is_wrapped: bool) -> Iterator[Article]:
    chapter, is_signed = None, False
    part: Part = "article"
    chapter_word = next((lines[h.line].text[:4].lower() for h in headings if _opens(lines, h, "chapter")), "")
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        head, body = _parted(lines, heading, following.line if following else len(lines))
        number, title = None, heading.title or None
        if heading.kind == "article":
            number = heading.number
            part = part if _opens(lines, heading, "article") else "article"  # the treaty again, in another language
        elif heading.kind == "annex":
            part = "annex"
        elif heading.kind == "chapter" and _opens(lines, heading, chapter_word) and not (is_signed and part == "annex"):
            chapter, title, part = ": ".join(filter(None, (heading.number, title))), None, "article"
        else:  # a section, or a part within a chapter or an annex
            title = joined(head).text
        if part == "annex" and not number:
            yield from (replace(each, chapter=chapter) for each in annex_articles(title, head, body, is_wrapped))
            continue
        is_last = following is None or following.kind == "annex"
        closing = _closing(body, is_last) if part == "article" else len(body)
        sentences = sentences_of(body[:closing], is_wrapped, head)
        yield Article(number, title, sentences, part if number or sentences else "heading", chapter)
        if body[closing:]:
            chapter, is_signed = None, True
            protocol = untitled_protocol(body, closing)
            yield Article(None, None, sentences_of(body[closing:protocol], is_wrapped), "closing")
            yield from annex_articles(None, [], body[protocol:], is_wrapped)


def _opens(lines: Sequence[Line], heading: Heading, word: str) -> bool:
    return lines[heading.line].text.lower().startswith(word)


def _parted(lines: Sequence[Line], heading: Heading, end: int) -> tuple[list[Line], list[Line]]:
    """The lines of a heading, and those under it. Text that runs in takes its notes along."""
    head, body = list(lines[heading.line : heading.body]), list(lines[heading.body : end])
    if not heading.run_in:
        return head, body
    skipped = len(letters(head[0].text)) - len(letters(heading.run_in))
    return [], [Line(heading.run_in, notes=tuple((offset - skipped, note) for offset, note in head[0].notes)), *body]


def _closing(lines: Sequence[Line], is_last: bool) -> int:
    for index, line in enumerate(lines):
        if CLOSING.match(line.text) or (is_last and SIGNATURE.match(line.text.partition(CELL_EDGE)[0])):
            return index
    return len(lines)


def _continues_title(lines: Sequence[str], index: int) -> bool:
    return index > 0 and (
        lines[index].isupper() != (lines[index] == "PREAMBLE")
        or bool(re.search(r"(?i)\b(?:between|and|of)$", lines[index - 1]))
    )
