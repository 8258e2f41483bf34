"""The ways in which a text is cut into terms, and who else uses them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from scipy.sparse import csr_array

from jurigraph.embeddings import mapped
from jurigraph.embeddings.mapped import Array
from jurigraph.embeddings.postings import Hashes
from jurigraph.embeddings.tokens import Tokens


class Channel(NamedTuple):
    """One way to cut a text into terms."""

    size: int
    letters: int | None
    """Words cut short and without accents match across inflections, and between English and French."""
    ordered: bool
    most_users: int
    """A term in more decisions than this tells too little to be worth its time."""

    def hashes(self, tokens: Tokens) -> Hashes:
        """Of each word, in this channel's spelling."""
        if not self.letters:
            return tokens.word_hashes
        plain = tokens.words.str.normalize("NFD").str.replace_all(r"\p{M}", "")
        return replace(tokens, words=plain.str.head(self.letters)).word_hashes


CHANNELS = {
    "stems": Channel(1, 5, True, 900),
    "pairs": Channel(2, 4, False, 120),
    "phrases": Channel(4, None, True, 400),
}
SITES = Channel(3, None, True, 300)
Words = Mapping[str, Hashes]


@dataclass(frozen=True)
class Spelled:
    """Texts in the spelling of each channel."""

    tokens: Tokens
    hashes: Words

    @classmethod
    def of(cls, tokens: Tokens) -> Spelled:
        return cls(tokens, {name: channel.hashes(tokens) for name, channel in CHANNELS.items()})

    @classmethod
    def load(cls, folder: Path, tokens: Tokens) -> Spelled:
        return cls(tokens, {name: mapped.read_array(folder / f"{name}.uint64") for name in CHANNELS})

    def save(self, folder: Path) -> None:
        for name, hashes in self.hashes.items():
            mapped.write_array(folder / f"{name}.uint64", [hashes])

    def words(self, text: int) -> Words:
        return {name: hashes[self.tokens.of(text)] for name, hashes in self.hashes.items()}


@dataclass(frozen=True)
class Uses:
    """The query's distinct terms by the visible decisions, or citation sites, that have them."""

    matrix: csr_array
    passages: csr_array
    """The query's passages by its terms."""
    cosine: Array
    columns: Array | slice
    """Of sites, which are many, only those with a term of the query get a column."""
