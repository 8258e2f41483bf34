"""Alignment across drafting models, and each clause's issue, on treaties that the aligner never learnt from.

`counterparts.csv` gives chosen pairs of clauses. `held-out-jobs.csv` gives the job of every sentence of eight test
treaties, so among those it also shows which rows are wrong. Both are model-labelled.
"""

from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
from measure import data_folder

from jurigraph.ingest.documents import read_treaty
from jurigraph.ingest.markup import parse_xml, text_of
from jurigraph.treaties.alignment import align
from jurigraph.treaties.alignment.issues import FAMILIES, ISSUE_BETWEEN_STATES, JOBS
from jurigraph.treaties.judge import load_judge
from jurigraph.treaties.training.jobs import clause_at, clauses_of, locate, read_job_labels

EDIT = data_folder() / "treaties/edit"
HELD_OUT = Path(__file__).parent / "held-out-jobs.csv"


def located_clauses(name):
    """A treaty's clauses, and their offsets as `counterparts.csv` counts them."""
    path = EDIT / f"{name}.xml"
    clauses = clauses_of(read_treaty(path))
    source = " ".join(word for p in parse_xml(path.read_bytes()).iter("p") for word in text_of(p).split())
    return clauses, np.array([*locate([clause.text for clause in clauses], source)])


def labelled_jobs(treaty, clauses):
    """Each job with its issue, which tells the two kinds of arbitration apart."""
    return {
        (job, ISSUE_BETWEEN_STATES.get(JOBS[job], JOBS[job]) if at in treaty.between_states else JOBS[job])
        for at in clauses
        for job in treaty.jobs.get(at, ())
    }


def sole_clauses(treaty):
    """For each job that is one rule and that one clause alone does, that clause."""
    doing = defaultdict(list)
    for at in treaty.jobs:
        for job in labelled_jobs(treaty, [at]):
            doing[job].append(at)
    return {job: clauses[0] for job, clauses in doing.items() if len(clauses) == 1 and job[0] not in FAMILIES}


def in_one_row(matches, i, j):
    return any(i in match.a and j in match.b for match in matches)


def show_share(what, outcomes):
    print(f"{what}: {sum(outcomes)} of {len(outcomes)} ({np.mean(outcomes):.3f})")


def show_sizes(matches):
    sizes = Counter(len(match.a) + len(match.b) for match in matches)
    print("  rows by their clauses, both sides together:", dict(sorted(sizes.items())))


def measure_counterparts(concepts):
    table = pl.read_csv(data_folder() / "treaties/counterparts.csv")
    found, rows = [], []
    for names, pairs in table.group_by("treaty_a", "treaty_b", maintain_order=True):
        (a, spans_a), (b, spans_b) = map(located_clauses, names)
        matches = align(a, b, concepts).matches
        rows += matches
        found.extend(
            [
                in_one_row(matches, clause_at(spans_a, start_a, end_a), clause_at(spans_b, start_b, end_b))
                for start_a, end_a, start_b, end_b in pairs.select("start_a", "end_a", "start_b", "end_b").rows()
            ]
        )
    show_share("counterparts.csv, pairs in one row", found)
    show_sizes(rows)


def measure_rows(treaties, concepts):
    found, right_rows, right_clauses, rows = [], [], [], []
    for a, b in combinations(treaties, 2):
        matches = align(a.clauses, b.clauses, concepts).matches
        rows += matches
        sole_a, sole_b = sole_clauses(a), sole_clauses(b)
        found += [in_one_row(matches, *pair) for pair in {(sole_a[job], sole_b[job]) for job in sole_a.keys() & sole_b}]
        for match in matches:
            if a.jobs.keys() >= set(match.a) and b.jobs.keys() >= set(match.b):
                shared = labelled_jobs(a, match.a) & labelled_jobs(b, match.b)
                right_rows.append(bool(shared))
                for treaty, clauses in zip((a, b), match, strict=True):
                    right_clauses += [bool(labelled_jobs(treaty, [at]) & shared) for at in clauses]
    show_share("held-out treaties, pairs in one row", found)
    show_share("  rows whose sides share a job", right_rows)
    show_share("  clauses in a row whose job the other side does", right_clauses)
    show_sizes(rows)


def measure_issues(treaties, concepts):
    right = []
    for treaty in treaties:
        issues = align(treaty.clauses, [], concepts).issues_a
        right += [issues[at] in {issue for _, issue in labelled_jobs(treaty, [at])} for at in treaty.jobs]
    show_share("held-out clauses under their issue", right)


if __name__ == "__main__":
    concepts, held_out = load_judge().concepts, read_job_labels(EDIT, HELD_OUT)
    measure_counterparts(concepts)
    measure_rows(held_out, concepts)
    measure_issues(held_out, concepts)
