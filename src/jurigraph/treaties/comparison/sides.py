"""One of the two treaties, as a flat list of its sentences."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from jurigraph.errors import JurigraphError
from jurigraph.ingest.treaties.records import Treaty
from jurigraph.treaties.alignment import Clause
from jurigraph.treaties.categories import Categoriser
from jurigraph.treaties.formalities import states_a_rule

MAX_SENTENCES = 12_000
_LABEL = re.compile(r"[^()\s]+")


class Passage(NamedTuple):
    """A sentence or list item, with its place."""

    text: str
    reference: str
    lead_in: str
    article: int
    """The position of its article."""
    opener: int | None
    """For a list item, the passage that opens the list."""
    is_rule: bool

    @property
    def paragraphs(self) -> tuple[str, ...]:
        """`("2", "a")` for `2(a)`, and for a footnote to it."""
        return tuple(_LABEL.findall(self.reference.partition(",")[0].lower()))


class Side:
    def __init__(self, treaty: Treaty, categoriser: Categoriser, titles: Mapping[str, str]) -> None:
        """`titles` is the user's own table of categories."""
        if sum(len(article.sentences) for article in treaty.articles) > MAX_SENTENCES:
            raise JurigraphError(f"{treaty.id} has over {MAX_SENTENCES} sentences. Choose a part of it with --chapter.")
        self.articles = treaty.articles
        self.categories = [found.category for found in categoriser.categorise([treaty.articles], titles)]
        self.passages: list[Passage] = []
        self.extents: list[range] = []
        """The passages of each article."""
        for position, article in enumerate(treaty.articles):
            start, latest = len(self.passages), dict[str, int]()
            for text, reference, lead_in in article.sentences:
                is_rule = states_a_rule(article.part, text)
                self.passages.append(Passage(text, reference, lead_in, position, latest.get(lead_in), is_rule))
                latest[text] = len(self.passages) - 1
            self.extents.append(range(start, len(self.passages)))

    def clauses(self) -> list[Clause]:
        """As the aligner reads them."""
        return [
            Clause(text, lead_in, at, self.articles[at].title or "", self.categories[at], self.articles[at].part)
            for text, _, lead_in, at, *_ in self.passages
        ]

    def place(self, passage: Passage) -> str:
        """`Article 3, paragraph 2(a)`, in words that fit a sentence."""
        article = self.articles[passage.article]
        name = f"Article {article.number}" if article.number and article.part == "article" else article.label
        return f"{name}, paragraph {passage.reference}" if passage.reference else name
