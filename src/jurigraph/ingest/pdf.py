"""PDF files with a text layer."""

import re
from collections import Counter
from threading import Lock

from jurigraph.errors import InputError
from jurigraph.ingest.files import clean
from jurigraph.ingest.lines import Page, plain_lines

MAX_PAGES = 5000
_EDGE = 3  # lines at the top and at the bottom of a page that may be running heads
_PAGE_NUMBER = re.compile(r"(?:Page\s+)?[-–—\[\s]*\d{1,4}(?:\s*(?:of|/)\s*\d+)?[-–—\]\s]*", re.I)
_CONTENT = re.compile(r"(?:article\s+\S+|\(?\w{1,3}[.)])", re.I)
_pdfium_lock = Lock()  # PDFium is not thread-safe


def read_pdf(data: bytes) -> Page:
    pages = [[line.strip() for line in text.split("\n") if line.strip()] for text in _page_texts(data)]
    if sum(len(line) for page in pages for line in page) < 40 * len(pages):
        raise InputError("it is a scan with no text layer. Run OCR on it first, for instance with ocrmypdf.")
    return Page(plain_lines(without_running_heads(pages)), is_wrapped=True)


def without_running_heads(pages: list[list[str]]) -> list[str]:
    """Drop page numbers, and what recurs at the edge of most of the pages nearby."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    edges = [{shape(line) for line in page[:_EDGE] + page[-_EDGE:]} for page in pages]
    kept = []
    for number, page in enumerate(pages):
        nearby = edges[max(0, number - 3) : number + 4]
        seen = Counter(line for edge in nearby for line in edge)
        for position, line in enumerate(page):
            from_edge = min(position, len(page) - 1 - position)
            recurs = seen[shape(line)] >= max(2, len(nearby) / 2) and not _CONTENT.fullmatch(line)
            if not (from_edge < _EDGE and recurs) and not (from_edge == 0 and _PAGE_NUMBER.fullmatch(line)):
                kept.append(line)
    return kept


def _page_texts(data: bytes) -> list[str]:
    import pypdfium2

    if b"%%EOF" not in data[-2048:]:
        raise InputError("the PDF is cut short, or is not a PDF. Download it again.")
    try:
        with _pdfium_lock, pypdfium2.PdfDocument(data) as document:
            if len(document) > MAX_PAGES:
                raise InputError(f"its {len(document)} pages are over the limit of {MAX_PAGES}. Split it.")
            texts = [page.get_textpage().get_text_range() for page in document]
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError("the PDF is encrypted. Save a copy without the password.") from error
        raise InputError(f"the PDF is damaged ({error}). Download it again.") from error
    # PDFium marks a hyphen at the end of a line with one of these.
    return [clean(re.sub("[\ufffe\x02]", "-\n", text)) for text in texts]
