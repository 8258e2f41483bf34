"""Treaties in the XML of EDIT (World Trade Institute) and of ToTA (Texts of Trade Agreements)."""

import re
from collections.abc import Iterator
from contextlib import suppress

from jurigraph.errors import InputError
from jurigraph.ingest.dates import parse_date
from jurigraph.ingest.files import clean
from jurigraph.ingest.lines import BREAK
from jurigraph.ingest.markup import Element, set_apart, text_of
from jurigraph.ingest.treaties.records import Article, Part, Treaty
from jurigraph.ingest.treaties.sentences import split_sentences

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
_CONTAINERS = {"div", *_PARTS}


def read_treaty_xml(root: Element, treaty_id: str) -> Treaty:
    main = root.find("main")
    articles = list(_tota_articles(root) if main is None else _edit_articles(main, "preamble", None))
    parties = root.findall("meta/partyisocode") or root.findall("meta/parties_original/partyisocode")
    codes = sorted({party.text.strip().upper() for party in parties if party.text and party.text.strip()})
    treaty = Treaty(treaty_id, (root.findtext("meta/name") or treaty_id).strip(), articles, parties=codes)
    with suppress(InputError):
        treaty.signed = parse_date(root.findtext("meta/date_signed") or "")
    return treaty


def _edit_articles(element: Element, part: Part, chapter: str | None) -> Iterator[Article]:
    kind = element.get("type", "")
    part = "annex" if kind == "annex" else _PARTS.get(element.tag, part)
    part = "article" if kind == "article" and part == "preamble" else part
    number, title = _attribute(element, "num"), _attribute(element, "title")
    if kind in ("chapter", "part", "section") and part == "article" and not chapter:
        chapter = _chapter_name(number, title)
    lines = [element.text or ""]
    for child in [*element, None]:
        if child is None or child.tag in _CONTAINERS:
            if sentences := split_sentences(clean(BREAK.join(lines)).split(BREAK), is_wrapped=False):
                yield Article(number if kind == "article" else None, title, sentences, part, chapter)
            lines = []
        if child is not None:
            if child.tag in _CONTAINERS:
                yield from _edit_articles(child, part, chapter)
            else:
                for inner in child.iterdescendants("br", "li", "p"):
                    set_apart(inner)
                lines.append(text_of(child))
            lines.append(child.tail or "")


def _tota_articles(root: Element) -> Iterator[Article]:
    for chapter in root.iterfind("body/chapter"):
        heading = f"{chapter.get('number', '')} {chapter.get('name', '')}".strip().lower()
        part: Part = "article"
        for pattern, named in (("preamble", "preamble"), ("conclusion", "closing"), ("annex|protocol", "annex")):
            part = named if re.match(pattern, heading) else part  # type: ignore[assignment]
        name = _chapter_name(_attribute(chapter, "number"), _attribute(chapter, "name")) if part == "article" else None
        for article in chapter.iter("article"):
            if sentences := split_sentences(clean(text_of(article)).split("\n"), is_wrapped=True):
                yield Article(_attribute(article, "number"), _attribute(article, "name"), sentences, part, name)


def _attribute(element: Element, name: str) -> str | None:
    value = " ".join(clean(element.get(name, "")).split())
    return (
        value if name in ("title", "name") else re.sub(r"(?i)^(?:article|chapter|title|part)\s*|[.:]$", "", value)
    ) or None


def _chapter_name(number: str | None, title: str | None) -> str:
    return f"{number}: {title or ''}".rstrip(": ") if number else title or ""
