"""Which words of a passage stay, marked as a lawyer would mark them: whole words, and no stray matches."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

PARAGRAPH_END, OBJECT = "\u2029", "\ufffc"
TOKEN = re.compile(
    r"""
      \d+(?:[.,]\d+)+                                       # 1,000.50
    | [\w\u0300-\u036f]+(?:['’][\w\u0300-\u036f]+)*         # a word, with combining accents; Party's
    | .                                                     # a space, a sign or an object
    """,
    re.VERBOSE | re.DOTALL,
)
_LONGEST_STRAY = 4  # words; "of the other Party" between two rewritten stretches is chance, a longer match is not
_MOST_FOR_DIFFLIB = 1000  # tokens; its longest-match-first reads best, but takes quadratic time


class Kept(NamedTuple):
    """A run of tokens that both sides have."""

    old: int
    new: int
    size: int


def kept_tokens(old: Sequence[str], new: Sequence[str]) -> list[Kept]:
    """The runs that stay, in order. All else is deleted or inserted."""
    if old == new:
        return [Kept(0, 0, len(old))]
    kept: list[Kept] = []
    for run in [*_matches(old, new), Kept(len(old), len(new), 0)]:
        while kept and _is_stray(old, new, kept[-2] if kept[1:] else Kept(0, 0, 0), kept[-1], run):
            kept.pop()
        kept.append(run)
    return list(_with_common_edges(old, new, kept))


def _matches(old: Sequence[str], new: Sequence[str]) -> Iterator[Kept]:
    """Spaces have no say, or they would be matched in place of words."""
    places = [[i for i, token in enumerate(tokens) if not token.isspace()] for tokens in (old, new)]
    solid = [old[i] for i in places[0]], [new[j] for j in places[1]]
    blocks = (
        SequenceMatcher(None, *solid, autojunk=False).get_matching_blocks()
        if max(map(len, solid)) <= _MOST_FOR_DIFFLIB
        else Levenshtein.opcodes(*solid).as_matching_blocks()
    )
    for block in blocks:
        run = None
        for i, j in zip(
            places[0][block.a : block.a + block.size], places[1][block.b : block.b + block.size], strict=True
        ):
            if run and old[run[0] + run[2] : i] == new[run[1] + run[2] : j]:
                run[2] = i + 1 - run[0]
            else:
                if run:
                    yield Kept(*run)
                run = [i, j, 1]
        if run:
            yield Kept(*run)


def _is_stray(old: Sequence[str], new: Sequence[str], before: Kept, run: Kept, after: Kept) -> bool:
    """Whether a match is shorter than the changes on both sides of it. A note or a picture never is."""

    def changed(first: Kept, second: Kept) -> int:
        return max(_count(old[first.old + first.size : second.old]), _count(new[first.new + first.size : second.new]))

    tokens = old[run.old : run.old + run.size]
    words = _count(tokens)
    if words > _LONGEST_STRAY or any(token[0] == OBJECT for token in tokens):
        return False
    return words < min(changed(before, run), changed(run, after))


def _count(tokens: Sequence[str]) -> int:
    return sum(token[0].isalnum() for token in tokens)


def _with_common_edges(old: Sequence[str], new: Sequence[str], kept: Sequence[Kept]) -> Iterator[Kept]:
    """Also keep what opens or closes both versions of a change, above all its spaces."""
    i = j = 0
    for run in kept:
        room = min(run.old - i, run.new - j)
        opening = next((step for step in range(room) if old[i + step] != new[j + step]), room)
        room -= opening
        closing = next((step for step in range(room) if old[run.old - 1 - step] != new[run.new - 1 - step]), room)
        yield Kept(i, j, opening)
        yield Kept(run.old - closing, run.new - closing, closing + run.size)
        i, j = run.old + run.size, run.new + run.size
