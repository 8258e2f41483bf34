"""Which article each item of a protocol or annex qualifies."""

import re
from collections.abc import Sequence

from jurigraph.ingest.treaties.records import value_of
from jurigraph.treaties.alignment.records import Clause

_OWN_ARTICLE = re.compile(
    r"""\b(?i:articles?)\ (\d{1,2}|[IVX]{1,6})\b
    (?!\.\d)                                            # not 11.5, which counts within a chapter
    (?!(?:\ ?\(\w+\))*\ of\ the\ (?!Agreement|Treaty)[A-Z])  # nor 25(2)(b) of the ICSID Convention
    """,
    re.X,
)


def qualified_articles(clauses: Sequence[Clause]) -> dict[int, int]:
    """For a clause's index, the position of the article that its protocol last named, as in "Ad Article 3"."""
    body = list(dict.fromkeys(clause.article for clause in clauses if clause.part == "article"))
    numbers: dict[int, int] = {}
    qualified = {}
    for at, clause in enumerate(clauses):
        if clause.part == "annex":
            if reference := _OWN_ARTICLE.search(f"{clause.title} {clause.text}"):
                numbers[clause.article] = value_of(reference[1])
            if 0 < numbers.get(clause.article, 0) <= len(body):
                qualified[at] = body[numbers[clause.article] - 1]
    return qualified
