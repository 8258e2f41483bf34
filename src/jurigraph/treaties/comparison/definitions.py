"""The term that a sentence defines, and the articles that use it."""

import re
from functools import cache

from jurigraph.treaties.comparison.sides import Passage, Side

_DEFINITION = re.compile(
    r"""
    (?:["“‘«„'](?P<quoted>\w[^"“”«»]{1,60}?)["”’»“']            # "investment"
      |(?:^|\b(?:term|word|expression)s?\ )(?:(?:The|An?)\ )?    # The term investment
       (?!(?:This|These|That|Those|It|They|Such|Which|Who|But)\b)  # not: This does not include
       (?P<bare>[^\W\d][\w-]+(?:\ (?!shall|does|also|is)[\w-]+){0,4}?)
    )
    (?(quoted)[^.;:]{0,90}?|(?:,[^.;:]{0,90},)?)                 # , with regard to either Party,
    :?\ (?:shall\ |does\ |do\ |also\ )*(?:not\ )?
    (?:means?|comprises?|denotes?|signifies|(?:is|are|be)\ defined\ as|includes?|covers?|refers?\ to|designates?)\b
    """,
    re.X,
)
_TERM_OPENING = re.compile(r"\b(?:term|word|expression)s?\b")
_FURTHEST_TERM = 200  # characters into the sentence
_OF_A_PARTY = re.compile(r" of (?:\w+ ){1,3}party$")  # an "investor of a Party" is also one "of the other Party"
_PLURAL = re.compile(r"(?:y|ies|(?<!s)s)$")


class Definitions:
    def __init__(self, side: Side) -> None:
        self._side = side
        self.terms: list[str | None] = []
        """For each passage. A list's item, or a paragraph's further sentence, has the term of what it follows."""
        for index, passage in enumerate(side.passages):
            self.terms.append(self._own_term(passage) or self._inherited_term(index, passage))
        self.uses = cache(self._uses)

    def _own_term(self, passage: Passage) -> str | None:
        found = _DEFINITION.search(passage.text[:_FURTHEST_TERM])
        if not found:
            return None
        # Outside the definitions, "compensation shall include interest" defines nothing.
        article = self._side.articles[passage.article]
        is_among_definitions = "defini" in f"{article.title} {self._side.categories[passage.article]}".lower()
        is_term = found["quoted"] or _TERM_OPENING.match(found[0]) or is_among_definitions
        return (found["quoted"] or found["bare"]).strip(" ,") if is_term else None

    def _inherited_term(self, index: int, passage: Passage) -> str | None:
        if passage.opener is not None and self.terms[passage.opener]:
            return self.terms[passage.opener]
        if not index or (before := self._side.passages[index - 1]).article != passage.article:
            return None
        shared = min(len(before.paragraphs), len(passage.paragraphs))
        is_same_paragraph = before.paragraphs[:shared] == passage.paragraphs[:shared]
        return self.terms[index - 1] if is_same_paragraph else None

    def _uses(self, term: str) -> list[str]:
        """The labels of the articles that use it outside its own definition, in the singular or the plural."""
        head = _OF_A_PARTY.sub("", term.lower())
        words = [re.escape(_PLURAL.sub("", word)) + "(?:y|ies|s|es)?" for word in head.split()]
        pattern = re.compile(rf"\b{' '.join(words)}\b", re.I)
        articles = self._side.articles
        users = (
            articles[passage.article]
            for passage, defined in zip(self._side.passages, self.terms, strict=True)
            if passage.is_rule and (defined or "").lower() != term.lower() and pattern.search(passage.text)
        )
        return list(dict.fromkeys(article.label for article in users))
