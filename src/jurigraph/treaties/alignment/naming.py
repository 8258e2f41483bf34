"""From a clause's chance of each issue to the issues under which it is shown."""

from collections.abc import Sequence

import numpy as np

from jurigraph.treaties.alignment.issues import ISSUES, OTHER
from jurigraph.treaties.alignment.job_features import within_article
from jurigraph.treaties.alignment.jobs import LIKELY
from jurigraph.treaties.alignment.records import Clause
from jurigraph.treaties.network import Array

_NAMES = list(ISSUES)
_ARTICLE_REACH = 6  # clauses on either side
_LOWEST_LEANING = 0.45  # a clause's own chance plus the mean around it; set by cross-validation


def named_issues(clauses: Sequence[Clause], chances: Array) -> tuple[list[str], list[tuple[str, ...]]]:
    """Each clause's main issue, and its further ones. A clause in doubt leans on its article, or else is Other."""
    articles = np.array([clause.article for clause in clauses], int)
    names = [[_NAMES[at] for at in np.flatnonzero(row)] for row in chances > LIKELY]
    nearby = within_article(articles, range(-_ARTICLE_REACH, _ARTICLE_REACH + 1))
    leanings = chances + (nearby @ chances) / nearby.sum(axis=1)[:, None]
    guesses = [_NAMES[row.argmax()] if row.max() > _LOWEST_LEANING else OTHER for row in leanings]
    main = [own[0] if own else guess for own, guess in zip(names, guesses, strict=True)]
    return main, [tuple(name for name in own[1:] if name != OTHER) for own in names]
