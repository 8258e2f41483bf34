"""The passages that two texts share, the most telling first."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from jurigraph.embeddings.stop_words import STOP_WORDS
from jurigraph.embeddings.tokens import WORD

_WORD = re.compile(WORD)
_STOP_WORDS = frozenset(STOP_WORDS)
_SHORTEST = 4  # words, not counting stop words
_LONGEST_SHOWN = 400
_WORDS_SCORED = 30


class _Words(NamedTuple):
    matches: list[re.Match[str]]
    phrases: list[tuple[str, ...]]


class PassageFinder:
    """Compares one text with several others."""

    def __init__(self, text: str, rarity: Mapping[str, float]) -> None:
        self._own = _words(text)
        self._positions = {phrase: start for start, phrase in reversed(list(enumerate(self._own.phrases)))}
        self._rarity = rarity

    def shared_with(self, text: str, count: int = 3) -> list[str]:
        """Passages as they read in `text`."""
        other = _words(text)
        runs = sorted((other.matches[run] for run in self._runs(other)), key=self._worth, reverse=True)
        passages = dict.fromkeys(" ".join(text[run[0].start() : run[-1].end()].split()) for run in runs[: count * 2])
        return [_shortened(passage) for passage in passages][:count]

    def _runs(self, other: _Words) -> Iterator[slice]:
        end = 0
        for start, phrase in enumerate(other.phrases):
            if start >= end and (own := self._positions.get(phrase)) is not None:
                length = 1
                while (
                    self._own.phrases[own + length : own + length + 1]
                    == other.phrases[start + length : start + length + 1]
                    != []
                ):
                    length += 1
                end = start + length + _SHORTEST - 1
                yield slice(start, end)

    def _worth(self, run: list[re.Match[str]]) -> float:
        # Rare words tell. Names do not: they are mostly those of judges and agents.
        worths = {match[0].lower() for match in run if not match[0].istitle() and match[0].isalpha()}
        return sum(sorted(self._rarity.get(word, 0) for word in worths)[-_WORDS_SCORED:])


def _words(text: str) -> _Words:
    matches = [match for match in _WORD.finditer(text) if match[0].lower() not in _STOP_WORDS]
    words = [match[0].lower() for match in matches]
    return _Words(matches, list(zip(*(words[offset:] for offset in range(_SHORTEST)), strict=False)))


def _shortened(passage: str) -> str:
    return passage if len(passage) <= _LONGEST_SHOWN else passage[:_LONGEST_SHOWN].rpartition(" ")[0] + " …"
