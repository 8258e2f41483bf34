"""A sentence as a row of units: single words and marks, and whole numbers, references and names of States."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from jurigraph.ingest.treaties.sentences import ENUMERATOR
from jurigraph.treaties.judge.cross_references import DIVISIONS, CrossReference, read_cross_reference
from jurigraph.treaties.judge.equivalents import DEFINED_BY_CAPITAL, EQUIVALENTS
from jurigraph.treaties.judge.states import State, read_state
from jurigraph.treaties.judge.tokens import Tokens, tokens_of
from jurigraph.treaties.quantities import AMOUNT, NUMBER_STARTS, PERIOD, read_quantity

REFERENCE, STATE, ENUMERATION, STOP = "<reference>", "<state>", "<enumerator>", "<stop>"
_OPENINGS = {words[0] for words in EQUIVALENTS}
_LONGEST_EQUIVALENT = max(map(len, EQUIVALENTS))
_BRITISH = re.compile(
    r"""(?<=[a-z]{3})(?:
        (?P<our>our)(?=(?:s|ed|abl[ey]|ing)?$)     # favourable
      | is(?=(?:e|es|ed|ing|ations?)$)             # nationalisation
    )""",
    re.X,
)
# "Five consecutive years" is not "five years", and "the second year" is not "two years".
_QUALIFIES_NUMBER = re.compile(r"consecutive|full|further|more|additional|first|second|third|\w*th|st|nd|rd")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
MONTHS = set("january february march april may june july august september october november december".split())
_DASHES = set("-‐‑–—−")
_FINAL_MARKS = set(".;,:")


class Quantity(NamedTuple):
    value: str


class Unit(NamedTuple):
    key: str
    """Units with equal keys are set against each other. For words and numbers, equal keys mean the same."""
    start: int
    end: int
    meaning: Quantity | CrossReference | State | None = None


def units_of(text: str, names: Collection[str] = ()) -> list[Unit]:
    """Every character but white space is in one unit. `names` are those of States that are not on the list."""
    tokens = tokens_of(text)
    places, units, position = tokens.places, [], 0
    if (label := ENUMERATOR.match(text)) and label.end() < len(text) and not text[0].isupper():
        position = sum(start < label.end() for start, _ in places)
        units.append(Unit(ENUMERATION, places[0][0], places[position - 1][1]))
    while position < len(places):
        key, meaning, end = _read_unit(tokens, position, names)
        units.append(Unit(key, places[position][0], places[end - 1][1], meaning))
        position = end
    if units and units[-1].key in _FINAL_MARKS:
        units[-1] = units[-1]._replace(key=STOP)
    return units


def _read_unit(
    tokens: Tokens, start: int, names: Collection[str]
) -> tuple[str, Quantity | CrossReference | State | None, int]:
    words = tokens.words
    word = words[start]
    if word in _OPENINGS:
        for end in range(min(start + _LONGEST_EQUIVALENT, len(words)), start, -1):
            if key := EQUIVALENTS.get(tuple(words[start:end])):
                return key, None, end
    if (word in DIVISIONS or word == "sub") and (reference := read_cross_reference(tokens, start)):
        return REFERENCE, *reference
    if state := read_state(tokens, start, names):
        return STATE, *state
    if (word in NUMBER_STARTS or word[0].isdecimal()) and (quantity := _read_number(words, start)):
        return quantity
    if word in DEFINED_BY_CAPITAL and start:
        return word.title() if tokens.written[start][0].isupper() else word, None, start + 1
    return _spelling(word), None, start + 1


def _read_number(words: Sequence[str], start: int) -> tuple[str, Quantity, int] | None:
    if not (quantity := read_quantity(words, start)):
        return None
    value, end = quantity
    said = words[start:end]
    if said[-1] == "day" and words[end : end + 1] == ["of"] and not MONTHS.isdisjoint(words[end + 1 : end + 2]):
        date = value.replace(PERIOD, AMOUNT).replace(" days", "")  # "the 13th day of August" is no period
        return date, Quantity(date), end + 1
    qualifiers = [
        "ordinal" if each.endswith(_ORDINAL_ENDINGS) else each
        for each in said[:-1]
        if _QUALIFIES_NUMBER.fullmatch(each)
    ]
    if "calendar" in said and not said[-1].startswith("day"):
        qualifiers.append("calendar")
    return " ".join([value, *qualifiers]), Quantity(value), end


@lru_cache(1 << 16)
def _spelling(word: str) -> str:
    return "-" if word in _DASHES else _BRITISH.sub(lambda found: "or" if found["our"] else "iz", word)
