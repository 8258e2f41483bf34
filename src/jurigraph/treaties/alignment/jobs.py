"""The jobs that each clause of a treaty does, and so its issue."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from jurigraph.treaties.alignment.issues import (
    FAMILIES,
    FRAME,
    ISSUE_BETWEEN_STATES,
    ISSUES,
    JOBS,
    OPENS_INVESTOR_STATE,
    OPENS_STATE_STATE,
)
from jurigraph.treaties.alignment.job_features import job_features, within_article
from jurigraph.treaties.alignment.protocols import qualified_articles
from jurigraph.treaties.alignment.records import Clause
from jurigraph.treaties.network import MODELS, Array, softmax

_JOB_NAMES = list(JOBS)
_OF_TRIBUNAL = np.flatnonzero([issue in ISSUE_BETWEEN_STATES for issue in JOBS.values()])
_IN_FRAME = np.array([ISSUES[issue] == FRAME for issue in JOBS.values()])
# A clause's jobs have a column each, followed by a second column for each job of a tribunal between the States.
_COLUMNS = [
    *JOBS.items(),
    *((job, ISSUE_BETWEEN_STATES[issue]) for job, issue in JOBS.items() if issue in ISSUE_BETWEEN_STATES),
]
_IS_FAMILY = np.array([job in FAMILIES for job, _ in _COLUMNS])
_ISSUE_OF_COLUMN = np.array([[issue == name for name in ISSUES] for _, issue in _COLUMNS], np.float32)
_SAME_ISSUE = (_ISSUE_OF_COLUMN @ _ISSUE_OF_COLUMN.T)[: len(JOBS), : len(JOBS)]

# The classifier's margins run from about -1 (no) to 1 (yes). These turn them into probabilities.
_SHARPNESS = 6.0
_MARGIN_OF_NO_JOB = -0.6
# What a margin gains where a clause's surroundings are surely about the job's issue; set by cross-validation.
_GAIN_FROM_NEIGHBOURS, _GAIN_FROM_LEAD_IN, _GAIN_FROM_QUALIFIED_ARTICLE = 0.3, 0.2, 0.3
_NEIGHBOURS = (-2, -1, 1, 2)
LIKELY = 0.5
_OF_INVESTMENT = re.compile(r"invest(?!igat)|expropriat|claimant|disputing part", re.I)
_OF_TRADE = re.compile(r"trade|partnership", re.I)
_LEAST_INVESTMENT_SHARE = 0.1  # investment treaties have 0.2 to 0.5; other texts next to none
_CHAPTER_REACH = 40  # clauses on either side, which show whether an article stands in an investment chapter
_FRAME_PARTS = ("title", "preamble", "closing")


class Jobs(NamedTuple):
    """Probabilities, with a row for each clause."""

    rules: Array
    """Of each job that makes two clauses counterparts. One clause may do several."""
    families: Array
    """Of each job that is a family of rules."""
    issues: Array
    """Of each issue, in the order of `ISSUES`."""


class JobClassifier:
    """A linear model with a margin for each job."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._arrays = dict(arrays)
        values, columns, starts = (self._arrays[part] for part in ("values", "columns", "starts"))
        self._weights = csr_array(
            (values.astype(np.float32), columns.astype(np.int32), starts), (len(starts) - 1, len(JOBS))
        )

    def margins(self, clauses: Sequence[Clause]) -> Array:
        """From each clause's words and heading, a column for each of `JOBS`."""
        return np.asarray((job_features(clauses, self._arrays) @ self._weights).toarray() + self._arrays["bias"])

    def jobs(self, clauses: Sequence[Clause]) -> Jobs:
        """For the clauses of one treaty, in order."""
        if not clauses:
            return _jobs(np.zeros((0, len(_COLUMNS)), np.float32), np.zeros((0, len(_COLUMNS)), np.float32))
        margins = self.margins(clauses)
        possible = _possible_jobs(clauses, margins)
        gain = _gain_from_context(clauses, _main_job(margins))
        main = _main_job(margins + gain) * possible
        # Context shows a clause's issue. It is no evidence that the clause does a second job under that issue.
        margins += gain * (1 - (main @ _SAME_ISSUE - main))
        further = possible / (1 + np.exp(-_SHARPNESS * margins))
        between_states = _is_between_states(clauses, main)
        return _jobs(_by_forum(main, between_states), _by_forum(further, between_states))


@cache
def load_job_classifier() -> JobClassifier:
    """The shipped classifier."""
    return JobClassifier(np.load(MODELS / "jobs.npz"))


def _jobs(main: Array, further: Array) -> Jobs:
    chances = np.maximum(main, further).astype(np.float32)
    issues = np.maximum(main @ _ISSUE_OF_COLUMN, (further > LIKELY) @ _ISSUE_OF_COLUMN).clip(max=1)
    return Jobs(chances[:, ~_IS_FAMILY], chances[:, _IS_FAMILY], issues.astype(np.float32))


def _main_job(margins: Array) -> Array:
    """What is missing from 1 is the chance that the clause does none of the known jobs."""
    return softmax(_SHARPNESS * np.pad(margins, ((0, 0), (0, 1)), constant_values=_MARGIN_OF_NO_JOB))[:, :-1]


def _gain_from_context(clauses: Sequence[Clause], chances: Array) -> Array:
    """A clause tends to share the issue of its neighbours and its lead-in, and in a protocol of what it qualifies."""
    of_issue = chances @ _SAME_ISSUE
    articles = np.array([clause.article for clause in clauses])
    gain = _GAIN_FROM_NEIGHBOURS / len(_NEIGHBOURS) * (within_article(articles, _NEIGHBOURS) @ of_issue)
    latest: dict[str, int] = {}
    for at, clause in enumerate(clauses):
        if clause.lead_in in latest:
            gain[at] += _GAIN_FROM_LEAD_IN * of_issue[latest[clause.lead_in]]
        latest[clause.text] = at
    issues_of_article = cache(lambda article: of_issue[articles == article].max(axis=0))
    for at, article in qualified_articles(clauses).items():
        gain[at] += _GAIN_FROM_QUALIFIED_ARTICLE * issues_of_article(article)
    return np.asarray(gain)


def _possible_jobs(clauses: Sequence[Clause], margins: Array) -> Array:
    """Outside an investment treaty or chapter, only the title, preamble and signatures do a known job."""
    names_investment = np.array([bool(_OF_INVESTMENT.search(clause.text)) for clause in clauses])
    is_evidence = names_investment & (margins[:, ~_IN_FRAME].max(axis=1) > 0)
    title = " ".join(clause.text for clause in clauses if clause.part == "title")
    is_so_titled = _OF_INVESTMENT.search(title) and not _OF_TRADE.search(title)
    if is_so_titled or is_evidence.mean() >= _LEAST_INVESTMENT_SHARE:
        return np.ones(margins.shape, bool)
    reach = np.ones(2 * _CHAPTER_REACH + 1)
    share_nearby = np.convolve(is_evidence, reach / len(reach))[_CHAPTER_REACH:-_CHAPTER_REACH]
    articles = np.array([clause.article for clause in clauses])
    in_chapter = np.isin(articles, articles[names_investment & (share_nearby >= _LEAST_INVESTMENT_SHARE)])
    in_frame = np.array([clause.part in _FRAME_PARTS for clause in clauses])
    return np.asarray(in_chapter[:, None] | np.outer(in_frame, _IN_FRAME))


def _is_between_states(clauses: Sequence[Clause], chances: Array) -> Array:
    """Whose arbitration each clause is about: that which its article opens, or else the last one opened."""
    for_states, for_investor = (
        chances[:, [_JOB_NAMES.index(job) for job in jobs]].sum(axis=1)
        for jobs in (OPENS_STATE_STATE, OPENS_INVESTOR_STATE)
    )
    articles = np.array([clause.article for clause in clauses])
    leaning = np.bincount(articles, for_states - for_investor)
    last_clear = np.maximum.accumulate(np.arange(len(leaning)) * (np.abs(leaning) > LIKELY))
    return np.asarray(leaning[last_clear][articles] > LIKELY)


def _by_forum(chances: Array, between_states: Array) -> Array:
    of_states = chances[:, _OF_TRIBUNAL] * between_states[:, None]
    columns = np.hstack([chances, of_states])
    columns[:, _OF_TRIBUNAL] -= of_states
    return columns
