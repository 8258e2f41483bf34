"""A Word file as parts that refer to each other, so that parts of two files can be saved as one."""

import hashlib
import io
import posixpath
import re
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from lxml import etree

from jurigraph.errors import InputError
from jurigraph.ingest.markup import Element, parse_xml
from jurigraph.ingest.word.package import open_package

RELATED = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
LINK = f"{{{RELATED}}}id"
_LISTING = "http://schemas.openxmlformats.org/package/2006/relationships"
_TYPES = "http://schemas.openxmlformats.org/package/2006/content-types"
_CONTENT_TYPES = "[Content_Types].xml"
_REFERENCES = etree.XPath(
    "descendant::*/@r:* | descendant::*/@o:relid",
    namespaces={"r": RELATED, "o": "urn:schemas-microsoft-com:office:office"},
)
# The strict dialect's .../ooxml/drawingml/main is the usual .../drawingml/2006/main, and so on for each namespace.
_STRICT = re.compile(rb'(?<==")http://purl\.oclc\.org/ooxml/(\w+)/([\w/]+)')


class Relation(NamedTuple):
    """A part's link to another part, or to an address outside the file."""

    type: str
    target: Part | str


@dataclass(eq=False)
class Part:
    """One member of the archive. The archive itself is a part with no name."""

    name: str
    content_type: str = ""
    data: bytes = b""
    relations: dict[str, Relation] = field(default_factory=dict)

    def related(self, role: str) -> Part | None:
        """The part with a role such as `styles`."""
        targets = (target for kind, target in self.relations.values() if kind == f"{RELATED}/{role}")
        return next((target for target in targets if isinstance(target, Part)), None)

    def relate(self, role: str, part: Part) -> None:
        """Give the role to a part, in place of any that had it."""
        kind = f"{RELATED}/{role}"
        self.relations = {key: each for key, each in self.relations.items() if each.type != kind}
        self.relations[f"rId-{role}"] = Relation(kind, part)


class Links:
    """The pictures, addresses and headers that two drafts refer to, under ids that hold in every part of both."""

    def __init__(self) -> None:
        self._relations: dict[str, Relation] = {}

    def part(self, link_id: str) -> Part | None:
        """The part with this id, if the file has it."""
        target = self._relations[link_id].target if link_id in self._relations else None
        return target if isinstance(target, Part) else None

    def add(self, relation: Relation) -> str:
        """Its id, which is the same for the same picture or address."""
        digest = hashlib.sha256(relation.type.encode())
        inner = relation.target.relations.values() if isinstance(relation.target, Part) else ()
        for _, target in (relation, *inner):
            digest.update(target.data if isinstance(target, Part) else target.encode())
        link_id = f"rId{digest.hexdigest()[:16]}"
        self._relations.setdefault(link_id, relation)
        return link_id

    def parse(self, part: Part) -> Element:
        """A part's XML, with shared ids. The relations that it refers to leave the part."""
        root = parse_xml(part.data)
        shared: dict[str, str] = {}
        for holder, attribute, own_id in _references(root):
            if own_id not in shared and own_id in part.relations:
                shared[own_id] = self.add(part.relations.pop(own_id))
            if own_id in shared:
                holder.set(attribute, shared[own_id])
        return root

    def store(self, root: Element, part: Part) -> Part:
        """Make the XML a part's content, with the relations that it refers to."""
        part.data = _serialised(root)
        part.relations |= {key: self._relations[key] for _, _, key in _references(root) if key in self._relations}
        return part


def word_part(role: str, xml: Element | None = None) -> Part:
    """A new part, such as `comments`."""
    kind = "document.main" if role == "document" else role
    content_type = f"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"
    return Part(f"word/{role}.xml", content_type, b"" if xml is None else _serialised(xml))


def load(path: Path) -> Part:
    """A Word file's archive, in the transitional dialect."""
    names = open_package(path).names
    with zipfile.ZipFile(path) as archive:
        spelled = {name.lower(): name for name in archive.namelist()}  # the names of parts ignore case
        try:
            members = {key: _transitional(key, archive.read(name)) for key, name in spelled.items()}
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:  # in a part that no reader opens
            raise InputError(f"part of the Word file is damaged ({error}). Save it again.") from error
    declared = parse_xml(members.get(_CONTENT_TYPES.lower(), b"<Types/>"))
    types = {each.get("PartName", each.get("Extension", "")).lower(): each.get("ContentType", "") for each in declared}
    parts = {
        name: Part(spelled[name], types.get(f"/{name}") or types.get(name.rpartition(".")[2], "application/xml"), data)
        for name, data in members.items()
    } | {"": Part("")}
    for name, part in parts.items():
        for relation in parse_xml(members.get(_listing_of(name), b"<Relationships/>")):
            address = relation.get("Target", "")
            inside = posixpath.normpath(posixpath.join("/", posixpath.dirname(name), address)).lstrip("/").lower()
            is_external = relation.get("TargetMode") == "External" or address.startswith("#")
            if target := address if is_external else parts.get(inside, parts.get(unquote(inside))):
                part.relations[relation.get("Id", "")] = Relation(relation.get("Type", ""), target)
    document = parts[names["document"].lower()]
    parts[""].relate("officeDocument", document)
    for role, name in names.items():
        part, usual = parts[name.lower()], word_part(role)
        part.name, part.content_type = usual.name, usual.content_type
        if role != "document":
            document.relate(role, part)
    return parts[""]


def save(archive: Part) -> bytes:
    """The file, with every part that can be reached from the archive."""
    names = _unique_names(archive)
    types = etree.Element(f"{{{_TYPES}}}Types", nsmap={None: _TYPES})  # type: ignore[dict-item]
    for extension, kind in (
        ("rels", "application/vnd.openxmlformats-package.relationships+xml"),
        ("xml", "application/xml"),
    ):
        etree.SubElement(types, f"{{{_TYPES}}}Default", Extension=extension, ContentType=kind)
    members = {}
    for part, name in names.items():
        if name:
            etree.SubElement(types, f"{{{_TYPES}}}Override", PartName=f"/{name}", ContentType=part.content_type)
            members[name] = part.data
        if part.relations:
            members[_listing_of(name)] = _listing(part, names)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as written:
        for name, data in {_CONTENT_TYPES: _serialised(types), **members}.items():
            written.writestr(name, data)
    return file.getvalue()


def _unique_names(archive: Part) -> dict[Part, str]:
    names: dict[Part, str] = {}
    taken = set()
    reached = [archive]
    for part in reached:
        if part not in names:
            name = quote(unquote(part.name))
            stem, suffix = posixpath.splitext(name)
            number = 0
            while name.lower() in taken:
                number += 1
                name = f"{stem}{number}{suffix}"
            names[part] = name
            taken.add(name.lower())
            reached += [target for _, target in part.relations.values() if isinstance(target, Part)]
    return names


def _listing(part: Part, names: dict[Part, str]) -> bytes:
    listing = etree.Element(f"{{{_LISTING}}}Relationships", nsmap={None: _LISTING})  # type: ignore[dict-item]
    folder = posixpath.dirname(f"/{names[part]}")
    for key, (kind, target) in part.relations.items():
        where = (
            {"Target": posixpath.relpath(f"/{names[target]}", folder)}
            if isinstance(target, Part)
            else {"Target": target, "TargetMode": "External"}
        )
        etree.SubElement(listing, f"{{{_LISTING}}}Relationship", {"Id": key, "Type": kind, **where})
    return _serialised(listing)


def _listing_of(name: str) -> str:
    folder, file_name = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{file_name}.rels")


def _references(root: Element) -> list[tuple[Element, str, str]]:
    return [(found.getparent(), found.attrname, str(found)) for found in _REFERENCES(root)]  # type: ignore[union-attr,misc]


def _transitional(name: str, data: bytes) -> bytes:
    def usual(found: re.Match[bytes]) -> bytes:
        return b"http://schemas.openxmlformats.org/%b/2006/%b" % (
            found[1],
            found[2].replace(b"Properties", b"-properties"),
        )

    return _STRICT.sub(usual, data) if name.endswith((".xml", ".rels")) else data


def _serialised(root: Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
