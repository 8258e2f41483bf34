"""The XML parts of a Word file, whatever they are named, in the strict or the transitional dialect."""

import posixpath
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from jurigraph.errors import InputError
from jurigraph.ingest.files import check_archive
from jurigraph.ingest.markup import Element, parse_xml

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STRICT = "{http://purl.oclc.org/ooxml/wordprocessingml/main}"
_BESIDE_THE_DOCUMENT = ("numbering", "styles", "footnotes", "endnotes")


@dataclass
class Package:
    """The parts that hold or shape the text, all in the namespace `W`. An absent part is an empty element."""

    document: Element
    numbering: Element
    styles: Element
    footnotes: Element
    endnotes: Element
    names: dict[str, str]
    """For each of the parts above that the file has, its name in the archive."""
    is_strict: bool
    """The file itself is in the strict dialect, and so are its other parts."""


def open_package(path: Path) -> Package:
    """Find the parts by the file's own relationships; one that it does not list has its usual name."""
    check_archive(path)
    try:
        with zipfile.ZipFile(path) as archive:
            names = _part_names(archive)
            parts = {role: parse_xml(archive.read(name)) for role, name in names.items()}
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise InputError(f"the Word file is damaged ({error}). Save it again.") from error
    if "document" not in parts:
        raise InputError("it is an archive with no Word document in it. Save it again as .docx.")
    roots = [
        _transitional(parts[role]) if role in parts else etree.Element("absent")
        for role in ("document", *_BESIDE_THE_DOCUMENT)
    ]
    document, numbering, styles, footnotes, endnotes = roots
    return Package(document, numbering, styles, footnotes, endnotes, names, parts["document"].tag.startswith(_STRICT))


def child(element: Element | None, path: str) -> Element | None:
    """The element at a path such as `pPr/numPr`, whose steps are in Word's namespace."""
    return None if element is None else element.find(W + path.replace("/", f"/{W}"))


def value(element: Element | None, path: str) -> str | None:
    """The `w:val` of the element at a path."""
    found = child(element, path)
    return None if found is None else found.get(f"{W}val")


def _part_names(archive: zipfile.ZipFile) -> dict[str, str]:
    members = {name.lower(): name for name in archive.namelist()}  # the names of parts ignore case

    def related(source: str) -> dict[str, str]:
        folder, name = posixpath.split(source)
        listing = members.get(posixpath.join(folder, "_rels", f"{name}.rels"))
        targets = {}
        for relation in parse_xml(archive.read(listing)) if listing else ():
            target = posixpath.normpath(posixpath.join("/", folder, unquote(relation.get("Target", ""))))
            targets[relation.get("Type", "").rpartition("/")[2]] = target.lstrip("/").lower()
        return targets

    document = related("").get("officeDocument", "word/document.xml")
    beside = related(document)
    names = {"document": document} | {role: beside.get(role, f"word/{role}.xml") for role in _BESIDE_THE_DOCUMENT}
    return {role: members[name] for role, name in names.items() if name in members}


def _transitional(root: Element) -> Element:
    if not root.tag.startswith(_STRICT):
        return root
    return parse_xml(etree.tostring(root).replace(_STRICT[1:-1].encode(), W[1:-1].encode()))
