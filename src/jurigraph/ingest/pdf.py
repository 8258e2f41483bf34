"""PDF files with a text layer."""

import re
from threading import Lock
from typing import Any

from jurigraph.errors import InputError
from jurigraph.ingest.files import clean
from jurigraph.ingest.lines import Page, plain_lines
from jurigraph.ingest.paging import PrintedLine, without_running_heads
from jurigraph.ingest.pdf_notes import with_footnotes_at_their_marks

MAX_PAGES = 5000
_FEWEST_CHARACTERS = 40  # on an average page that has a text layer
_SUPERSCRIPT = 0.8  # of the height of its line, at most
# PDFium marks a hyphen at the end of a line with U+FFFE or U+0002, and puts no line feed after it.
_HYPHENS = str.maketrans("\ufffe\x02", "--")
_LINE = re.compile("[^\\s\ufffe\x02][^\r\n\ufffe\x02]*[\ufffe\x02]?|[\ufffe\x02]")
_NUMBER = re.compile(r"\d+")
_pdfium_lock = Lock()  # PDFium is not thread-safe


def read_pdf(data: bytes, is_treaty: bool) -> Page:
    """A treaty has its footnotes at their marks, where the type shows which they are."""
    pages, pictures = _pages(data)
    if sum(len(line.text) for page in pages for line in page) < _FEWEST_CHARACTERS * len(pages):
        raise InputError("it is a scan with no text layer. Run OCR on it first, for instance with ocrmypdf.")
    blank = [str(number) for number, page in enumerate(pages, 1) if not page]
    if len(blank) > len(pages) / 2:
        raise InputError(
            f"pages {', '.join(blank)} have no text layer. Run OCR on it first, for instance with ocrmypdf."
        )
    pages = without_running_heads(pages)
    if is_treaty:
        for number in pictures:
            pages[number] = [PrintedLine(f"[Page {number + 1} is a picture, and its text was not read.]")]
        return Page(with_footnotes_at_their_marks(pages), is_wrapped=True)
    return Page(plain_lines(clean(line.text) for page in pages for line in page), is_wrapped=True)


def _pages(data: bytes) -> tuple[list[list[PrintedLine]], list[int]]:
    """The lines of each page, and which pages have an image but no text."""
    import pypdfium2

    if b"%%EOF" not in data[-2048:]:
        raise InputError("the PDF is cut short, or is not a PDF. Download it again.")
    try:
        with _pdfium_lock, pypdfium2.PdfDocument(data) as document:
            if len(document) > MAX_PAGES:
                raise InputError(f"its {len(document)} pages are over the limit of {MAX_PAGES}. Split it.")
            pages = [_lines(page.get_textpage()) for page in document]
            blank = (number for number, page in enumerate(pages) if not page)
            images = [pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]
            return pages, [number for number in blank if list(document[number].get_objects(images))]
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError("the PDF is encrypted. Save a copy without the password.") from error
        raise InputError(f"the PDF is damaged ({error}). Download it again.") from error


def _lines(text_page: Any) -> list[PrintedLine]:
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex

    last = text_page.count_chars() - 1

    def place(offset: int) -> tuple[float, float]:
        """A character's height, and where its foot is."""
        index = FPDFText_GetCharIndexFromTextIndex(text_page, offset)
        _, bottom, _, top = text_page.get_charbox(min(max(index, 0), last), loose=True)
        return top - bottom, bottom

    lines: list[PrintedLine] = []
    for found in _LINE.finditer(text_page.get_text_range()):
        text = found[0].rstrip().translate(_HYPHENS)
        height, baseline = max(place(found.start() + offset) for offset in (0, len(text) // 2, len(text) - 1))
        raised = tuple(
            number.span()
            for number in _NUMBER.finditer(text)
            if place(found.start() + number.start())[0] < _SUPERSCRIPT * height
        )
        line = PrintedLine(text, baseline, height, raised)
        lines[-1:] = _rejoined(lines[-1], line) if lines else [line]
    return lines


def _rejoined(before: PrintedLine, line: PrintedLine) -> list[PrintedLine]:
    """PDFium ends a line after a superscript, whether in the text or at the head of a note."""
    opens_note = before.text.isdecimal() and before.height < _SUPERSCRIPT * line.height
    raised = ((0, len(before.text)),) if opens_note else before.raised
    if not raised or raised[-1][1] < len(before.text) or abs(before.baseline - line.baseline) > 0.7 * line.height:
        return [before, line]
    start = before.text + ("" if line.text[0] in ".,;:)”’" else " ")
    raised += tuple((len(start) + first, len(start) + end) for first, end in line.raised)
    return [PrintedLine(start + line.text, line.baseline, max(before.height, line.height), raised)]
