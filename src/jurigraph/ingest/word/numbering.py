"""Word's automatic numbers. A file stores none, only the rules that count them."""

import re
from collections import defaultdict

from jurigraph.ingest.markup import Element
from jurigraph.ingest.numerals import spelled
from jurigraph.ingest.word.package import W, child, value
from jurigraph.ingest.word.styles import Styles

_DEPTHS = range(9)  # Word's lists have nine levels
_PLACEHOLDER = re.compile(r"%([1-9])")


class Numbering:
    """Counts through one file. Ask for the label of each paragraph that prints, once and in order."""

    def __init__(self, part: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {each.get(f"{W}numId"): each for each in part.iter(f"{W}num")}
        self._definitions = {each.get(f"{W}abstractNumId"): each for each in part.iter(f"{W}abstractNum")}
        # Lists that share a definition share its count.
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._started: set[tuple[str, int]] = set()

    def next_label(self, paragraph: Element) -> str:
        """What Word prints before a paragraph, with a space after it, such as `Article 2 `; or nothing."""
        lineage = self._styles.lineage(value(paragraph, "pPr/pStyle"))
        list_id = _inherited([paragraph, *lineage], "numId")
        if not list_id or (definition := self._definition(list_id)) is None:
            return ""
        overrides = {each.get(f"{W}ilvl"): each for each in self._lists[list_id].iter(f"{W}lvlOverride")}
        levels = {
            _integer(level.get(f"{W}ilvl"), 0): level
            for source in (definition, self._lists[list_id])
            for level in source.iter(f"{W}lvl")
        }
        depth = _depth(paragraph, lineage, levels)
        if depth not in levels or depth not in _DEPTHS:
            return ""
        starts = [
            _integer(value(overrides.get(str(each)), "startOverride") or value(levels.get(each), "start"), 1)
            for each in _DEPTHS
        ]
        counts = self._counts[definition]
        if value(overrides.get(str(depth)), "startOverride") and (list_id, depth) not in self._started:
            counts.pop(depth, None)
        self._started.add((list_id, depth))
        _count(counts, depth, starts, levels)
        return _label(levels, depth, [counts.get(each, starts[each]) for each in _DEPTHS])

    def _definition(self, list_id: str | None) -> Element | None:
        definition = self._defined_for(list_id)
        if list_style := self._styles.lineage(value(definition, "numStyleLink")):
            return self._defined_for(_inherited(list_style, "numId"))
        return definition

    def _defined_for(self, list_id: str | None) -> Element | None:
        definition_id = value(self._lists.get(list_id), "abstractNumId")
        return self._definitions.get(definition_id) if definition_id else None


def _inherited(sources: list[Element], name: str) -> str | None:
    return next((found for source in sources if (found := value(source, f"pPr/numPr/{name}"))), None)


def _depth(paragraph: Element, lineage: list[Element], levels: dict[int, Element]) -> int:
    """A paragraph or its style names its level, or else a level names the style."""
    by_style = {value(level, "pStyle"): depth for depth, level in levels.items()}
    linked = (by_style[name] for style in lineage if (name := style.get(f"{W}styleId")) in by_style)
    return _integer(_inherited([paragraph, *lineage], "ilvl"), next(linked, 0))


def _count(counts: dict[int, int], depth: int, starts: list[int], levels: dict[int, Element]) -> None:
    counts[depth] = counts[depth] + 1 if depth in counts else starts[depth]
    for other in list(counts):
        # A level starts again after any level above it, unless it names the lowest that restarts it (0 for none).
        if other > depth and depth < _integer(value(levels.get(other), "lvlRestart"), other):
            del counts[other]
    for outer in range(depth):
        counts.setdefault(outer, starts[outer])


def _label(levels: dict[int, Element], depth: int, numbers: list[int]) -> str:
    level = levels[depth]
    if value(level, "numFmt") == "bullet":
        return "– "
    is_legal = child(level, "isLgl") is not None and value(level, "isLgl") not in ("0", "false", "off")

    def number(placeholder: re.Match[str]) -> str:
        outer = int(placeholder[1]) - 1
        form = value(levels.get(outer), "numFmt") or "decimal"
        return spelled(numbers[outer], "decimal" if is_legal and form != "decimalZero" else form)

    label = _PLACEHOLDER.sub(number, value(level, "lvlText") or "")
    return label and f"{label} "


def _integer(written: str | None, default: int) -> int:
    return int(written) if written and written.isdecimal() and len(written) < 5 else default
