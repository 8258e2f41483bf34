"""From pairs of clauses to rows, where one treaty says in several sentences what the other says in one."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from jurigraph.treaties.alignment.issues import OTHER
from jurigraph.treaties.alignment.jobs import LIKELY
from jurigraph.treaties.alignment.pairing import CLOSE_COSINE, Pair
from jurigraph.treaties.alignment.records import Match
from jurigraph.treaties.alignment.rewrites import rewrites
from jurigraph.treaties.alignment.sides import Side
from jurigraph.treaties.network import Array

# A row must stay readable.
_MOST_SENTENCES = 3
_LONGEST_LIST = 7  # a lead-in with its items

_LOWEST_JOINT_COSINE = 0.5
_JOINT_GAIN = 0.8  # the pieces together must leave at most this share of what one alone leaves unexplained
_LOWEST_SHARE_OF_PIECE = 0.3  # that the other side must contain
_WEAK_COSINE = 0.65  # a clause paired more weakly may yet be a piece of its neighbour's counterpart
_LOWEST_RULE_CHANCE = 0.3
_PER_CLAUSE_OF_DISTANCE = 0.02
_LOWEST_MEANING_IN_ISSUE = 0.3  # set on model-labelled treaties


@dataclass(eq=False)
class _Row:
    clauses: tuple[list[int], list[int]]
    cosine: float


class Rows:
    """The rows so far. A side is 0 for the first treaty and 1 for the second."""

    def __init__(self, a: Side, b: Side, pairs: Iterable[Pair]) -> None:
        self._sides = a, b
        self._row_of: tuple[dict[int, _Row], dict[int, _Row]] = {}, {}
        for pair in pairs:
            self._enter(_Row(([pair.a], [pair.b]), pair.cosine))

    def matches(self) -> list[Match]:
        """In the order of the first treaty."""
        return sorted(Match(tuple(row.clauses[0]), tuple(row.clauses[1])) for row in self._rows())

    def join_pieces(self) -> None:
        """Put a sentence that was split, or a list that was spelt out, beside the whole."""
        for row in sorted(self._rows(), key=lambda row: -row.cosine):
            for side in (0, 1):
                if row.cosine < 1 and self._row_of[0].get(row.clauses[0][0]) is row and len(row.clauses[1 - side]) == 1:
                    self._extend(row, side)

    def pair_rewritten(self) -> None:
        """Pair what was replaced between two matched neighbours, if old and new have something in common."""
        a, b = self._sides
        ends = [(-1, -1), *((row.clauses[0][-1], row.clauses[1][-1]) for row in self._rows())]
        for last_a, last_b in ends:
            old, new = self._free_after(0, last_a), self._free_after(1, last_b)
            if self._row_of[0].get(old.stop) is self._row_of[1].get(new.stop):
                for i, j in rewrites(a, old, b, new):
                    if i not in self._row_of[0] and j not in self._row_of[1]:
                        self._enter(_Row(([i], [j]), 0.0))

    def pair_by_issue(self, issues: Sequence[Sequence[str]]) -> None:
        """Where each treaty has just one clause on an issue, pair the two, however differently they are worded."""
        a, b = self._sides
        for issue in {*issues[0]} & {*issues[1]} - {OTHER}:
            if issues[0].count(issue) == issues[1].count(issue) == 1:
                i, j = issues[0].index(issue), issues[1].index(issue)
                is_free = i not in self._row_of[0] and j not in self._row_of[1]
                if is_free and a.meanings[i] @ b.meanings[j] >= _LOWEST_MEANING_IN_ISSUE:
                    self._enter(_Row(([i], [j]), 0.0))

    def prefer_first_issue(self, side: int) -> None:
        """Pair a sentence of several issues on the first that has a clause left over, rather than on a later one."""
        own, other = self._sides[side], self._sides[1 - side]
        for row in self._rows():
            (at, *more), counterparts = row.clauses[side], row.clauses[1 - side]
            covered = own.jobs.issues[at] > LIKELY
            met = covered & (other.jobs.issues[counterparts].max(axis=0) > LIKELY)
            if more or row.cosine >= CLOSE_COSINE or not met.any():
                continue
            for issue in np.flatnonzero(covered[: met.argmax()]):
                shared = other.jobs.rules @ own.jobs.rules[at] * (other.jobs.issues.argmax(axis=1) == issue)
                # A clause in the counterpart's own article can join the row instead.
                shared[other.articles == other.articles[counterparts[0]]] = 0
                shared[list(self._row_of[1 - side])] = 0
                if shared.max() > LIKELY:
                    for each in counterparts:
                        del self._row_of[1 - side][each]
                    counterparts[:], row.cosine = [int(shared.argmax())], 0.0
                    self._enter(row)
                    break

    def merge_crossed(self) -> None:
        """Merge two rows of the same articles where a job is done on the left of one and the right of the other."""
        a, b = self._sides
        by_articles = defaultdict(list)
        for row in self._rows():
            if self._rules(row, 0).max() > _LOWEST_RULE_CHANCE or self._rules(row, 1).max() > _LOWEST_RULE_CHANCE:
                by_articles[a.articles[row.clauses[0][0]], b.articles[row.clauses[1][0]]].append(row)
        crossed = []
        for rows in by_articles.values():
            left, right = (np.array([self._rules(row, side) for row in rows]) for side in (0, 1))
            unmet = 1 - (left * right).max(axis=0)
            chances = (left * unmet) @ right.T
            crossed += [
                (chances[at], rows[at[0]], rows[at[1]])
                for at in zip(*np.nonzero(chances > _LOWEST_RULE_CHANCE), strict=True)
            ]
        for _, *found in sorted(crossed, key=lambda each: -each[0]):
            first, second = (self._row_of[0][row.clauses[0][0]] for row in found)
            in_a, in_b = (sorted(first.clauses[side] + second.clauses[side]) for side in (0, 1))
            if first is not second and self._is_readable(0, in_a) and self._is_readable(1, in_b):
                self._enter(_Row((in_a, in_b), 0.0))

    def attach_by_job(self, side: int) -> None:
        """Put a clause left over into a row of its article whose other side does its job."""
        own = self._sides[side]
        by_article = defaultdict(list)
        for row in self._rows():
            by_article[own.articles[row.clauses[side][0]]].append(row)
        offers = []
        for at in np.flatnonzero(own.jobs.rules.max(axis=1) > _LOWEST_RULE_CHANCE).tolist():
            for row in by_article[own.articles[at]] if at not in self._row_of[side] else ():
                shared = own.jobs.rules[at] * self._rules(row, 1 - side)
                if shared.max() > _LOWEST_RULE_CHANCE and row.cosine < CLOSE_COSINE:
                    distance = min(abs(at - other) for other in row.clauses[side])
                    cosine = _cosine(self._terms(side, [at]), self._terms(1 - side, row.clauses[1 - side]))
                    offers.append((shared.max() + cosine - _PER_CLAUSE_OF_DISTANCE * distance, at, row))
        for _, at, row in sorted(offers, key=lambda offer: -offer[0]):
            if at not in self._row_of[side] and self._is_readable(side, joined := sorted([*row.clauses[side], at])):
                row.clauses[side][:] = joined
                self._enter(row)

    def _extend(self, row: _Row, side: int) -> None:
        run, best, cosine = list(row.clauses[side]), None, row.cosine
        while len(run) < _LONGEST_LIST and (pieces := list(self._pieces(run, side))):
            whole = self._terms(1 - side, row.clauses[1 - side])
            runs = [
                sorted([*run, at]) for at in pieces if _share(self._terms(side, [at]), whole) >= _LOWEST_SHARE_OF_PIECE
            ]
            joint, run = max(((_cosine(self._terms(side, each), whole), each) for each in runs), default=(0.0, run))
            if joint <= cosine:
                break
            cosine = joint
            rivals = [self._row_of[side][at].cosine for at in run if at in self._row_of[side]]
            if joint > _LOWEST_JOINT_COSINE and 1 - joint < _JOINT_GAIN * (1 - max(rivals)):
                best = run, joint
        if best:
            for at in best[0]:
                if (rival := self._row_of[side].get(at, row)) is not row:
                    del self._row_of[0][rival.clauses[0][0]], self._row_of[1][rival.clauses[1][0]]
            row.clauses[side][:], row.cosine = best
            self._enter(row)

    def _pieces(self, run: Sequence[int], side: int) -> Iterator[int]:
        """The neighbours of a run that are free, or weakly paired with one clause."""
        for at in (run[0] - 1, run[-1] + 1):
            if self._sides[side].in_one_article(at, run[0]):
                rival = self._row_of[side].get(at)
                if rival is None or (rival.cosine < _WEAK_COSINE and sum(map(len, rival.clauses)) == 2):
                    yield at

    def _is_readable(self, side: int, clauses: Sequence[int]) -> bool:
        sentences = sum(not self._sides[side].clauses[at].lead_in for at in clauses)
        return sentences <= _MOST_SENTENCES and len(clauses) <= _LONGEST_LIST

    def _free_after(self, side: int, last: int) -> range:
        stop = last + 1
        while stop < len(self._sides[side]) and stop not in self._row_of[side]:
            stop += 1
        return range(last + 1, stop)

    def _rules(self, row: _Row, side: int) -> Array:
        return np.asarray(self._sides[side].jobs.rules[row.clauses[side]].max(axis=0))

    def _terms(self, side: int, clauses: Sequence[int]) -> dict[int, float]:
        terms = self._sides[side].terms
        total: dict[int, float] = defaultdict(float)
        for at in clauses:
            stored = slice(terms.indptr[at], terms.indptr[at + 1])
            for term, weight in zip(terms.indices[stored].tolist(), terms.data[stored].tolist(), strict=True):
                total[term] += weight
        return total

    def _rows(self) -> list[_Row]:
        return list(dict.fromkeys(self._row_of[0].values()))

    def _enter(self, row: _Row) -> None:
        for row_of, clauses in zip(self._row_of, row.clauses, strict=True):
            row_of.update(dict.fromkeys(clauses, row))


def _cosine(a: dict[int, float], b: dict[int, float]) -> float:
    lengths = math.hypot(*a.values()) * math.hypot(*b.values())
    return sum(a[term] * b[term] for term in a.keys() & b.keys()) / lengths if lengths else 0.0


def _share(piece: dict[int, float], whole: dict[int, float]) -> float:
    """How much of the piece's weight the whole has too."""
    return sum(piece[term] for term in piece.keys() & whole.keys()) / sum(piece.values()) if piece else 0.0
