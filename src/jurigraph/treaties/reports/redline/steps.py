"""Two stretches of paragraphs and tables as one sequence of things kept, deleted and inserted."""

import re
from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from jurigraph.ingest.markup import Element
from jurigraph.ingest.word.package import W, child, value
from jurigraph.ingest.word.styles import Styles
from jurigraph.treaties.reports.redline.pairing import PARAGRAPH, Block, paired_groups
from jurigraph.treaties.reports.redline.pieces import Piece, pieces_of, tokens_of
from jurigraph.treaties.reports.redline.wording import kept_tokens

_WORD = re.compile(r"\w+")


class Step(NamedTuple):
    """A piece that is kept (both are given), deleted (`old` alone) or inserted (`new` alone)."""

    old: Piece | None
    new: Piece | None


class Counterparts(NamedTuple):
    """A table or a row in the first draft, the second, or both."""

    old: Element | None
    new: Element | None


def story_steps(old: Sequence[Element], new: Sequence[Element], styles: Styles) -> list[Step | Counterparts]:
    """The steps through a story: the body, a cell, a note, a text box or a header."""
    steps: list[Step | Counterparts] = []
    for in_old, in_new in _groups(old, new):
        if (in_old or in_new)[0].tag == f"{W}tbl":
            _keep_last_mark(steps)
            steps.append(_counterparts(in_old, in_new))
        else:
            steps += _passage_steps(
                [piece for paragraph in in_old for piece in pieces_of(paragraph, styles)],
                [piece for paragraph in in_new for piece in pieces_of(paragraph, styles)],
            )
    _keep_last_mark(steps)
    return steps


def paired_rows(old: Sequence[Element], new: Sequence[Element]) -> list[Counterparts]:
    """The rows of two tables, in order. Rows with other cells are not paired."""
    return [_counterparts(*group) for group in _groups(old, new)]


def section_of(mark: Piece | None) -> Element | None:
    """The section that ends at a paragraph's mark."""
    return mark and child(mark.paragraph, "pPr/sectPr")


def _counterparts(old: Sequence[Element], new: Sequence[Element]) -> Counterparts:
    return Counterparts(old[0] if old else None, new[0] if new else None)


def _groups(old: Sequence[Element], new: Sequence[Element]) -> list[tuple[list[Element], list[Element]]]:
    groups = paired_groups(list(map(_block, old)), list(map(_block, new)))
    return [([old[i] for i in in_old], [new[j] for j in in_new]) for in_old, in_new in groups]


def _block(node: Element) -> Block:
    kind: Hashable = PARAGRAPH
    if node.tag == f"{W}tbl":
        kind = max((len(row.findall(f"{W}tc")) for row in node.iterfind(f"{W}tr")), default=0)
    elif node.tag == f"{W}tr":
        kind = tuple(value(cell, "tcPr/gridSpan") or "1" for cell in node.iterfind(f"{W}tc"))
    text = "".join(
        each.text or "" if each.tag == f"{W}t" else " " for each in node.iter(f"{W}t", f"{W}p", f"{W}tab", f"{W}br")
    )
    return Block(_WORD.findall(text.casefold()), kind)


def _passage_steps(old: list[Piece], new: list[Piece]) -> Iterator[Step]:
    if not old or not new:
        yield from (Step(piece, None) for piece in old)
        yield from (Step(None, piece) for piece in new)
        return
    (old_tokens, old_edges), (new_tokens, new_edges) = tokens_of(old[:-1]), tokens_of(new[:-1])
    old_rest, new_rest = deque(old[:-1]), deque(new[:-1])
    i = j = 0
    for kept in kept_tokens(old_tokens, new_tokens):
        yield from (Step(piece, None) for piece in _take(old_rest, old_edges[kept.old] - old_edges[i]))
        yield from (Step(None, piece) for piece in _take(new_rest, new_edges[kept.new] - new_edges[j]))
        i, j = kept.old + kept.size, kept.new + kept.size
        yield from _kept_steps(old_rest, new_rest, old_edges[i] - old_edges[kept.old])
    yield from (Step(piece, None) for piece in old_rest)
    yield from (Step(None, piece) for piece in new_rest)
    yield from _paired(old[-1], new[-1])


def _take(pieces: deque[Piece], length: int) -> Iterator[Piece]:
    while length:
        piece = _cut(pieces, length)
        length -= len(piece.text)
        yield piece


def _cut(pieces: deque[Piece], most: int) -> Piece:
    piece = pieces.popleft()
    if len(piece.text) <= most:
        return piece
    pieces.appendleft(piece._replace(text=piece.text[most:]))
    return piece._replace(text=piece.text[:most])


def _kept_steps(old: deque[Piece], new: deque[Piece], length: int) -> Iterator[Step]:
    """The same text may be cut into runs at other places on each side."""
    while length:
        if not old[0].text:
            yield Step(old.popleft(), None)
        elif not new[0].text:
            yield Step(None, new.popleft())
        else:
            size = min(length, len(old[0].text), len(new[0].text))
            length -= size
            yield from _paired(_cut(old, size), _cut(new, size))


def _paired(old: Piece, new: Piece) -> list[Step]:
    """A mark that ends a section stands only for another that does."""
    is_same = old.is_mark == new.is_mark and (not old.is_mark or (section_of(old) is None) == (section_of(new) is None))
    return [Step(old, new)] if is_same else [Step(old, None), Step(None, new)]


def _keep_last_mark(steps: list[Step | Counterparts]) -> None:
    """Pair the two last marks, and let earlier ones give way.

    Word cannot remove the mark that ends a story, nor LibreOffice the one before a table.
    """
    last: dict[int, tuple[int, Piece]] = {}
    for position in reversed(range(len(steps))):
        step = steps[position]
        if len(last) == 2 or isinstance(step, Counterparts):
            break
        last = {side: (position, piece) for side, piece in enumerate(step) if piece} | last
    if len(last) == 2 and last[0][0] != last[1][0]:
        for side, (position, _) in sorted(last.items(), key=lambda item: -item[1][0]):
            rest = steps[position]._replace(**{Step._fields[side]: None})
            steps[position : position + 1] = [rest] if any(rest) else []
        steps += _paired(last[0][1], last[1][1])
