"""What a paragraph or a run of a Word file takes from its styles."""

from jurigraph.ingest.markup import Element
from jurigraph.ingest.word.package import W, child, value

_OFF = ("0", "false", "off")


class Styles:
    """The styles of one file. Their ids are translated with Word; their built-in names are always English."""

    def __init__(self, part: Element) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in part.iter(f"{W}style")}

    def lineage(self, style_id: str | None) -> list[Element]:
        """A style, then those that it is based on."""
        found: list[Element] = []
        while style_id and (style := self._styles.get(style_id)) is not None and style not in found:
            found.append(style)
            style_id = value(style, "basedOn")
        return found

    def is_heading(self, paragraph: Element) -> bool:
        """Whether its style is a heading's or a title's, or is based on one."""
        return any(name.startswith(("heading", "title")) for name in self._names(paragraph))

    def is_contents(self, paragraph: Element) -> bool:
        """Whether it is a line of a table of contents."""
        return self._names(paragraph)[0].startswith("toc")

    def is_struck(self, run: Element, paragraph: Element) -> bool:
        """Whether a run is struck through by its formatting, as opposed to a tracked deletion."""
        return self._is_on("strike", run, paragraph) or self._is_on("dstrike", run, paragraph)

    def is_hidden(self, run: Element, paragraph: Element) -> bool:
        """Whether a run is hidden text. Given a paragraph's `pPr` as the run, whether its paragraph mark is."""
        return self._is_on("vanish", run, paragraph)

    def _names(self, paragraph: Element) -> list[str]:
        style_id = value(paragraph, "pPr/pStyle") or ""
        return [(value(style, "name") or style_id).lower() for style in self.lineage(style_id)] or [style_id.lower()]

    def _is_on(self, name: str, run: Element, paragraph: Element) -> bool:
        for source in (run, *self.lineage(value(run, "rPr/rStyle")), *self.lineage(value(paragraph, "pPr/pStyle"))):
            if (setting := child(source, f"rPr/{name}")) is not None:
                return setting.get(f"{W}val") not in _OFF
        return False
