"""The two drafts as Word files, opened for comparing."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from jurigraph.errors import InputError
from jurigraph.ingest.documents import read_page
from jurigraph.ingest.lines import Page
from jurigraph.ingest.markup import Element
from jurigraph.ingest.treaties.rows import with_rows_joined
from jurigraph.ingest.word.package import W, child
from jurigraph.ingest.word.styles import Styles
from jurigraph.treaties.reports.redline.archive import LINK, Links, Part, load
from jurigraph.treaties.reports.redline.elements import NOTE_MARKS, element, prepend, raised
from jurigraph.treaties.reports.redline.flattening import flatten
from jurigraph.treaties.reports.redline.formatting import PAGE_PARTS
from jurigraph.treaties.reports.redline.layout import laid_out
from jurigraph.treaties.reports.redline.plain import plain_archive
from jurigraph.treaties.reports.redline.records import Draft

_WITHOUT_PARAGRAPH_LINES = (".pdf", ".xml")  # a PDF's lines end at its margin, and XML has its numbers in attributes

PagePart = tuple[str, str]
"""The tag of a reference to a header or a footer, and its type: `default`, `first` or `even`."""


class Source:
    """One draft's parts, flattened. A part that the file lacks is an empty element."""

    def __init__(self, archive: Part, links: Links) -> None:
        main = archive.related("officeDocument")
        assert main
        self.archive, self.main = archive, main
        self.document = flatten(links.parse(main))
        self.parts = {
            role: flatten(links.parse(part)) if (part := main.related(role)) else element(role)
            for role in ("styles", "numbering", "footnotes", "endnotes")
        }
        self._notes = {
            (note.tag, note.get(f"{W}id")): note for role in ("footnotes", "endnotes") for note in self.parts[role]
        }
        for mark in self.document.iter(*NOTE_MARKS):
            if (note := self.note(mark)) is not None and mark.get(f"{W}customMarkFollows") is None:
                _show_number(note, NOTE_MARKS[mark.tag])
        self._page_parts = {
            link_id: flatten(links.parse(part))
            for link_id in dict.fromkeys(each.get(LINK, "") for each in self.document.iter(*PAGE_PARTS))
            if (part := links.part(link_id))
        }
        self._shown: dict[Element, dict[PagePart, Element]] = {}
        shown: dict[PagePart, Element] = {}
        for section in self.document.iter(f"{W}sectPr"):
            self._shown[section] = shown = shown | {
                (each.tag, each.get(f"{W}type", "default")): self._page_parts[each.get(LINK, "")]
                for each in section.iter(*PAGE_PARTS)
                if each.get(LINK) in self._page_parts
            }

    @property
    def body(self) -> Element | None:
        """The main text."""
        return child(self.document, "body")

    @property
    def stories(self) -> list[Element]:
        """The parts that hold text."""
        return [self.document, self.parts["footnotes"], self.parts["endnotes"], *self._page_parts.values()]

    @cached_property
    def styles(self) -> Styles:
        """The file's own styles."""
        return Styles(self.parts["styles"])

    def note(self, mark: Element | None) -> Element | None:
        """The footnote or endnote that a mark stands for."""
        return None if mark is None else self._notes.get((W + NOTE_MARKS[mark.tag], mark.get(f"{W}id")))

    def page_parts(self, section: Element | None) -> dict[PagePart, Element]:
        """A section's headers and footers, with those that it takes over from earlier sections."""
        return {} if section is None else self._shown[section]


def open_sources(drafts: tuple[Draft, Draft], links: Links) -> list[Source]:
    """Like is compared with like: two Word files as they are, two texts by their lines, any other pair as read."""
    treaties = [draft.treaty for draft in drafts]
    a, b = drafts
    if not (a.source and b.source) or a.suffix != b.suffix or a.suffix in _WITHOUT_PARAGRAPH_LINES:
        return [Source(plain_archive(laid_out(treaty), treaty, treaties), links) for treaty in treaties]
    sources = []
    for draft in drafts:
        with _as_file(draft) as path:
            if draft.suffix == ".docx":
                archive = load(path)
            else:
                page = read_page(path, as_treaty=True)
                assert isinstance(page, Page)
                archive = plain_archive(with_rows_joined(page), draft.treaty, treaties)
            sources.append(Source(archive, links))
    return sources


def _show_number(note: Element, kind: str) -> None:
    """Some programs leave out a note's own number. LibreOffice then misses a deletion at the note's start."""
    if note.find(f".//{W}{kind}Ref") is None and (first := child(note, "p")) is not None:
        prepend(first, [raised(element(f"{kind}Ref"))])


@contextmanager
def _as_file(draft: Draft) -> Iterator[Path]:
    """The readers take paths."""
    with TemporaryDirectory() as folder:
        path = Path(folder, f"draft{draft.suffix}")
        path.write_bytes(draft.source or b"")
        try:
            yield path
        except InputError as error:
            raise InputError(f"{draft.treaty.id}{draft.suffix}: {error}") from error
