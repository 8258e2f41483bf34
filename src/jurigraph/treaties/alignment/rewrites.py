"""Which of the sentences that took the place of others say the same thing in other words."""

import re
from itertools import product

from rapidfuzz import fuzz

from jurigraph.treaties.alignment.sides import Side

_LOWEST_MEANING = 0.45  # one pair of unrelated sentences in fifteen comes as close
_LOWEST_LETTERS = 60  # percent in common; unrelated English sentences have about 45
_MOST_WORDS_OF_CELL = 2  # an item so short shares nothing with its old self once a word has changed
_LONGEST_PASSAGE = 8  # sentences; in a longer one, to stand in the same place says little
_NUMBER = re.compile(r"\d[\d.,]*")


def rewrites(a: Side, old: range, b: Side, new: range) -> list[tuple[int, int]]:
    """The possible pairs, likeliest first. As many new sentences as old are tried only in their order."""
    if len(old) == len(new):
        places = list(zip(old, new, strict=True))
    else:
        places = list(product(old, new)) if max(len(old), len(new)) <= _LONGEST_PASSAGE else []
    meaning = {(i, j): a.meanings[i] @ b.meanings[j] for i, j in places}
    return [
        (i, j)
        for i, j in sorted(places, key=lambda place: -meaning[place])
        if meaning[i, j] >= _LOWEST_MEANING or _look_alike(a.clauses[i].text, b.clauses[j].text)
    ]


def _look_alike(old: str, new: str) -> bool:
    shorter, longer = sorted((old, new), key=len)
    return (
        longer.startswith(shorter.rstrip(".,;:"))
        or max(len(old.split()), len(new.split())) <= _MOST_WORDS_OF_CELL
        or fuzz.ratio(_NUMBER.sub("0", old), _NUMBER.sub("0", new)) >= _LOWEST_LETTERS
    )
