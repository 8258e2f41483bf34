"""The words, numbers and marks of a sentence, with their places."""

import re
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
    (?P<opening>["“‘«„'`]*)
    (?P<core>
        [^\W\d_]+               # investor
      | \d+(?:[.,]\d{1,3}(?!\d))*   # 1,000.50, but not the 18,1965 of a date
      | \S                      # any other mark
    )
    (?:
        ["”’»'`]*               # a closing quotation mark, or an apostrophe
        (?:(?<=[^\W\d])[-‐‑](?=\w)|[-‐‑](?=[^\W\d]))?   # the hyphen of "know-how", but not that of "5-10"
    )
    """,
    re.X,
)


class Tokens(NamedTuple):
    """Quotation marks and hyphens count towards a token's place but not its word, so they are marked but not judged."""

    written: list[str]
    words: list[str]
    """In lower case."""
    places: list[tuple[int, int]]


def tokens_of(text: str) -> Tokens:
    matches = list(_TOKEN.finditer(text))
    written = [match["core"] for match in matches]
    return Tokens(written, [word.lower() for word in written], [match.span() for match in matches])
