"""What the edit model reads: the changed parts of two sentences, with the words around them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jurigraph.treaties.judge.changes import Change, Cut
from jurigraph.treaties.judge.rules import Pair, Rule

# In units on each side of a change. The premise gives the context, so the hypothesis need only show the place.
_PREMISE_CONTEXT, _HYPOTHESIS_CONTEXT = 16, 4
_MOST_UNITS = 150  # in one excerpt; a longer pair is read in several
_GAP = "..."
# An unchanged number bears on no edit. With all alike, the items of a long schedule are read once.
_LONG_NUMBER = re.compile(r"\d{3,}")


class Excerpt(NamedTuple):
    texts: tuple[str, str]
    """The premise, and the hypothesis. The side that says more is the hypothesis, as entailment models expect."""
    changes: list[int]
    """Their numbers in the pair."""
    spans: list[tuple[tuple[int, int], tuple[int, int]]]
    """For each change, its characters in both texts."""

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for excerpts that the model cannot tell apart."""
        return *self.texts, *self.spans


def excerpts_of(pair: Pair) -> Iterator[Excerpt]:
    """Changes that a rule found harmless are undone first, so that the model does not trip over them."""
    if None not in pair.rules:
        return
    shown = [n for n, rule in enumerate(pair.rules) if not rule or (rule.kind and rule is not Rule.TOO_LONG)]
    is_b_longer = sum(len(pair.changes[n].b) - len(pair.changes[n].a) for n in shown)
    is_turned = is_b_longer < 0 or (not is_b_longer and pair.a.text > pair.b.text)
    premise, other = (pair.b, pair.a) if is_turned else (pair.a, pair.b)
    changes = {n: Change(c.b, c.a) if is_turned else c for n, c in enumerate(pair.changes) if n in shown}
    group: dict[int, Change] = {}
    size = end = 0
    for number, change in changes.items():
        context = min(change.a.start - end, 2 * (_PREMISE_CONTEXT + _HYPOTHESIS_CONTEXT))
        cost, end = len(change.a) + len(change.b) + context, change.a.stop
        if group and size + cost > _MOST_UNITS:
            yield _excerpt(premise, other, group)
            group, size = {}, 0
        group[number], size = change, size + cost
    yield _excerpt(premise, other, group)


def _excerpt(premise: Cut, other: Cut, changes: dict[int, Change]) -> Excerpt:
    runs = [change.a for change in changes.values()]
    first, first_spans = _with_context(premise, runs, [premise.words(run) for run in runs], _PREMISE_CONTEXT)
    replacements = [other.words(change.b) for change in changes.values()]
    second, second_spans = _with_context(premise, runs, replacements, _HYPOTHESIS_CONTEXT)
    return Excerpt((first, second), list(changes), list(zip(first_spans, second_spans, strict=True)))


def _with_context(cut: Cut, runs: list[range], wordings: list[str], context: int) -> tuple[str, list[tuple[int, int]]]:
    """The sentence with these wordings in place of the runs, less what is far from all of them."""
    text, spans, done = "", [], 0

    def add(piece: str) -> tuple[int, int]:
        nonlocal text
        text += (" " if piece and text and piece[0] not in ",.;:)" and text[-1] != "(" else "") + piece
        return len(text) - len(piece), len(text)

    for index, start in enumerate([*(run.start for run in runs), len(cut.units)]):
        after = done + context if index else done
        before = start - context if index < len(runs) else start
        parts = [cut.words(range(done, start))]
        if before - after > 1:
            parts = [cut.words(range(done, after)), _GAP, cut.words(range(before, start))]
        add(_LONG_NUMBER.sub("100", " ".join(filter(None, parts))))
        if index < len(runs):
            spans.append(add(wordings[index]))
            done = runs[index].stop
    return text, spans
