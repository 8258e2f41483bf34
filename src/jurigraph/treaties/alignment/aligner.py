"""The steps of an alignment."""

from collections.abc import Collection, Sequence

import numpy as np

from jurigraph.treaties.alignment.jobs import load_job_classifier
from jurigraph.treaties.alignment.naming import named_issues
from jurigraph.treaties.alignment.pairing import best_pairs
from jurigraph.treaties.alignment.records import Alignment, Clause, Match
from jurigraph.treaties.alignment.rows import Rows
from jurigraph.treaties.alignment.sides import Side, cosine_blocks, sides
from jurigraph.treaties.alignment.versions import are_versions
from jurigraph.treaties.concepts import Concepts


def align(a: Sequence[Clause], b: Sequence[Clause], concepts: Concepts) -> Alignment:
    """Pair the clauses that do the same job. Two versions of one text are aligned by their words, like a diff."""
    jobs = [load_job_classifier().jobs(clauses) for clauses in (a, b)]
    issues_a, further_a = named_issues(a, jobs[0].issues)
    issues_b, further_b = named_issues(b, jobs[1].issues)
    if not a or not b:
        return Alignment([], issues_a, issues_b, [0.0] * len(a), [0.0] * len(b), further_a, further_b, False)
    first, second = sides(a, b, jobs, concepts)
    versions = are_versions(first, second)
    matches = _matches(first, second, versions, (issues_a, issues_b))
    nearest_a = _nearest(first, second, {j for match in matches for j in match.b})
    nearest_b = _nearest(second, first, {i for match in matches for i in match.a})
    return Alignment(matches, issues_a, issues_b, nearest_a, nearest_b, further_a, further_b, versions)


def _matches(a: Side, b: Side, versions: bool, issues: Sequence[Sequence[str]]) -> list[Match]:
    rows = Rows(a, b, best_pairs(a, b, versions))
    rows.join_pieces()
    if versions:
        rows.pair_rewritten()
    else:
        rows.prefer_first_issue(0)
        rows.prefer_first_issue(1)
        rows.merge_crossed()
        rows.pair_by_issue(issues)
        rows.attach_by_job(0)
        rows.attach_by_job(1)
    return rows.matches()


def _nearest(own: Side, other: Side, matched: Collection[int]) -> list[float]:
    unmatched = other.unit_terms[~np.isin(np.arange(len(other)), list(matched))]
    best = [cosines.max(axis=1, initial=0) for _, cosines in cosine_blocks(own.unit_terms, unmatched)]
    return list(np.concatenate(best).clip(max=1).tolist())
