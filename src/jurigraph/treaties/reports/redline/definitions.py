"""Carrying the second draft's styles and lists over into the first draft's file.

Each is matched with one of the first draft's that counts and prints the same, or else copied in. No two lists become
one, so that accepting every change gives the second draft's automatic numbers, and rejecting them the first's.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Hashable, Mapping
from copy import copy
from itertools import count

from lxml import etree

from jurigraph.ingest.markup import Element
from jurigraph.ingest.word.package import W, child, value
from jurigraph.treaties.reports.redline.elements import canonical, element
from jurigraph.treaties.reports.redline.sources import Source

_STYLE_REFERENCES = [W + name for name in ("pStyle", "rStyle", "tblStyle", "basedOn")]
_COUNTING = [W + name for name in ("start", "startOverride", "numFmt", "lvlText", "lvlRestart", "isLgl")]
_TELLING = ("pPr/numPr/ilvl", "rPr/strike", "rPr/dstrike", "rPr/vanish")  # with its list, what a style does to the text
# What would tie a copy to something in the first draft that only has the same id.
_TIES = [W + name for name in ("nsid", "tmpl", "styleLink", "lvlPicBulletId", "link", "next", "aliases")]
_NO_LIST = "0"


def carry_over(old: Source, new: Source) -> None:
    """Make the second draft's text refer to styles and lists in the first's parts, adding those that it needs."""
    carrier = _Carrier(old, new)
    for story in new.stories:
        carrier.translate(story)
    for source in (old, new):
        _omit_default_style(source, old.parts["styles"])


class _Lists:
    """One file's lists, and the definition that each counts by."""

    def __init__(self, source: Source) -> None:
        part = source.parts["numbering"]
        self.lists = {each.get(f"{W}numId", ""): each for each in part.iter(f"{W}num")}
        self.definitions = {each.get(f"{W}abstractNumId", ""): each for each in part.iter(f"{W}abstractNum")}
        self.definition_of = {}
        for list_id, each in self.lists.items():
            linked = value(self.definitions.get(value(each, "abstractNumId") or ""), "numStyleLink")
            holder = self.lists.get(_style_list(source, linked) or "", each)
            if (definition_id := value(holder, "abstractNumId")) in self.definitions:
                self.definition_of[list_id] = definition_id or ""

    def described_definitions(self) -> dict[str, tuple[Hashable, Hashable]]:
        return {key: (_counting(each), value(each, "nsid") or key) for key, each in self.definitions.items()}

    def described_lists(self, shared_ids: Mapping[str, str]) -> dict[str, tuple[Hashable, Hashable]]:
        return {
            key: ((shared_ids[definition_id], _counting(self.lists[key])), key)
            for key, definition_id in self.definition_of.items()
            if definition_id in shared_ids
        }


class _Carrier:
    def __init__(self, old: Source, new: Source) -> None:
        self._old, self._new = old, new
        old_lists, self._lists = _Lists(old), _Lists(new)
        self._definition_ids = _matched(old_lists.described_definitions(), self._lists.described_definitions())
        self._list_ids = _matched(
            old_lists.described_lists({key: key for key in old_lists.definitions}),
            self._lists.described_lists(self._definition_ids),
        )
        taken = [int(key) for key in (*old_lists.lists, *old_lists.definitions) if key.isdecimal()]
        self._free_ids = map(str, count(max(taken, default=0) + 1))
        self._named = {_name(style): style.get(f"{W}styleId", "") for style in old.parts["styles"].iter(f"{W}style")}
        self._style_ids: dict[str, str] = {}
        self._copied_styles: set[str] = set()

    def translate(self, root: Element) -> None:
        for reference in list(root.iter(f"{W}numId", *_STYLE_REFERENCES)):
            carry = self._list if reference.tag == f"{W}numId" else self._style
            reference.set(f"{W}val", carry(reference.get(f"{W}val", "")))

    def _style(self, style_id: str) -> str:
        lineage = self._new.styles.lineage(style_id)
        if style_id in self._style_ids or not lineage:
            return self._style_ids.get(style_id, style_id)
        name = _name(lineage[0])
        namesake = self._named.get(name)
        list_id = _style_list(self._new, style_id)
        shared_list = list_id and self._list_ids.get(list_id, "not shared")
        if (
            namesake
            and shared_list == _style_list(self._old, namesake)
            and _effects(lineage) == _effects(self._old.styles.lineage(namesake))
        ):
            return self._style_ids.setdefault(style_id, namesake)
        style = _untied(lineage[0])
        style.attrib.pop(f"{W}default", "")
        self._style_ids[style_id] = free_id = _unused(style_id, self._named.values())
        self._copied_styles.add(free_id)
        style.set(f"{W}styleId", free_id)
        if namesake and (label := child(style, "name")) is not None:
            name = _unused(name, self._named)
            label.set(f"{W}val", name)
        self._named[name] = free_id
        self.translate(style)
        self._old.parts["styles"].append(style)
        return free_id

    def _list(self, list_id: str) -> str:
        if list_id not in self._lists.definition_of:
            return _NO_LIST
        if list_id not in self._list_ids:
            self._list_ids[list_id] = next(self._free_ids)
            definition = element("abstractNumId", val=self._definition(self._lists.definition_of[list_id]))
            overrides = _untied(self._lists.lists[list_id]).findall(f"{W}lvlOverride")
            self._add_numbering(element("num", definition, *overrides, numId=self._list_ids[list_id]))
        return self._list_ids[list_id]

    def _definition(self, definition_id: str) -> str:
        if definition_id not in self._definition_ids:
            self._definition_ids[definition_id] = next(self._free_ids)
            definition = _untied(self._lists.definitions[definition_id])
            definition.set(f"{W}abstractNumId", self._definition_ids[definition_id])
            self._add_numbering(definition)
        return self._definition_ids[definition_id]

    def _add_numbering(self, node: Element) -> None:
        self.translate(node)
        for level in node.iter(f"{W}lvl"):
            if value(level, "pStyle") not in self._copied_styles:
                etree.strip_elements(level, f"{W}pStyle")  # a style of the first draft stays with its own list
        part = self._old.parts["numbering"]
        later = [f"{W}numIdMacAtCleanup"] if node.tag == f"{W}num" else [f"{W}num", f"{W}numIdMacAtCleanup"]
        following = next(part.iterchildren(*later), None)
        part.insert(len(part) if following is None else part.index(following), node)


def _matched(
    old: Mapping[str, tuple[Hashable, Hashable]], new: Mapping[str, tuple[Hashable, Hashable]]
) -> dict[str, str]:
    """From new ids to old, one to one. Each comes with what must be equal, and a hint that decides among equals."""
    matched: dict[str, str] = {}
    for compared in (slice(None), slice(1)):
        taken = set(matched.values())
        free: dict[Hashable, deque[str]] = defaultdict(deque)
        for key, description in old.items():
            if key not in taken:
                free[description[compared]].append(key)
        for key, description in new.items():
            if key not in matched and free[description[compared]]:
                matched[key] = free[description[compared]].popleft()
    return matched


def _counting(node: Element) -> str:
    """What decides the numbers of a list or a definition, level by level."""
    levels = node.iterchildren(f"{W}lvl", f"{W}lvlOverride")
    return repr([(level.get(f"{W}ilvl"), canonical(level.iter(*_COUNTING))) for level in levels])


def _style_list(source: Source, style_id: str | None) -> str | None:
    list_id = next(filter(None, (value(style, "pPr/numPr/numId") for style in source.styles.lineage(style_id))), None)
    return None if list_id == _NO_LIST else list_id


def _effects(lineage: list[Element]) -> object:
    settings = ([found for style in lineage if (found := child(style, path)) is not None] for path in _TELLING)
    return [canonical(found[:1]) for found in settings]


def _name(style: Element) -> str:
    """Word translates the ids of its own styles, but not their names."""
    return (value(style, "name") or style.get(f"{W}styleId", "")).lower()


def _unused(name: str, taken: Collection[str]) -> str:
    return _unused(f"{name}B", taken) if name in taken else name


def _untied(node: Element) -> Element:
    made = copy(node)
    etree.strip_elements(made, *_TIES)
    return made


def _omit_default_style(source: Source, styles: Element) -> None:
    """Some programs name the default style in each paragraph, and some do not. That is no change."""
    defaults = {each.get(f"{W}styleId") for each in styles.iterfind(f"{W}style[@{W}default='1']")}
    for story in source.stories:
        for properties in list(story.iter(f"{W}pPr")):
            if value(properties, "pStyle") in defaults:
                etree.strip_elements(properties, f"{W}pStyle")
