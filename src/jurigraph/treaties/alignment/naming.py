"""From a clause's chance of each issue to the issues under which it is shown."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from jurigraph.treaties.alignment.issues import FRAME, ISSUES, OTHER
from jurigraph.treaties.alignment.job_features import within_article
from jurigraph.treaties.alignment.jobs import LIKELY
from jurigraph.treaties.alignment.protocols import qualified_articles
from jurigraph.treaties.alignment.records import Clause
from jurigraph.treaties.network import Array

_NAMES = list(ISSUES)
_ARTICLE_REACH = 6  # clauses on either side
_LOWEST_LEANING = 0.45  # a clause's own chance plus the mean around it; set by cross-validation


def named_issues(clauses: Sequence[Clause], chances: Array) -> tuple[list[str], list[tuple[str, ...]]]:
    """Each clause's main issue, and its further ones. A clause in doubt leans on its article, or else is Other."""
    articles = np.array([clause.article for clause in clauses], int)
    names = [[_NAMES[at] for at in np.flatnonzero(row)] for row in chances > LIKELY]
    _add_qualified_issues(names, clauses, articles, chances)
    nearby = within_article(articles, range(-_ARTICLE_REACH, _ARTICLE_REACH + 1))
    leanings = chances + (nearby @ chances) / nearby.sum(axis=1)[:, None]
    guesses = [_NAMES[row.argmax()] if row.max() > _LOWEST_LEANING else OTHER for row in leanings]
    main = [own[0] if own else guess for own, guess in zip(names, guesses, strict=True)]
    return main, [tuple(name for name in own[1:] if name != OTHER) for own in names]


def _add_qualified_issues(names: list[list[str]], clauses: Sequence[Clause], articles: Array, chances: Array) -> None:
    """A protocol's item also stands under the chief issue of the article that it qualifies, if it shares none."""

    @cache
    def issues_of(article: int) -> list[str]:
        totals = chances[articles == article].sum(axis=0)
        return [_NAMES[at] for at in np.argsort(-totals) if totals[at] > LIKELY]

    for at, article in qualified_articles(clauses).items():
        if not any(name in issues_of(article) or ISSUES[name] == FRAME for name in names[at]):
            names[at] += issues_of(article)[:1]
