"""The space between paragraphs, which tells them from lines that a margin ended."""

from collections.abc import Sequence
from itertools import pairwise

_WIDE = 1.3  # times the distance between the lines of one paragraph
_NEARBY = 4  # lines on either side; a passage that is double-spaced throughout has no wide gaps


def after_space(depths: Sequence[float]) -> list[bool]:
    """For each line of a page, given how far down it stands, whether a wide gap is above it."""
    gaps = [below - above for above, below in pairwise([*depths[:1], *depths])]
    downward = sorted(gap for gap in gaps if gap > 0)
    usual = downward[len(downward) // 4] if downward else 0
    return [
        gap > _WIDE * usual
        and any(0 < _WIDE * near < gap for near in gaps[max(0, index - _NEARBY) : index + _NEARBY + 1])
        for index, gap in enumerate(gaps)
    ]


def after_blank_lines(lines: Sequence[str]) -> set[int]:
    """The positions of the lines that blank ones set apart."""
    filled = [index for index, line in enumerate(lines) if line.strip()]
    return {index for index, is_apart in zip(filled, after_space(filled), strict=True) if is_apart}
