"""One document file, of any format, as a decision or a treaty."""

import re
from pathlib import Path

from jurigraph.errors import InputError, NotWantedError
from jurigraph.ids import CELEX
from jurigraph.ingest.decisions import Decision, has_court_title, read_decision
from jurigraph.ingest.files import MAX_DOCUMENT_BYTES, check_size, clean, decode, reading
from jurigraph.ingest.formex import FORMEX_ROOTS, read_formex
from jurigraph.ingest.html import read_html
from jurigraph.ingest.language import is_foreign, language_of
from jurigraph.ingest.lines import Page, plain_lines, running_text
from jurigraph.ingest.markdown import read_markdown
from jurigraph.ingest.markup import Element, parse_xml, text_of
from jurigraph.ingest.paging import unpaged_text
from jurigraph.ingest.pdf import read_pdf
from jurigraph.ingest.treaties.prose import is_treaty, read_treaty_prose
from jurigraph.ingest.treaties.records import Treaty
from jurigraph.ingest.treaties.xml import read_treaty_xml
from jurigraph.ingest.word.text import read_docx

_TEXT_SUFFIXES = {".txt", ".text", ".md", ".markdown"}
_HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
DOCUMENT_SUFFIXES = {*_TEXT_SUFFIXES, *_HTML_SUFFIXES, ".xml", ".pdf", ".docx"}
_HTML_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|body|p[ >])", re.I)


def read_document(path: Path, kind: str | None = None) -> Decision | Treaty:
    """`kind` is `decision` or `treaty`. By default the content decides."""
    with reading(path):
        stem = re.sub(r"\.(?:en|fr|de|cs|ENG|FRA)(?:\.fmx|\.page)?$", "", path.stem)
        page = read_page(path, as_treaty=kind == "treaty")
        if not isinstance(page, Page):
            return _checked(read_treaty_xml(page, stem))
        is_court = has_court_title(page) or CELEX.search(stem.upper())
        if kind == "treaty" and has_court_title(page):
            raise InputError("it is a court's decision, not a treaty. Use `similar` or `recommend` for decisions.")
        if kind is None and not is_court and is_treaty(page):
            kind, page = "treaty", read_page(path, as_treaty=True)
            assert isinstance(page, Page)
        if kind == "treaty":
            return _checked(read_treaty_prose(page, stem))
        decision = read_decision(page, stem)
        is_web_page = path.suffix.lower() in (*_HTML_SUFFIXES, ".xml")
        if is_web_page and not kind and len(decision.paragraphs) < 3 and not (is_court and len(decision.text) > 500):
            raise InputError(
                "the page holds no decision and no treaty. Save the page that shows the full text, or pass --kind."
            )
        return decision


def read_treaty(path: Path) -> Treaty:
    treaty = read_document(path, "treaty")
    assert isinstance(treaty, Treaty)
    return treaty


def read_text(path: Path) -> str:
    """The text of a draft, which need be neither a decision nor a treaty."""
    with reading(path):
        page = read_page(path, as_treaty=False)
        return "\n".join(line.text for line in page.lines) if isinstance(page, Page) else text_of(page)


def _checked(treaty: Treaty) -> Treaty:
    if not any(article.part != "title" for article in treaty.own_articles):
        raise NotWantedError("it names a treaty but has none of its text. Give the full text.", "no text")
    text = treaty.text
    if sum(len(article.text) for article in treaty.own_articles if is_foreign(article.text)) > len(text) / 2:
        raise NotWantedError(
            f"it is not in English (it reads as {language_of(text)!r}), and the treaty models know only English. "
            "Give the English version.",
            "a treaty that is not in English",
        )
    return treaty


def text_page(text: str) -> Page:
    return Page(plain_lines(clean(text).split("\n")))


def read_page(path: Path, as_treaty: bool) -> Page | Element:
    """Lines of text, or the root of a treaty's XML. A treaty's lines keep their notes and tables."""
    page = _parse(path, as_treaty)
    if isinstance(page, Page) and not page.lines:
        raise InputError("it holds no text. Save or download it again.")
    return page


def _parse(path: Path, as_treaty: bool) -> Page | Element:
    check_size(path, MAX_DOCUMENT_BYTES)
    suffix = path.suffix.lower()
    if suffix not in DOCUMENT_SUFFIXES:
        raise InputError(f"files of this type are not read. Save it as one of {', '.join(sorted(DOCUMENT_SUFFIXES))}.")

    def as_wanted(page: Page) -> Page:
        return page if as_treaty else running_text(page)

    if suffix == ".docx":
        return as_wanted(read_docx(path))
    data = path.read_bytes()
    if suffix == ".pdf":
        return read_pdf(data, as_treaty)
    text = decode(data)
    if suffix in _HTML_SUFFIXES or (_HTML_START.match(text) and not suffix.startswith(".m")):
        return as_wanted(read_html(text, as_treaty))
    if suffix in (".md", ".markdown"):
        return as_wanted(read_markdown(text))
    if suffix != ".xml":
        return Page(unpaged_text(text)) if as_treaty else text_page(text)
    root = parse_xml(data)
    if root.tag == "treaty":
        return root
    if root.tag in FORMEX_ROOTS:
        return running_text(read_formex(root))
    raise InputError(f"XML with the root <{root.tag}> is not read. Give Formex, XHTML, EDIT or ToTA.")
