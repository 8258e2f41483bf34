"""The article that each item of a protocol qualifies."""

import re

from jurigraph.ingest.treaties.annexes import ITEM_HEADING
from jurigraph.treaties.comparison.rows import Cell
from jurigraph.treaties.comparison.sides import Side
from jurigraph.treaties.judge.cross_references import ARTICLE, CrossReference, plain_number
from jurigraph.treaties.judge.units import units_of

_NAMES_AN_ARTICLE = re.compile(r"\bart", re.I)


class Qualified:
    """An item qualifies the article that its heading names, or else the only one that it names itself."""

    def __init__(self, side: Side) -> None:
        self._side = side
        body = [(at, each) for at, each in enumerate(side.articles) if each.part == "article"]
        self._positions = {plain_number(article.number): at for at, article in reversed(body) if article.number}

    def by(self, cell: Cell) -> int | None:
        """The position of that article."""
        item = self._side.articles[cell.article]
        if item.part != "annex":
            return None
        openings = [item.title or "", *(sentence.text for sentence in item.sentences[:1])]
        if heading := next(filter(None, map(ITEM_HEADING.match, openings)), None):
            return self._positions.get(plain_number(heading["article"]))
        # The numbered articles of an annex refer to each other.
        return None if item.number or not cell.passages else self._positions.get(_named(cell.text))


def _named(text: str) -> str:
    units = units_of(text) if _NAMES_AN_ARTICLE.search(text) else []
    references = [unit.meaning for unit in units if isinstance(unit.meaning, CrossReference)]
    numbers = {t.number for each in references if not each.is_external for t in each.targets if t.division == ARTICLE}
    return numbers.pop() if len(numbers) == 1 else ""
