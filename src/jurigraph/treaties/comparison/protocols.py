"""The article that each item of a protocol qualifies."""

import re

from jurigraph.ingest.treaties.annexes import ITEM_HEADING
from jurigraph.treaties.comparison.sides import Side
from jurigraph.treaties.judge.cross_references import ARTICLE, CrossReference, plain_number
from jurigraph.treaties.judge.units import units_of

_NAMES_AN_ARTICLE = re.compile(r"\bart", re.I)


def qualified_articles(side: Side) -> list[int | None]:
    """For each passage: the article that its item's heading names, or else the only one that it names itself."""
    numbered = [(plain_number(a.number), at) for at, a in enumerate(side.articles) if a.number and a.part == "article"]
    positions = dict(reversed(numbered))
    qualified: list[int | None] = []
    for article in side.articles:
        openings = [article.title or "", *(sentence.text for sentence in article.sentences[:1])]
        heading = next(filter(None, map(ITEM_HEADING.match, openings)), None)
        for sentence in article.sentences:
            if article.part != "annex" or article.number:
                qualified.append(None)
            else:
                qualified.append(positions.get(plain_number(heading["article"]) if heading else _named(sentence.text)))
    return qualified


def _named(text: str) -> str:
    units = units_of(text) if _NAMES_AN_ARTICLE.search(text) else []
    references = [unit.meaning for unit in units if isinstance(unit.meaning, CrossReference)]
    numbers = {t.number for each in references if not each.is_external for t in each.targets if t.division == ARTICLE}
    return numbers.pop() if len(numbers) == 1 else ""
