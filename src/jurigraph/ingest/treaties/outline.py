"""Where a sentence stands among an article's paragraphs and lists."""

from collections.abc import Sequence
from functools import cache

from jurigraph.ingest.numerals import spelled
from jurigraph.ingest.treaties.records import Sentence, value_of

BULLET = "–"
_WIDEST_GAP = 20  # between the numbers of a list, where items were deleted


@cache
def successor(label: str) -> str:
    if label == BULLET:
        return label
    if label.isdecimal():
        return str(int(label) + 1)
    return spelled(value_of(label) + 1, "lowerRoman") if value_of(label) and label[1:] else chr(ord(label[0]) + 1)


def list_goes_on(label: str, ahead: Sequence[str]) -> bool:
    """Whether an item's successor is among the labels `ahead`, before another list or paragraph begins."""
    if label == BULLET:  # the next dash may as well open another list
        return False
    following = {successor(label), successor(successor(label))}  # one may be garbled, or deleted
    firsts = {"1" if label[0].isdigit() else "a"}
    if not label.strip("ivxIVX"):
        following.add(spelled(value_of(label) + 1, "lowerRoman" if label.islower() else "upperRoman"))
        firsts.add("i")
    for later in ahead:
        if later in following:
            return True
        if (later.lower() in firsts and later.isupper() == label.isupper()) or later[0].isdigit() > label[0].isdigit():
            break
    return False


class Outline:
    """The open enumerations of an article, outermost first."""

    def __init__(self) -> None:
        self._levels: list[tuple[str, str, str]] = []  # style, label, lead-in
        self._definitions_depth: int | None = None
        self.reference = self.lead_in = ""

    def _changed(self) -> None:
        written = [f"({label})" for _, label, _ in self._levels]
        if written and written[0][1].isdigit():
            written[0] = written[0][1:-1]
        self.reference, self.lead_in = "".join(written), self._levels[-1][2] if written else ""

    def is_continued_by(self, number: int) -> bool:
        return any(
            style == "number" and label.isdecimal() and 0 < number - int(label) <= _WIDEST_GAP
            for style, label, _ in self._levels
        )

    def would_close(self, label: str) -> bool:
        """Whether entering a label would end the innermost level."""
        style = self._style(label)
        return any(level[0] == style for level in self._levels) or (style == "number" and label != "1")

    def enter(self, label: str, before: Sequence[Sentence]) -> None:
        style = self._style(label)
        styles = [level[0] for level in self._levels]
        if style in styles:
            lead_in = self._levels[styles.index(style)][2]
            del self._levels[styles.index(style) :]
        else:
            if style == "number" and label != "1":
                self._levels.clear()
            opens_list = before and not before[-1].text.endswith((".", ";"))
            lead_in = before[-1].text if opens_list else ""
        if len(self._levels) < (self._definitions_depth or 0) or (style == "number" and not lead_in):
            self._definitions_depth = None
        self._levels.append((style, label, lead_in))
        self._changed()

    def leave_list(self, ahead: Sequence[str]) -> None:
        """Leave the innermost list, if words led into it and none of the labels `ahead` continues it."""
        if self.lead_in and not list_goes_on(self._levels[-1][1], ahead):
            self._levels.pop()
            self._changed()

    def start_definition(self, ahead: Sequence[str]) -> None:
        """An unnumbered definition stands level with the one before it, however deep that one's lists went."""
        for _ in range(1 if self._definitions_depth is None else len(self._levels) - self._definitions_depth):
            self.leave_list(ahead)
        self._definitions_depth = len(self._levels)

    def _style(self, label: str) -> str:
        if label == BULLET or label[0].isdigit():
            return "dash" if label == BULLET else "decimal" if "." in label else "number"
        case = "lower" if label.islower() else "upper"
        if label.strip("ivxIVX"):
            return f"{case} letter"
        # (i) is a letter when it follows (h).
        follows_letter = any(
            style == f"{case} letter" and len(label) == 1 and ord(last[0]) + 1 == ord(label)
            for style, last, _ in self._levels
        )
        return f"{case} roman" if not follows_letter else f"{case} letter"
