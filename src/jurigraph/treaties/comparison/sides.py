"""One of the two treaties, as a flat list of its sentences."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from jurigraph.errors import JurigraphError
from jurigraph.ingest.treaties.records import Article, Treaty
from jurigraph.treaties.alignment import Clause
from jurigraph.treaties.categories import Categoriser
from jurigraph.treaties.formalities import states_a_rule

MAX_SENTENCES = 12_000
_LABEL = re.compile(r"[^()\s]+")
_NOTE = re.compile(r"(?:^|, )[a-z]{4,}.*")  # the end of a reference such as "2, footnote 1"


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
    carrier: int | None
    """For a note, the passage that has its mark."""

    @property
    def paragraphs(self) -> tuple[str, ...]:
        """`("2", "a")` for `2(a)`, and for a footnote to it."""
        return tuple(_LABEL.findall(_NOTE.sub("", self.reference).lower()))


class Side:
    def __init__(self, treaty: Treaty, categoriser: Categoriser, titles: Mapping[str, str]) -> None:
        """`titles` is the user's own table of categories."""
        if sum(len(article.sentences) for article in treaty.articles) > MAX_SENTENCES:
            raise JurigraphError(f"{treaty.id} has over {MAX_SENTENCES} sentences. Choose a part of it with --chapter.")
        self.articles = treaty.articles
        self.categories = [found.category for found in categoriser.categorise([treaty.articles], titles)]
        self.chapters = {article.chapter for article in treaty.articles}
        self.passages: list[Passage] = []
        self.extents: list[range] = []
        """The passages of each article."""
        self.sections: list[int | None] = []
        """For each article, the position of the section's heading under which it stands."""
        section = None
        for position, article in enumerate(treaty.articles):
            self.sections.append(section if article.part == "article" else None)
            section = position if article.part == "heading" else self.sections[-1]
            self._add(position, article)

    def _add(self, position: int, article: Article) -> None:
        start, latest, last_in_body = len(self.passages), dict[str, int](), None
        for index, (text, reference, lead_in) in enumerate(article.sentences, start):
            is_note, is_rule = _NOTE.search(reference), states_a_rule(article.part, text)
            carrier = last_in_body if is_note else None
            self.passages.append(Passage(text, reference, lead_in, position, latest.get(lead_in), is_rule, carrier))
            latest[text], last_in_body = index, last_in_body if is_note else index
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
        return ", ".join(filter(None, (name, ("paragraph " if passage.paragraphs else "") + passage.reference)))
