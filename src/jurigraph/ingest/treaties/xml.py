"""Treaties in the XML of EDIT (World Trade Institute) and of ToTA (Texts of Trade Agreements)."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from jurigraph.errors import InputError
from jurigraph.ingest.dates import parse_date
from jurigraph.ingest.files import clean
from jurigraph.ingest.lines import BREAK, Line, Note, letters, plain_lines
from jurigraph.ingest.markup import Element, set_apart, text_of
from jurigraph.ingest.treaties.annexes import annex_articles
from jurigraph.ingest.treaties.headings import is_annex_title
from jurigraph.ingest.treaties.notes import note_sentences, sentences_of
from jurigraph.ingest.treaties.records import Article, Part, Treaty, with_chapter_headings

_PARTS: dict[str, Part] = {
    "body": "article",
    "title": "title",
    "preface": "title",
    "preamble": "preamble",
    "conclusion": "closing",
    "attachments": "annex",
    "attachment": "annex",
    "protocol": "annex",
}
_TOTA_PARTS: dict[str, Part] = {"preamble": "preamble", "conclusion": "closing", "annex": "annex", "protocol": "annex"}
_CONTAINERS = {"div", *_PARTS}
_NOTE_LABEL = re.compile(r"(?:\((\d{1,3})\)|(\*+))\s*")
_CITES = re.compile(r"(?:paragraphs?|articles? ?\w*|\d|\) (?:and|or|to)) ?$", re.I)
_SHORTEST_TAIL = 6  # "Annex:"; anything shorter may repeat by chance


def read_treaty_xml(root: Element, treaty_id: str) -> Treaty:
    main, edit = root.find("main"), _EditReader()
    articles = with_chapter_headings(_tota_articles(root) if main is None else edit.articles(main, "preamble", None))
    parties = root.findall("meta/partyisocode") or root.findall("meta/parties_original/partyisocode")
    codes = sorted({party.text.strip().upper() for party in parties if party.text and party.text.strip()})
    treaty = Treaty(treaty_id, (root.findtext("meta/name") or treaty_id).strip(), articles, parties=codes)
    treaty.doubled_tails = edit.doubled_tails
    with suppress(InputError):
        treaty.signed = parse_date(root.findtext("meta/date_signed") or "")
    return treaty


class _EditReader:
    def __init__(self) -> None:
        self.doubled_tails = 0

    def articles(self, element: Element, part: Part, chapter: str | None) -> Iterator[Article]:
        kind = element.get("type", "")
        part = "annex" if kind == "annex" else _PARTS.get(element.tag, part)
        part = "article" if kind == "article" and part == "preamble" else part
        number, title = _number(element, "num"), _attribute(element, "title")
        if kind in ("chapter", "part", "section") and part == "article" and not chapter:
            number, title, chapter = None, None, _heading(number, title)
            yield Article(None, None, [], "heading", chapter)
        elif kind != "article":
            written = _attribute(element, "num")
            number, title = (
                None,
                _heading(f"{kind.title()} {written}" if written and " " not in written else written, title),
            )
        head = Article(number, title, [], part, chapter)
        lines, notes, is_first = _lines(element.text), [], True
        for child in [*element, None]:
            if child is not None and child.get("type") == "foot_note":
                notes.append(self._paragraph(child))
            elif child is not None and child.tag not in _CONTAINERS:
                lines += self._paragraph(child)
            else:
                if is_first or lines or notes:
                    yield from _under_heading(head, lines, notes, is_article=kind == "article")
                lines, notes, is_first = [], [], False
                if child is not None:
                    yield from self.articles(child, part, chapter)
            if child is not None:
                lines += _lines(child.tail)

    def _paragraph(self, element: Element) -> list[Line]:
        for inner in element.iterdescendants("br", "li", "p"):
            set_apart(inner)
        whole = clean(text_of(element)).strip()
        single = _without_doubled_tail(whole)
        self.doubled_tails += len(single) < len(whole)
        return plain_lines(single.split(BREAK))


def _lines(text: str | None) -> list[Line]:
    if not text or text.isspace():
        return []
    return plain_lines(clean(text).split(BREAK))


def _without_doubled_tail(text: str) -> str:
    """Where a paragraph had a link, EDIT's export repeats it from there, with no space: `in Article 4.Article 4.`"""
    ending, end = text[-_SHORTEST_TAIL:], len(text) - _SHORTEST_TAIL
    while end > 0 and (found := text.rfind(ending, max(0, len(text) // 2 - _SHORTEST_TAIL), end)) >= 0:
        first, tail = text[: found + len(ending)], text[found + len(ending) :]
        if first.endswith(tail) and not tail[0].isspace() and any(map(str.isalpha, tail)) and not tail.isalnum():
            return first
        end = found + len(ending) - 1
    return text


def _under_heading(head: Article, lines: list[Line], notes: list[list[Line]], is_article: bool) -> list[Article]:
    unmarked = [note for each in notes if each and not _anchor(note := _note(each), lines)]
    if head.part in ("annex", "closing") and not is_article:
        articles = list(_attachments(head, lines))
    else:
        articles = [replace(head, sentences=sentences_of(lines, is_wrapped=False))]
    articles = articles or [replace(head, sentences=[])]
    articles[-1].sentences += [sentence for note in unmarked for sentence in note_sentences(note, "", False)]
    if head.part == "article" and not is_article and not articles[0].sentences:
        articles[0].part = "heading"
    return [article for article in articles if article.number or article.title or article.sentences]


def _attachments(head: Article, lines: Sequence[Line]) -> Iterator[Article]:
    """EDIT mostly gives the titles of protocols and annexes as plain paragraphs, some in the closing formula."""
    lines = [line._replace(text=" ".join(line.text.split())) for line in lines]
    starts = [index for index, line in enumerate(lines) if is_annex_title(line.text)]
    opening = lines[: starts[0] if starts else None]
    if head.part == "annex":
        yield from annex_articles(head.title, [], opening, is_wrapped=False)
    else:
        yield replace(head, sentences=sentences_of(opening, is_wrapped=False))
    for start, end in pairwise([*starts, len(lines)]):
        yield from annex_articles(lines[start].text, [lines[start]], lines[start + 1 : end], is_wrapped=False)


def _note(lines: list[Line]) -> Note:
    label = _NOTE_LABEL.match(lines[0].text)
    if not label or label.end() == len(lines[0].text):
        return Note("footnote", lines)
    return Note(f"footnote {label[1] or label[2]}", [Line(lines[0].text[label.end() :]), *lines[1:]])


def _anchor(note: Note, lines: list[Line]) -> bool:
    """Hang a note on its mark, if just one `(2)` in the lines neither numbers a paragraph nor cites one."""
    label = note.name.partition(" ")[2]
    mark = re.compile(re.escape(f"({label})" if label.isdecimal() else label))
    places = [
        (index, found.end())
        for index, line in enumerate(lines if label else ())
        for found in mark.finditer(line.text, 1)
        if not _CITES.search(line.text[: found.start()][-20:])
    ]
    if len(places) != 1:
        return False
    index, end = places[0]
    before = len(letters(lines[index].text[: end - len(label) - 2 * label.isdecimal()]))
    lines[index] = lines[index]._replace(notes=(*lines[index].notes, (before, note)))
    return True


def _tota_articles(root: Element) -> Iterator[Article]:
    for chapter in root.iterfind("body/*"):
        written, title = _attribute(chapter, "number"), _attribute(chapter, "name")
        heading = f"{written or ''} {title or ''}".strip().lower()
        part: Part = next((named for word, named in _TOTA_PARTS.items() if heading.startswith(word)), "article")
        name = _heading(_number(chapter, "number"), title) if part == "article" else None
        if name:
            yield Article(None, None, [], "heading", name)
        elif heading not in ("", "preamble", "conclusion"):  # those two are ToTA's words, not the treaty's
            yield Article(None, _heading(written, title), [], part)
        texts: list[tuple[str | None, str | None, str | None]] = [(None, None, chapter.text)]
        for inner in chapter:
            texts += [(_number(inner, "number"), _attribute(inner, "name"), text_of(inner)), (None, None, inner.tail)]
        for number, title, text in texts:
            sentences = sentences_of(plain_lines(clean(text or "").split("\n")), is_wrapped=True)
            if number or title or sentences:
                yield Article(number, title, sentences, part, name)


def _attribute(element: Element, name: str) -> str | None:
    return " ".join(clean(element.get(name, "")).split()) or None


def _number(element: Element, name: str) -> str | None:
    return re.sub(r"(?i)^(?:article|chapter|title|part)\s*|[.:]$", "", _attribute(element, name) or "") or None


def _heading(number: str | None, title: str | None) -> str | None:
    return ": ".join(filter(None, (number, title))) or None
