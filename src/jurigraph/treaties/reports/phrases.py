"""The words in which a reader is told of places, edits and their verdicts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from textwrap import shorten
from typing import Any

from jurigraph.ingest.treaties.records import Treaty
from jurigraph.treaties.comparison.rows import CHAPTER_HEADING, HEADING
from jurigraph.treaties.judge import RELEVANT
from jurigraph.treaties.judge.findings import UNSURE
from jurigraph.treaties.judge.rules import Rule

Record = Mapping[str, Any]
"""A row of a comparison, or one of its edits."""
SIDES = ("a", "b")
HEADINGS = (HEADING, CHAPTER_HEADING)
_REASONS_WITH_A_GUESSED_KIND = (UNSURE, Rule.TOO_LONG.reason)
_SHORTEST_RANGE = 3  # articles
_LONGEST_LABEL = 24  # characters; an annex's label is its whole title


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def is_sure(edit: Record) -> bool:
    """Whether its kind is more than a guess."""
    return edit["reason"] not in _REASONS_WITH_A_GUESSED_KIND


def is_of_place(edit: Record) -> bool:
    """Whether it changes a sentence's place or number, and none of its words."""
    return edit["start_a"] is None


def verdict_of(edit: Record) -> str:
    """`Relevant (quantity): a period differs`."""
    if edit["label"] != RELEVANT:
        return f"Stylistic: {edit['reason']}"
    return f"Relevant ({'' if is_sure(edit) else 'perhaps '}{edit['kind']}): {edit['reason']}"


def change_of(edit: Record, longest: int | None = None) -> str:
    """`“six months” → “three months”`. Words beyond `longest` characters are left out."""
    a, b = edit["a"], edit["b"]
    if is_of_place(edit):
        return f"in {a}" if a == b else f"from {a or 'none'} to {b or 'none'}"
    if longest:
        a, b = (shorten(words, longest, placeholder=" …") for words in (a, b))
    if a == b:
        return f"“{a}” in both"
    return f"“{a}” → “{b}”" if a and b else f"“{a}” only in A" if a else f"“{b}” only in B"


def describe_edits(edits: Iterable[Record], longest: int | None = None) -> list[str]:
    """A line for each verdict with the edits that got it, the relevant ones first."""
    changes = defaultdict(list)
    for edit in sorted(edits, key=lambda edit: (edit["label"] != RELEVANT, not is_sure(edit))):
        changes[verdict_of(edit)].append(change_of(edit, longest))
    return [f"{verdict} — {'; '.join(dict.fromkeys(each))}" for verdict, each in changes.items()]


def short_list(labels: Sequence[str]) -> str:
    """`1, 4–7, Annex B`."""
    return ", ".join(dict.fromkeys(_ranges(labels)))


def _ranges(labels: Sequence[str]) -> Iterator[str]:
    for _, places in groupby(enumerate(labels), lambda each: int(each[1]) - each[0] if each[1].isdecimal() else each):
        run = [shorten(label.partition(":")[0], _LONGEST_LABEL, placeholder="…") for _, label in places]
        yield from [f"{run[0]}–{run[-1]}"] if len(run) >= _SHORTEST_RANGE else run


class Places:
    """Names the places of two treaties."""

    def __init__(self, treaties: Iterable[Treaty]) -> None:
        self._numbers = {article.number for treaty in treaties for article in treaty.articles}

    def article(self, label: str) -> str:
        return f"Article {label}" if label in self._numbers else label

    def articles(self, labels: Sequence[str]) -> str:
        """`Articles 1, 4–7, Preamble`."""
        numbers = [label for label in labels if label in self._numbers]
        listed = short_list([*numbers, *(label for label in labels if label not in self._numbers)])
        return f"Article{'s' if numbers[1:] else ''} {listed}" if numbers else listed

    def of(self, row: Record, side: str, has_paragraph: bool = True) -> str:
        """`Article 3 ¶ 2(a) · Treatment`."""
        label, title, reference = row[f"article_{side}"], row[f"title_{side}"], row[f"reference_{side}"]
        name = self.article(label)
        if reference in HEADINGS:
            return f"{name}, heading" if reference == HEADING else f"Chapter heading over {name}"
        name += f"{',' if reference[0].isalpha() else ' ¶'} {reference}" if reference and has_paragraph else ""
        return f"{name} · {title}" if title and title != label else name

    def consequences(self, row: Record) -> list[str]:
        """The other articles that a row bears on."""
        lines = []
        if used := self._in_each(row["used_in_a"], row["used_in_b"]):
            lines.append(f"The term “{row['term']}” is used in {used}")
        qualified = ([label] if (label := row[f"qualifies_{side}"]) else [] for side in SIDES)
        if articles := self._in_each(*qualified):
            lines.append(f"Qualifies {articles}")
        return lines

    def _in_each(self, in_a: Sequence[str], in_b: Sequence[str]) -> str:
        if in_a == in_b:
            return self.articles(in_a)
        return "; ".join(f"{self.articles(labels)} of {name}" for name, labels in (("A", in_a), ("B", in_b)) if labels)
