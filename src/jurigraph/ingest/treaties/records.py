"""A treaty as it was read."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from jurigraph.errors import InputError
from jurigraph.ingest.numerals import NUMBER_WORDS

Part = Literal["title", "preamble", "article", "closing", "annex", "heading", "contents", "translation"]
"""A `heading` is a chapter's or a section's, with no text of its own."""
REPEATING_PARTS = ("contents", "translation")
"""These are compared like all text, but only say again what the treaty says elsewhere."""
ORDINARY_NUMBERS = {word: number for number, word in enumerate(NUMBER_WORDS, 1)}
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}


class Sentence(NamedTuple):
    text: str
    reference: str = ""
    """Its place in the article, such as `2(a)(ii)`; for a note, `2(a), footnote 1` or `2, hidden text`."""
    lead_in: str = ""
    """For a list item, the words that open the list."""


@dataclass
class Article:
    """Also stands for the parts that are not articles: the title, preamble, closing formula and annexes.

    A heading with nothing under it has no sentences.
    """

    number: str | None
    title: str | None
    sentences: list[Sentence]
    part: Part = "article"
    chapter: str | None = None

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def label(self) -> str:
        return self.number or self.title or self.part.capitalize()


@dataclass
class Treaty:
    id: str
    name: str
    articles: list[Article]
    signed: datetime.date | None = None
    parties: list[str] = field(default_factory=list)
    doubled_tails: int = field(default=0, repr=False, compare=False)
    """How many paragraphs had their end written twice in the file, and were read once."""

    @property
    def own_articles(self) -> list[Article]:
        """All but a table of contents and a translation."""
        return [article for article in self.articles if article.part not in REPEATING_PARTS]

    @property
    def text(self) -> str:
        return "\n".join(sentence.text for article in self.own_articles for sentence in article.sentences)

    def chapter(self, wanted: str) -> Treaty:
        """One chapter, by its number or its title."""
        chapters = list(dict.fromkeys(article.chapter for article in self.articles if article.chapter))
        name = re.sub(r"^(?:chapter|title|part)\s+", "", wanted.strip().lower())
        parts = {chapter: [part.strip() for part in chapter.lower().partition(":")[::2]] for chapter in chapters}
        found = [c for c, (number, title) in parts.items() if name == title or 0 < value_of(name) == value_of(number)]
        found = found or [chapter for chapter in chapters if name in chapter.lower()]
        if len(found) != 1:
            choices = f"Choose from: {'; '.join(found or chapters)}." if chapters else "It has no chapters."
            raise InputError(f"{self.id}: {wanted!r} names {'several chapters' if found else 'no chapter'}. {choices}")
        articles = [article for article in self.articles if article.chapter == found[0]]
        return replace(self, name=f"{self.name}, chapter {found[0]}", articles=articles)


def with_chapter_headings(articles: Iterable[Article]) -> list[Article]:
    """Keep a chapter's bare heading only where no article follows to carry it."""
    kept: list[Article] = []
    for article in articles:
        if kept and kept[-1] == Article(None, None, [], "heading", article.chapter):
            kept.pop()
        kept.append(article)
    return kept


def value_of(number: str) -> int:
    """`11`, `XI` and `Eleven` are 11. Anything else is 0."""
    text = number.lower()
    if text.isdecimal():
        return int(text[:9])
    if text and set(text) <= set(_ROMAN):
        values = [_ROMAN[letter] for letter in text]
        return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
    return ORDINARY_NUMBERS.get(text, 0)
