"""The States between which a treaty is made, as its own words name them."""

import re
from collections import Counter
from collections.abc import Sequence

from jurigraph.treaties.alignment.records import Clause
from jurigraph.treaties.countries import NAMES

_COUNTRY_OF = {name.replace("_", " "): names.split()[0] for names in NAMES.split(",") for name in names.split()}
_WORD = re.compile(r"[^\W\d_]+")
_STATE = re.compile(
    rf"""\b(?:
        ({"|".join(sorted(map(re.escape, _COUNTRY_OF), key=len, reverse=True))})  # the longest name: guinea bissau
        | (?:(?<=republic\ of\ )|(?<=kingdom\ of\ ))(?!the\b)(\w+)               # a State that the list lacks
    )\b""",
    re.X,
)
_OPENING_PARTS = ("title", "preamble")
_FEWEST_MENTIONS_OF_PARTY = 3  # clauses, in a text such as a chapter whose opening names no State


def parties_of(clauses: Sequence[Clause]) -> set[str]:
    """Each by the first of its names on the list of countries."""
    opening = {state for clause in clauses if clause.part in _OPENING_PARTS for state in _states(clause.text)}
    if opening:
        return opening
    mentions = Counter(state for clause in clauses for state in _states(clause.text))
    return {state for state, count in mentions.items() if count >= _FEWEST_MENTIONS_OF_PARTY}


def _states(text: str) -> set[str]:
    words = _WORD.findall(text)
    capitalised = {word.lower() for word in words if word[0].isupper()}
    found = _STATE.findall(" ".join(words).lower())
    return {_COUNTRY_OF.get(listed, other) for listed, other in found if listed or other in capitalised}
