"""The names of States in a sentence, with their styles: `the Federal Republic of Germany`."""

from collections.abc import Collection
from typing import NamedTuple

from jurigraph.treaties.countries import NAMES, STYLES_OF_STATE
from jurigraph.treaties.judge.tokens import Tokens

_COUNTRY_OF = {tuple(name.split("_")): names.split()[0] for names in NAMES.split(",") for name in names.split()}
_FIRST_WORDS = {name[0] for name in _COUNTRY_OF}
_LONGEST_NAME = max(map(len, _COUNTRY_OF))
_STYLES = STYLES_OF_STATE - {"government", "majesty", "states", "royal"}
_LINKS = {"of", "the", "s"}
_FORMS_OF_STATE = {"republic", "kingdom", "principality", "sultanate", "emirate", "duchy", "federation", "commonwealth"}
_OF_A_LANGUAGE = {"text", "texts", "version", "versions", "language", "languages"}
_LANGUAGE_REACH = 6  # tokens, as in "the French, Spanish and English texts"


class State(NamedTuple):
    country: str
    """The same for a name and its adjective."""
    styles: frozenset[str]
    """`federal` and `republic`. They tell some States apart, such as the two Koreas."""

    def is_same(self, other: State) -> bool:
        return self.country == other.country and (self.styles == other.styles or not self.styles or not other.styles)


def read_state(tokens: Tokens, start: int, names: Collection[str]) -> tuple[State, int] | None:
    """The State whose name starts at this token, and the token after it. `names` adds to the known countries."""
    words, written = tokens.words, tokens.written
    word = words[start]
    if word not in _STYLES and word not in _FIRST_WORDS and word not in names:
        return None
    position = start + (word == "the")
    if position == len(words) or not written[position][0].isupper() or words[position] in _LINKS:
        return None
    while position < len(words):
        is_styled = not _FORMS_OF_STATE.isdisjoint(words[start:position]) and words[position - 1] == "of"
        if found := _read_name(tokens, position, names, is_styled):
            break
        if words[position] not in _STYLES:
            return None
        position += 1
    else:
        return None
    country, end = found
    name = words[position:end]
    while end < len(words) and words[end] in _STYLES - _LINKS and written[end][0].isupper():
        end += 1
    styles = frozenset(words[start:end]) - _LINKS - set(name)
    if not styles and not _OF_A_LANGUAGE.isdisjoint(words[end : end + _LANGUAGE_REACH]):
        return None
    return State(country, styles), end


def _read_name(tokens: Tokens, start: int, names: Collection[str], is_styled: bool) -> tuple[str, int] | None:
    """After `Republic of`, any word with a capital is a name, so that a State need not be on the list."""
    word = tokens.words[start]
    if not tokens.written[start][0].isupper():
        return None
    if word in _FIRST_WORDS:
        for end in range(min(start + _LONGEST_NAME, len(tokens.words)), start, -1):
            if country := _COUNTRY_OF.get(tuple(tokens.words[start:end])):
                return country, end
    return (word, start + 1) if word in names or (is_styled and word not in _STYLES) else None
