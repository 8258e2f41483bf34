"""Which paragraphs, tables or rows of two drafts stand for each other, without crossing."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, pairwise
from math import sqrt
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist

PARAGRAPH = "paragraph"
# Likeness is the number of words shared in order, over the geometric mean of the two lengths.
_LEAST_LIKENESS = 0.4  # unrelated clauses reach about 0.3 on "the", "of" and "Contracting Party"
_LEAST_JOINED = 0.6  # a paragraph that was split off or run on keeps most of its words
_MOST_CELLS = 1_000_000  # the largest table of likenesses; longer texts are cut first


class Block(NamedTuple):
    """A paragraph, table or row."""

    words: list[str]
    kind: Hashable
    """Only blocks of one kind are paired, and only those of the kind `PARAGRAPH` are split or merged."""


Group = tuple[range, range]


def paired_groups(old: Sequence[Block], new: Sequence[Block]) -> Iterator[Group]:
    """All blocks of both sides in order, by position. One range of a group is empty where nothing stands for it."""
    is_long = len(old) * len(new) > _MOST_CELLS
    pairs = _pairs(old, new, range(len(old)), range(len(new)), _landmarks(old, new) if is_long else [])
    i = j = 0
    for (at_old, at_new), (old_limit, new_limit) in pairwise([*pairs, (len(old), len(new))]):
        group = range(at_old, at_old + 1), range(at_new, at_new + 1)
        while wider := _widened(old, new, group, (range(i, old_limit), range(j, new_limit))):
            group = wider
        yield from _gap(old, new, range(i, group[0].start), range(j, group[1].start))
        yield group
        i, j = group[0].stop, group[1].stop
    yield from _gap(old, new, range(i, len(old)), range(j, len(new)))


def _pairs(
    old: Sequence[Block], new: Sequence[Block], in_old: range, in_new: range, landmarks: Sequence[tuple[int, int]]
) -> list[tuple[int, int]]:
    if not in_old or not in_new:
        return []
    if len(in_old) * len(in_new) <= _MOST_CELLS:
        found = _best_pairs(old[in_old.start : in_old.stop], new[in_new.start : in_new.stop])
        return [(in_old[i], in_new[j]) for i, j in found]
    half = len(landmarks) // 2
    i, j = landmarks[half] if landmarks else (in_old[len(in_old) // 2], in_new[len(in_new) // 2])
    return [
        *_pairs(old, new, range(in_old.start, i), range(in_new.start, j), landmarks[:half]),
        *_pairs(old, new, range(i, in_old.stop), range(j, in_new.stop), landmarks[half + 1 :]),
    ]


def _landmarks(old: Sequence[Block], new: Sequence[Block]) -> list[tuple[int, int]]:
    """Places to cut at: blocks that share two running words which occur nowhere else, as in patience diff."""
    places = [_unique_bigrams(blocks) for blocks in (old, new)]
    votes = Counter((i, places[1][bigram]) for bigram, i in places[0].items() if bigram in places[1])
    partner = {i: j for (i, j), _ in reversed(votes.most_common())}
    rising = LCSseq.opcodes([partner.get(i, len(new)) for i in range(len(old))], list(range(len(new))))
    return [(run.a + step, run.b + step) for run in rising.as_matching_blocks() for step in range(run.size)]


def _unique_bigrams(blocks: Sequence[Block]) -> dict[tuple[str, str], int]:
    counts = Counter(chain.from_iterable(pairwise(block.words) for block in blocks))
    return {bigram: i for i, block in enumerate(blocks) for bigram in pairwise(block.words) if counts[bigram] == 1}


def _best_pairs(old: Sequence[Block], new: Sequence[Block]) -> list[tuple[int, int]]:
    """Needleman-Wunsch with free gaps. A pair scores the words it shares beyond the least likeness."""
    words = [[block.words or [""] for block in blocks] for blocks in (old, new)]
    shared = cdist(words[0], words[1], scorer=LCSseq.similarity, dtype=np.int32)
    gains = shared - _LEAST_LIKENESS * np.sqrt(np.outer(list(map(len, words[0])), list(map(len, words[1]))))
    kinds = {block.kind: number for number, block in enumerate([*old, *new])}
    gains[np.not_equal.outer([kinds[block.kind] for block in old], [kinds[block.kind] for block in new])] = -1
    best = np.zeros((len(old) + 1, len(new) + 1))
    for row, gain in enumerate(gains):
        best[row + 1, 1:] = np.maximum.accumulate(np.maximum(best[row, 1:], best[row, :-1] + gain))
    pairs = []
    i, j = len(old), len(new)
    while i and j:
        if best[i, j] == best[i - 1, j]:
            i -= 1
        elif best[i, j] == best[i, j - 1]:
            j -= 1
        else:
            i, j = i - 1, j - 1
            pairs.append((i, j))
    return pairs[::-1]


def _widened(old: Sequence[Block], new: Sequence[Block], group: Group, room: Group) -> Group | None:
    """The group with one more neighbour, if that paragraph was split from it or merged into it."""
    if old[group[0].start].kind != PARAGRAPH:
        return None
    for side, blocks in enumerate((old, new)):
        own = group[side]
        for neighbour in (own.stop, own.start - 1):
            if neighbour in room[side] and blocks[neighbour].kind == PARAGRAPH and blocks[neighbour].words:
                span = range(min(own.start, neighbour), max(own.stop, neighbour + 1))
                wider = (group[0], span) if side else (span, group[1])
                gain = _shared(old, new, wider) - _shared(old, new, group)
                if gain >= _LEAST_JOINED * len(blocks[neighbour].words):
                    return wider
    return None


def _gap(old: Sequence[Block], new: Sequence[Block], in_old: range, in_new: range) -> Iterator[Group]:
    """What lies between two pairs: one block rewritten, one text broken at other places, or unrelated blocks."""
    kinds = {old[i].kind for i in in_old} | {new[j].kind for j in in_new}
    length = sqrt(len(_words(old, in_old)) * len(_words(new, in_new)))
    is_rewritten = len(in_old) == len(in_new) == len(kinds) == 1
    if is_rewritten or (kinds == {PARAGRAPH} and _shared(old, new, (in_old, in_new)) > _LEAST_JOINED * length):
        yield in_old, in_new
    else:
        yield from ((range(i, i + 1), range(0)) for i in in_old)
        yield from ((range(0), range(j, j + 1)) for j in in_new)


def _shared(old: Sequence[Block], new: Sequence[Block], group: Group) -> int:
    return LCSseq.similarity(_words(old, group[0]), _words(new, group[1]))


def _words(blocks: Sequence[Block], positions: range) -> list[str]:
    return [word for position in positions for word in blocks[position].words]
