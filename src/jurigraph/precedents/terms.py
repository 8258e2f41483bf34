"""The ways in which a text is cut into terms, and who else uses them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import polars as pl
from scipy.sparse import csr_array

from jurigraph.embeddings.postings import Hashes
from jurigraph.embeddings.tokens import Tokens
from jurigraph.precedents.history import Array


class Channel(NamedTuple):
    """One way to cut a text into terms."""

    size: int
    letters: int | None
    """Words cut short and without accents match across inflections, and between English and French."""
    ordered: bool
    most_users: int
    """A term in more decisions than this tells too little to be worth its time."""

    def spelling(self, tokens: Tokens) -> Tokens:
        if not self.letters:
            return tokens
        plain = pl.Series(tokens.words, dtype=pl.String).str.normalize("NFD").str.replace_all(r"\p{M}", "")
        return replace(tokens, words=plain.str.head(self.letters).to_list())


CHANNELS = {
    "stems": Channel(1, 5, True, 900),
    "pairs": Channel(2, 4, False, 120),
    "phrases": Channel(4, None, True, 400),
}
SITES = Channel(3, None, True, 300)
Words = Mapping[str, Hashes]


class Spelled:
    """Texts in the spelling of each channel."""

    def __init__(self, tokens: Tokens) -> None:
        self.spelled = {name: channel.spelling(tokens) for name, channel in CHANNELS.items()}

    def words(self, text: int) -> Words:
        return {name: tokens.word_hashes[tokens.of(text)] for name, tokens in self.spelled.items()}


@dataclass(frozen=True)
class Uses:
    """The query's distinct terms by the visible decisions that have them."""

    matrix: csr_array
    passages: csr_array
    """The query's passages by its terms."""
    cosine: Array
