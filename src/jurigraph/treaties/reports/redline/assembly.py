"""The redline as a whole file: the first draft's, with merged text, notes, headers and footers, and the comments."""

from collections.abc import Sequence
from copy import copy
from itertools import count

from lxml import etree

from jurigraph.ingest.markup import Element, parse_xml
from jurigraph.ingest.word.package import W, child
from jurigraph.ingest.word.styles import Styles
from jurigraph.treaties.reports.redline.archive import LINK, RELATED, Links, Part, Relation, save, word_part
from jurigraph.treaties.reports.redline.comments import add_comments
from jurigraph.treaties.reports.redline.definitions import carry_over
from jurigraph.treaties.reports.redline.elements import COMPATIBILITY, NOTE_MARKS, element
from jurigraph.treaties.reports.redline.pieces import BOOKMARKS
from jurigraph.treaties.reports.redline.records import Draft, Remark
from jurigraph.treaties.reports.redline.signing import sign
from jurigraph.treaties.reports.redline.sources import Source, open_sources
from jurigraph.treaties.reports.redline.tracking import Tracker

# Parts that would be out of date: those of the first draft's comments, and Word 2010's second copy of the styles.
_OUTDATED = ("comments", "commentsExtended", "commentsIds", "commentsExtensible", "people", "stylesWithEffects")


def assemble(a: Draft, b: Draft, remarks: Sequence[Remark]) -> bytes:
    """The redline's bytes."""
    links = Links()
    old, new = open_sources((a, b), links)
    carry_over(old, new)
    styles = Styles(old.parts["styles"])
    first_free_id = _share_bookmarks(old, new, len(remarks))
    tracker = Tracker(old, new, styles)
    body = element("body", *tracker.story(old.body, new.body))
    body.append(tracker.section(child(old.body, "sectPr"), child(new.body, "sectPr")))
    page_parts = _page_parts(tracker, old, new)
    comments = add_comments(body, tracker.notes, styles, (a.treaty, b.treaty), remarks)

    main = old.main
    main.relations = {key: each for key, each in main.relations.items() if not each.type.endswith(_OUTDATED)}
    beside = [comments, old.parts["styles"], old.parts["numbering"]]
    beside += [_notes_part(kind, body, tracker, old, new) for kind in NOTE_MARKS.values()]
    written = {main: element("document", *old.document.findall(f"{W}background"), body), **page_parts}
    for root in filter(len, beside):
        role = etree.QName(root).localname
        main.relate(role, part := word_part(role))
        written[part] = root
    sign(written.values(), first_free_id)
    declaring = [root for source in (new, old) for root in (*source.stories, *source.parts.values())]
    for part, root in written.items():
        links.store(_with_namespaces(root, declaring), part)
    _show_changes(main)
    return save(old.archive)


def _share_bookmarks(old: Source, new: Source, first_id: int) -> int:
    """Number them afresh, and return the next id. Of two with one name, the second draft's stays."""
    ids = count(first_id)
    names = set()
    for story in (*new.stories, *old.stories):
        ends = {each.get(f"{W}id"): each for each in story.iter(f"{W}bookmarkEnd")}
        kept = set()
        for start in story.iter(f"{W}bookmarkStart"):
            if start.get(f"{W}name") not in names and (end := ends.pop(start.get(f"{W}id"), None)) is not None:
                names.add(start.get(f"{W}name"))
                kept |= {start, end}
                start.set(f"{W}id", fresh := str(next(ids)))
                end.set(f"{W}id", fresh)
        for each in set(story.iter(*BOOKMARKS)) - kept:
            each.tag = "unwanted"
        etree.strip_elements(story, "unwanted")
    return next(ids)


def _page_parts(tracker: Tracker, old: Source, new: Source) -> dict[Part, Element]:
    """Merge the headers and footers of each section, and make it refer to them."""
    merged: dict[Part, Element] = {}
    for section, (in_old, in_new) in list(tracker.sections.items()):
        shown = old.page_parts(in_old), new.page_parts(in_new)
        for tag, kind in shown[0] | shown[1]:
            role, root = ("header", "hdr") if tag == f"{W}headerReference" else ("footer", "ftr")
            # Copies, since several sections may show one header.
            blocks = tracker.story(*(copy(each.get((tag, kind))) for each in shown))
            part = word_part(role)
            merged[part] = element(root, *blocks or [element("p")])
            link_id = f"rId-{role}{len(merged)}"
            old.main.relations[link_id] = Relation(f"{RELATED}/{role}", part)
            reference = element(f"{role}Reference", type=kind)
            reference.set(LINK, link_id)
            section.insert(0, reference)
    return merged


def _notes_part(kind: str, body: Element, tracker: Tracker, old: Source, new: Source) -> Element:
    """The separators, then the notes in the order of their marks, which LibreOffice relies on."""
    old_separators, new_separators = (each.parts[f"{kind}s"].findall(f"*[@{W}type]") for each in (old, new))
    separators = [each for each in old_separators or new_separators if each.get(f"{W}type") != "normal"]
    part = element(f"{kind}s", *separators)
    first_id = max((int(each.get(f"{W}id", "0")) for each in separators), default=0) + 1
    for number, mark in enumerate(body.iter(f"{W}{kind}Reference"), max(first_id, 1)):
        for each in (mark, tracker.notes[mark]):
            each.set(f"{W}id", str(number))
        part.append(tracker.notes[mark])
    return part


def _with_namespaces(root: Element, declaring: Sequence[Element]) -> Element:
    """Word's extensions are named by prefix inside attributes, so each part declares all that either draft does."""
    prefixes = {prefix: name for each in declaring for prefix, name in each.nsmap.items() if prefix} | {"w": W[1:-1]}
    ignorable = {prefix for each in declaring for prefix in each.get(f"{COMPATIBILITY}Ignorable", "").split()}
    etree.cleanup_namespaces(root, top_nsmap=prefixes, keep_ns_prefixes=list(prefixes))
    if ignorable:
        root.set(f"{COMPATIBILITY}Ignorable", " ".join(sorted(ignorable)))
    return root


def _show_changes(main: Part) -> None:
    """The first draft may have been saved with its markup hidden, or with accepting and rejecting turned off."""
    if settings := main.related("settings"):
        root = parse_xml(settings.data)
        etree.strip_elements(root, f"{W}revisionView", f"{W}documentProtection")
        settings.data = etree.tostring(root)
