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

import jurigraph
from jurigraph.ingest.documents import read_treaty
from jurigraph.ingest.markup import parse_xml, text_of
from jurigraph.treaties.alignment import Match
from jurigraph.treaties.alignment.issues import FAMILIES, ISSUE_BETWEEN_STATES, JOBS
from jurigraph.treaties.comparison.rows import CHAPTER_HEADING, HEADING
from jurigraph.treaties.training.jobs import clause_at, locate, read_job_labels

EDIT = data_folder() / "treaties/edit"
HELD_OUT = Path(__file__).parent / "held-out-jobs.csv"


def sentences_shown(rows, treaty, side):
    """For each of a comparison's rows, the indexes of the treaty's sentences that stand on one side of it."""
    unseen = dict(enumerate((article, sentence) for article in treaty.articles for sentence in article.sentences))
    for text, label, reference in rows.select(side, f"article_{side}", f"reference_{side}").rows():
        if text is None or reference in (HEADING, CHAPTER_HEADING):
            yield ()
            continue
        in_article = [(at, sentence) for at, (article, sentence) in unseen.items() if article.label == label]
        found = next(
            indexes
            for start, (_, first) in enumerate(in_article)
            if first.reference == (reference or "")
            for own_text in (text, text.removeprefix(f"{first.lead_in} "))
            if (indexes := spelling_out(own_text, in_article[start:]))
        )
        for at in found:
            del unseen[at]
        yield found


def spelling_out(text, sentences):
    """The indexes of the first sentence and of those later ones that make up the text with it, if any do."""
    (at, first), *later = sentences
    if text == first.text:
        return (at,)
    if not text.startswith(f"{first.text} "):
        return ()
    endings = (spelling_out(text[len(first.text) + 1 :], later[start:]) for start in range(len(later)))
    return next(((at, *ending) for ending in endings if ending), ())


def shown_matches(comparison):
    """The rows that have sentences on both sides."""
    cells = (
        sentences_shown(comparison.rows, draft.treaty, s) for draft, s in zip(comparison.drafts, "ab", strict=True)
    )
    return [Match(a, b) for a, b in zip(*cells, strict=True) if a and b]


def compare(name_a, name_b):
    return jurigraph.compare(EDIT / f"{name_a}.xml", EDIT / f"{name_b}.xml")


def sentence_spans(name):
    """The offsets of a treaty's sentences, as `counterparts.csv` counts them."""
    path = EDIT / f"{name}.xml"
    texts = [sentence.text for article in read_treaty(path).articles for sentence in article.sentences]
    source = " ".join(word for p in parse_xml(path.read_bytes()).iter("p") for word in text_of(p).split())
    return np.array([*locate(texts, source)])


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


def measure_counterparts():
    table = pl.read_csv(data_folder() / "treaties/counterparts.csv")
    found, rows = [], []
    for names, pairs in table.group_by("treaty_a", "treaty_b", maintain_order=True):
        spans_a, spans_b = map(sentence_spans, names)
        matches = shown_matches(compare(*names))
        rows += matches
        found.extend(
            [
                in_one_row(matches, clause_at(spans_a, start_a, end_a), clause_at(spans_b, start_b, end_b))
                for start_a, end_a, start_b, end_b in pairs.select("start_a", "end_a", "start_b", "end_b").rows()
            ]
        )
    show_share("counterparts.csv, pairs in one row", found)
    show_sizes(rows)


def measure_rows(treaties):
    found, right_rows, right_clauses, rows = [], [], [], []
    for a, b in combinations(treaties, 2):
        matches = shown_matches(compare(a.id, b.id))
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


def measure_issues(treaties):
    right = []
    for treaty in treaties:
        comparison = compare(treaty.id, treaty.id)
        cells = sentences_shown(comparison.rows, comparison.drafts[0].treaty, "a")
        issues = {at: issue for cell, issue in zip(cells, comparison.rows["issue"], strict=True) for at in cell}
        right += [issues[at] in {issue for _, issue in labelled_jobs(treaty, [at])} for at in treaty.jobs]
    show_share("held-out clauses under their issue", right)


if __name__ == "__main__":
    held_out = read_job_labels(EDIT, HELD_OUT)
    measure_counterparts()
    measure_rows(held_out)
    measure_issues(held_out)
