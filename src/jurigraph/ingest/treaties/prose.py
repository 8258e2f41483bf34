"""Treaties from lines of text, whether those came from text, Markdown, HTML, Word or PDF."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from jurigraph.errors import InputError
from jurigraph.ingest.dates import parse_date
from jurigraph.ingest.language import is_foreign
from jurigraph.ingest.lines import Page
from jurigraph.ingest.treaties.headings import SIGNATURE, Heading, contents_end, find_headings
from jurigraph.ingest.treaties.records import Article, Part, Treaty, value_of
from jurigraph.ingest.treaties.sentences import ENUMERATOR, split_sentences

_TITLE = re.compile(r"(?:Bilateral |Model |Fictional )*(?:Agreement|Treaty|Convention|Accord)\b", re.I)
_PREAMBLE = re.compile(
    r"The (?:Government|Kingdom|\w+ Republic|Republic|State|Contracting|Parties)|Preamble|Desiring|Recogni", re.I
)
_CLOSING = re.compile(r"I(?i:n (?:witness|faith) (?:whereof|thereof|of))|D(?i:one (?:at|in|on))\b")
_TWO_COLUMNS = re.compile(r"^Art\w+\s*(\d+) Art\w+\s*\1$", re.M)
_PAGE_NUMBER = re.compile(r"[-–\s]*\d{1,3}[-–\s]*|Page \d+(?: of \d+)?|.*(?:\.\s?){4,}\s*\d+")
_SIGNED = re.compile(r"(\d\d?)(?:st|nd|rd|th)?(?: day)?(?: of)? (\w+),? (\d{4})")


def is_treaty(page: Page) -> bool:
    """Whether it has articles that count up from the first. A decision only quotes some."""
    lines = [line.text for line in page.lines]
    if not any(line[:3] in ("Art", "ART") for line in lines):
        return False
    numbers = [value_of(re.sub(r"^\d+[.-]|er$", "", h.number)) for h in find_headings(lines) if h.kind == "article"]
    steps = sum(after == before + 1 for before, after in zip([0, *numbers], numbers, strict=False))
    has_title = any(_TITLE.match(line) for line in lines[:8])
    has_parties = sum("Contracting" in line or "Party" in line for line in lines) > len(lines) / 10
    return (steps >= 3 and 1 in numbers[:2]) or bool(numbers and (has_title or (has_parties and len(numbers) > 1)))


def read_treaty_prose(page: Page, treaty_id: str) -> Treaty:
    lines = [" ".join(line.text.split()) for line in page.lines]
    if len(_TWO_COLUMNS.findall("\n".join(lines))) > 2:
        raise InputError("its lines run across two columns in two languages. Give the English text alone.")
    is_wrapped = (
        page.is_wrapped or sum(line[0].islower() and not ENUMERATOR.match(line) for line in lines) > len(lines) / 6
    )
    lines = [line for line in lines if not _PAGE_NUMBER.fullmatch(line)]
    headings = find_headings(lines)
    if listed := contents_end(headings, lines):
        lines = lines[: headings[0].line] + lines[headings[listed - 1].line + 1 :]
        headings = find_headings(lines)
    first = next((index for index, heading in enumerate(headings) if heading.kind != "annex"), len(headings))
    articles = list(_articles(lines, headings[first:], is_wrapped))
    if any(is_foreign(article.text) for article in articles if article.part == "article"):
        articles = _english_only(articles) or articles
    title = next((article.text for article in articles if article.part == "title"), "")
    named = [sentence.text for article in articles if article.part == "title" for sentence in article.sentences]
    name = title if len(title) < 250 else next((text for text in named if _TITLE.match(text) and len(text) > 30), "")
    treaty = Treaty(treaty_id, name or treaty_id, articles)
    closing = next((article.text for article in articles if article.part == "closing"), "")
    if signed := _SIGNED.search(closing):
        with suppress(InputError):
            treaty.signed = parse_date(" ".join(signed.groups()))
    return treaty


def _articles(lines: Sequence[str], headings: Sequence[Heading], is_wrapped: bool) -> Iterator[Article]:
    def made(number: str | None, title: str | None, body: Sequence[str], part: Part) -> Iterator[Article]:
        if sentences := split_sentences(body, is_wrapped):
            yield Article(number or None, title or None, sentences, part, chapter)

    chapter = None
    opening = lines[: headings[0].line if headings else None]
    if not is_wrapped and any(_TITLE.match(line) for line in opening):
        opening = [line for line in opening if not is_foreign(line)]  # a title in the other language
    starts = (i for i, line in enumerate(opening) if _PREAMBLE.match(line) and not _continues_title(opening, i))
    preamble = next(starts, int(bool(opening and _TITLE.match(opening[0]) and len(opening[0]) < 250)))
    yield from made(None, None, opening[:preamble], "title")
    yield from made(None, None, opening[preamble:], "preamble" if headings else "article")
    part: Part = "article"
    chapter_word = next((lines[h.line][:4].lower() for h in headings if lines[h.line][:7].lower() == "chapter"), None)
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        body = [heading.run_in, *lines[heading.body : following.line if following else None]]
        if heading.kind == "chapter" and chapter_word in (None, lines[heading.line][:4].lower()):
            chapter, part = f"{heading.number}: {heading.title}".rstrip(": "), "article"
        elif heading.kind == "annex":
            part = "annex"
        elif heading.kind == "article" and lines[heading.line][:7].lower() != "article":
            part = "article"  # the same treaty again, in another language
        is_last = following is None or following.kind == "annex"
        closing = next(
            (index for index, line in enumerate(body) if _CLOSING.match(line) or (is_last and SIGNATURE.match(line))),
            len(body),
        )
        closing = closing if part == "article" else len(body)
        yield from made(heading.number if heading.kind == "article" else None, heading.title, body[:closing], part)
        if body[closing:]:
            chapter = None
            yield from made(None, None, body[closing:], "closing")


def _continues_title(lines: Sequence[str], index: int) -> bool:
    return index > 0 and (
        lines[index].isupper() != (lines[index] == "PREAMBLE")
        or bool(re.search(r"(?i)\b(?:between|and|of)$", lines[index - 1]))
    )


def _english_only(articles: Sequence[Article]) -> list[Article]:
    """Of a treaty printed in two languages one after the other, the English version."""
    english = [article for article in articles if article.part != "article" or not is_foreign(article.text)]
    for article in english:
        if article.part != "article":
            article.sentences = [sentence for sentence in article.sentences if not is_foreign(sentence.text)]
    kept = [article for article in english if article.sentences]
    is_whole = sum(article.part == "article" for article in kept) >= sum(a.part == "article" for a in articles) / 3
    return kept if is_whole else []
