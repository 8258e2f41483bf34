"""From labels to what the edit model learns from: excerpts, each with what is known about its changes."""

import random
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import polars as pl

from jurigraph.treaties.judge.changes import Cut
from jurigraph.treaties.judge.excerpts import Excerpt, excerpts_of
from jurigraph.treaties.judge.rules import Pair
from jurigraph.treaties.judge.units import units_of
from jurigraph.treaties.training.edit_labels import are_apart, distance, edited, reach, replacements_of

_UNSURE_WEIGHT = 0.4
_EDITS_TOGETHER = (1, 2, 2, 3, 3, 4)  # drawn from: several edits in one excerpt teach more for the same time
_MOST_CHANGES = 10  # in a pair that has one label for all of them; more tell too little about each
_MARK = re.compile(r"(\d+)-(\d+)/(\d+)-(\d+)=(\w+)(\??)")


class Target(NamedTuple):
    """Whether any of these changes, numbered within the pair, changes the law."""

    changes: list[int]
    is_relevant: bool
    kinds: Sequence[str] = ()
    weight: float = 1


class Example(NamedTuple):
    excerpt: Excerpt
    targets: list[Target]


def from_written_edits(edits: pl.DataFrame, dictionary: Collection[str], chance: random.Random) -> Iterator[Example]:
    """Every edit once, made together with others of the same sentence drawn by `chance`."""
    for (text,), group in edits.group_by("a", maintain_order=True):
        waiting = [(replacements_of(each), kind) for each, kind in group.select("replacements", "kind").rows()]
        chance.shuffle(waiting)
        while waiting:
            made, most = [waiting.pop()], chance.choice(_EDITS_TOGETHER)
            for edit in list(waiting):
                if len(made) < most and all(are_apart(edit[0], each) for each, _ in made):
                    waiting.remove(edit)
                    made.append(edit)
            pair = _pair(text, edited(text, [each for replacements, _ in made for each in replacements]), dictionary)
            owners = [
                min(range(len(made)), key=lambda n: distance(reach(made[n][0]), pair.a.span(change.a)))
                for change in pair.changes
            ]
            targets = []
            for number, (_, kind) in enumerate(made):
                own = [index for index, owner in enumerate(owners) if owner == number]
                targets += [Target(own, True, [kind])] if kind else [Target([index], False) for index in own]
            yield from _examples(pair, targets)


def from_marked_pairs(pairs: pl.DataFrame, dictionary: Collection[str]) -> Iterator[Example]:
    for a, b, marks in pairs.select("a", "b", pl.col("marks").fill_null("")).rows():
        pair, targets = _pair(a, b, dictionary), []
        for *places, kind, doubt in _MARK.findall(marks):
            start_a, end_a, start_b, end_b = map(int, places)
            own = [
                index
                for index, change in enumerate(pair.changes)
                if distance(pair.a.span(change.a), (start_a, end_a)) <= 0
                and distance(pair.b.span(change.b), (start_b, end_b)) <= 0
            ]
            targets.append(Target(own, True, [kind], _UNSURE_WEIGHT if doubt else 1))
        marked = {index for target in targets for index in target.changes}
        yield from _examples(pair, targets + [Target([n], False) for n in range(len(pair.changes)) if n not in marked])


def from_labelled_pairs(pairs: pl.DataFrame, dictionary: Collection[str]) -> Iterator[Example]:
    """Pairs with one label: every change of a stylistic pair is harmless, and some change of a relevant one is not."""
    for a, b, label, kinds, is_sure in pairs.select("a", "b", "label", "kinds", "sure").rows():
        pair, weight = _pair(a, b, dictionary), 1 if is_sure else _UNSURE_WEIGHT
        every = list(range(len(pair.changes)))
        if label == "stylistic":
            yield from _examples(pair, [Target([index], False, weight=weight) for index in every])
        elif label == "relevant" and pair.rules.count(None) <= _MOST_CHANGES:
            yield from _examples(pair, [Target(every, True, kinds.split(";") if kinds else (), weight)])


def _examples(pair: Pair, targets: Sequence[Target]) -> Iterator[Example]:
    excerpts = list(excerpts_of(pair))
    shown = {index for excerpt in excerpts for index in excerpt.changes}
    targets = [target._replace(changes=[index for index in target.changes if index in shown]) for target in targets]
    for excerpt in excerpts:
        if whole := [target for target in targets if target.changes and set(target.changes) <= set(excerpt.changes)]:
            yield Example(excerpt, whole)


def _pair(a: str, b: str, dictionary: Collection[str]) -> Pair:
    return Pair(Cut(a, units_of(a)), Cut(b, units_of(b)), dictionary)
