"""Where two sentences differ, cut into the smallest changes that can be judged one by one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from jurigraph.treaties.judge.units import ENUMERATION, REFERENCE, STOP, Unit

# Two rewritten stretches that share only these between them are one change.
_SMALL_WORDS = {"the", "a", "an", "of", "to", "in", "by", "for", "on", "be", "is", ",", "(", ")"}
_SHORTEST_REWRITE = 5  # units, both stretches and both sides together


class Cut(NamedTuple):
    """A sentence with its units."""

    text: str
    units: list[Unit]

    def span(self, run: range) -> tuple[int, int]:
        """The characters of a run of units. An empty run stands after the unit before it."""
        if run:
            return self.units[run.start].start, self.units[run.stop - 1].end
        place = self.units[run.start - 1].end if run.start else 0
        return place, place

    def words(self, run: range) -> str:
        start, end = self.span(run)
        return self.text[start:end]

    def keys(self, run: range) -> list[str]:
        return [unit.key for unit in self.units[run.start : run.stop]]


class Change(NamedTuple):
    """A run of A's units, and what B has in their place. Either may be empty."""

    a: range
    b: range
    is_matched: bool = False
    """One unit a side, with equal keys: another spelling, or a reference or a State that may or may not be the same."""


class _Run(NamedTuple):
    """Units that both sentences share: where they start in each, and how many they are."""

    a: int
    b: int
    size: int

    def gap_to(self, later: _Run) -> int:
        return later.a - self.a + later.b - self.b - 2 * self.size

    def continues_with(self, keys: Sequence[str], a: Sequence[str], b: Sequence[str]) -> bool:
        end_a, end_b = self.a + self.size, self.b + self.size
        return a[end_a : end_a + len(keys)] == b[end_b : end_b + len(keys)] == keys


def changes_between(a: Cut, b: Cut) -> list[Change]:
    """In the order of the sentences, and the same whichever comes first."""
    if a.text > b.text:
        return [Change(change.b, change.a, change.is_matched) for change in changes_between(b, a)]
    found: list[Change] = []
    done_a = done_b = 0
    for start_a, start_b, size in _shared_runs([unit.key for unit in a.units], [unit.key for unit in b.units]):
        if (start_a, start_b) != (done_a, done_b):
            found += _without_edges(a, b, range(done_a, start_a), range(done_b, start_b))
        for i, j in zip(range(start_a, start_a + size), range(start_b, start_b + size), strict=True):
            one, other = a.units[i], b.units[j]
            if a.text[one.start : one.end] != b.text[other.start : other.end] or one.key == REFERENCE:
                found.append(Change(range(i, i + 1), range(j, j + 1), True))
        done_a, done_b = start_a + size, start_b + size
    return found


def _shared_runs(a: Sequence[str], b: Sequence[str]) -> list[_Run]:
    """The last is empty, and stands at the end of both sentences."""
    runs = [_Run(run.a, run.b, run.size) for run in Indel.opcodes(a, b).as_matching_blocks()]
    kept = [_Run(0, 0, 0)]
    for index in range(len(runs) - 1):
        before, run, after = kept[-1], runs[index], runs[index + 1]
        shared, size = a[run.a : run.a + run.size], run.size
        gaps = before.gap_to(run), run.gap_to(after)
        # A word of an inserted phrase can be matched by chance, which cuts one change in two.
        if gaps[0] and before.continues_with(shared, a, b):
            kept[-1] = before._replace(size=before.size + size)
        elif all(gaps) and after.size and a[after.a - size : after.a] == b[after.b - size : after.b] == shared:
            runs[index + 1] = _Run(after.a - size, after.b - size, after.size + size)
        elif not (all(gaps) and sum(gaps) >= _SHORTEST_REWRITE and size <= 2 and _SMALL_WORDS.issuperset(shared)):
            kept.append(run)
    return [*kept, runs[-1]]


def _without_edges(a: Cut, b: Cut, in_a: range, in_b: range) -> Iterator[Change]:
    """An enumerator or a final mark on one side only is a change of its own."""
    opens_a, opens_b = a.keys(in_a[:1]) == [ENUMERATION], b.keys(in_b[:1]) == [ENUMERATION]
    closes_a, closes_b = a.keys(in_a[-1:]) == [STOP], b.keys(in_b[-1:]) == [STOP]
    cuts_a = in_a.start, in_a.start + opens_a, in_a.stop - closes_a, in_a.stop
    cuts_b = in_b.start, in_b.start + opens_b, in_b.stop - closes_b, in_b.stop
    for part in range(3):
        change = Change(range(*cuts_a[part : part + 2]), range(*cuts_b[part : part + 2]))
        if change.a or change.b:
            yield change
