"""The properties of what is kept: the first draft's, or the second's with the first's as a tracked change."""

from collections.abc import Iterable
from copy import copy

from jurigraph.ingest.markup import Element
from jurigraph.ingest.word.package import W
from jurigraph.treaties.reports.redline.elements import canonical, element

PAGE_PARTS = (f"{W}headerReference", f"{W}footerReference")
# These are not formatting: they stand beside the properties, and a change of properties does not record them.
_APART = (f"{W}rPr", f"{W}sectPr", *PAGE_PARTS)
# Word sets these by itself, as one types or picks a language.
_INCIDENTAL = (f"{W}lang", f"{W}noProof", f"{W}cnfStyle", f"{W}webHidden")


def tracked_properties(name: str, old: Element | None, new: Element | None, beside: Iterable[Element] = ()) -> Element:
    """An element such as `rPr`, with a change such as `rPrChange` if the two differ. `beside` goes before that."""
    before, after = _settings(old), _settings(new)
    if old is new or _telling(before) == _telling(after):
        return element(name, *map(copy, before), *beside)
    change = element(f"{name}Change", element(name, *map(copy, before)))
    return element(name, *map(copy, after), *beside, change)


def _settings(properties: Element | None) -> list[Element]:
    return [] if properties is None else [each for each in properties if each.tag not in _APART]


def _telling(settings: Iterable[Element]) -> object:
    return canonical(
        each
        for each in settings
        if each.tag not in _INCIDENTAL and (each.tag != f"{W}rFonts" or each.keys() != [f"{W}hint"])
    )
