"""One document file, of any format, as a decision or a treaty."""

import re
from pathlib import Path

from jurigraph.errors import InputError
from jurigraph.ingest.decisions import Decision, has_court_title, read_decision
from jurigraph.ingest.docx import read_docx
from jurigraph.ingest.files import MAX_DOCUMENT_BYTES, check_size, clean, decode, reading
from jurigraph.ingest.formex import FORMEX_ROOTS, read_formex
from jurigraph.ingest.lines import Page, plain_lines
from jurigraph.ingest.markup import parse_xml, read_html
from jurigraph.ingest.pdf import read_pdf

_TEXT_SUFFIXES = {".txt", ".text", ".md", ".markdown"}
_HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
DOCUMENT_SUFFIXES = {*_TEXT_SUFFIXES, *_HTML_SUFFIXES, ".xml", ".pdf", ".docx"}
_HTML_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|body|p[ >])", re.I)


def read_document(path: Path) -> Decision:
    with reading(path):
        page = _read_page(path)
        if not page.lines:
            raise InputError("it holds no text. Save or download it again.")
        decision = read_decision(page, re.sub(r"\.(?:[a-z]{2}|ENG)(?:\.fmx|\.page)?$", "", path.stem))
        is_web_page = path.suffix.lower() in (*_HTML_SUFFIXES, ".xml")
        if is_web_page and len(decision.paragraphs) < 3 and not (has_court_title(page) and len(decision.text) > 500):
            raise InputError("the page holds no decision and no treaty. Save the page that shows the full text.")
        return decision


def text_page(text: str) -> Page:
    return Page(plain_lines(clean(text).split("\n")))


def _read_page(path: Path) -> Page:
    check_size(path, MAX_DOCUMENT_BYTES)
    suffix = path.suffix.lower()
    if suffix not in DOCUMENT_SUFFIXES:
        raise InputError(f"files of this type are not read. Save it as one of {', '.join(sorted(DOCUMENT_SUFFIXES))}.")
    if suffix == ".docx":
        return read_docx(path)
    data = path.read_bytes()
    if suffix == ".pdf":
        return read_pdf(data)
    text = decode(data)
    if suffix in _HTML_SUFFIXES or _HTML_START.match(text):
        return read_html(text)
    if suffix != ".xml":
        return text_page(text)
    root = parse_xml(data)
    if root.tag in FORMEX_ROOTS:
        return read_formex(root)
    raise InputError(f"XML with the root <{root.tag}> is not read. Give Formex, XHTML, EDIT or ToTA.")
