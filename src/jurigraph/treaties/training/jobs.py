"""Training the classifier of clauses' jobs on model-labelled sentences."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from jurigraph.ingest.documents import read_treaty
from jurigraph.ingest.treaties.records import Treaty
from jurigraph.progress import track
from jurigraph.treaties.alignment import Clause
from jurigraph.treaties.alignment.issues import JOBS
from jurigraph.treaties.alignment.job_features import TERM_KINDS, clause_terms, job_features
from jurigraph.treaties.categories import load_categoriser
from jurigraph.treaties.network import MODELS, Array
from jurigraph.treaties.training.edit import flat_text

JOB_LABELS = MODELS / "jobs.csv"
_PLAIN_CLAUSES = MODELS / "jobs.txt"
_LETTER = re.compile(r"[^\W_]")
_LOCATING_LETTERS = 40  # of a sentence's start, where the reader has repaired its rest
_LONGEST_SKIP = 2000  # letters between one sentence and the next, beyond which a find is another occurrence
_FEWEST_CLAUSES = 2  # that have a term
_SMALLEST_WEIGHT = 0.01
_COST_OF_ERROR = 2.0


class LabelledTreaty(NamedTuple):
    """All clauses of a treaty, with the jobs of those that are labelled, by their index."""

    id: str
    clauses: list[Clause]
    jobs: dict[int, list[str]]
    between_states: set[int]
    """Which of them are about an arbitration between the States."""


def train_jobs(edit: Path) -> dict[str, Array]:
    """The arrays of `jobs.npz`, from the shipped labels and the folder of EDIT's treaties."""
    return fit_jobs([*read_job_labels(edit, JOB_LABELS), read_plain_clauses()])


def clauses_of(treaty: Treaty) -> list[Clause]:
    """Every sentence, with the shipped category of its article."""
    categories = load_categoriser().categorise([treaty.articles])
    return [
        Clause(sentence.text, sentence.lead_in, position, article.title or "", found.category, article.part)
        for position, (article, found) in enumerate(zip(treaty.articles, categories, strict=True))
        for sentence in article.sentences
    ]


def locate(texts: Sequence[str], source: str) -> Iterator[tuple[int, int]]:
    """Where each of a treaty's sentences stands in its source, whatever their spacing; (0, 0) if it is not found."""
    offsets = [match.start() for match in _LETTER.finditer(source)]
    letters, cursor = "".join(_LETTER.findall(source)), 0
    for text in texts:
        own = "".join(_LETTER.findall(text))
        start = letters.find(own[:_LOCATING_LETTERS], cursor, cursor + _LONGEST_SKIP)
        if start < 0 and len(own) > _LOCATING_LETTERS:
            start = letters.find(own, cursor)
            start = start if start >= 0 else letters.find(own)
        if start < 0 or not own:
            yield 0, 0
            continue
        cursor = start + (len(own) if letters.startswith(own, start) else _LOCATING_LETTERS)
        yield offsets[start], offsets[min(start + len(own), len(offsets)) - 1] + 1


def clause_at(spans: Array, start: int, end: int) -> int | None:
    """The clause that holds most of a stretch of the source, if any holds over half."""
    overlap = np.minimum(spans[:, 1], end) - np.maximum(spans[:, 0], start)
    return int(overlap.argmax()) if 2 * overlap.max() > end - start else None


def read_job_labels(edit: Path, labels: Path) -> list[LabelledTreaty]:
    """`labels` has `treaty, start, end, jobs, between_states`: offsets into `flat_text`, and jobs joined by `;`."""
    treaties = []
    for (name,), rows in track(list(pl.read_csv(labels).group_by("treaty", maintain_order=True)), "Reading labels"):
        path = edit / f"{name}.xml"
        clauses = clauses_of(read_treaty(path))
        spans = np.array([*locate([clause.text for clause in clauses], flat_text(path))])
        treaty = LabelledTreaty(str(name), clauses, {}, set())
        for start, end, jobs, between_states in rows.select("start", "end", "jobs", "between_states").rows():
            if (at := clause_at(spans, start, end)) is not None:
                treaty.jobs.setdefault(at, []).extend(jobs.split(";"))
                if between_states:
                    treaty.between_states.add(at)
        treaties.append(treaty)
    return treaties


def read_plain_clauses() -> LabelledTreaty:
    """The clauses written for training, each as an article of its own: once bare, and once under its issue's name."""
    plain, jobs = LabelledTreaty(_PLAIN_CLAUSES.name, [], {}, set()), []
    for line in _PLAIN_CLAUSES.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            jobs = line.strip("[]").split(";")
        elif not line.startswith("#"):
            for title in ("", JOBS[jobs[0]]):
                plain.jobs[len(plain.clauses)] = jobs
                plain.clauses.append(Clause(line, "", len(plain.clauses), title, "", "article"))
    return plain


def fit_jobs(treaties: Sequence[LabelledTreaty]) -> dict[str, Array]:
    """One linear support-vector machine for each job, since a clause may do several."""
    from sklearn.svm import LinearSVC

    terms = clause_terms([treaty.clauses[at] for treaty in treaties for at in treaty.jobs])
    arrays = {}
    for kind in TERM_KINDS:
        hashes, counts = np.unique(np.concatenate([np.unique(row) for row in terms[kind]]), return_counts=True)
        kept = counts >= _FEWEST_CLAUSES
        arrays[f"{kind}_terms"] = hashes[kept]
        arrays[f"{kind}_rarity"] = (np.log(len(terms[kind]) / counts[kept]) + 1).astype(np.float32)

    features = vstack([job_features(each.clauses, arrays)[[*each.jobs]] for each in treaties if each.jobs], "csr")
    features = csr_array(
        (features.data, features.indices.astype(np.int32), features.indptr.astype(np.int32)), features.shape, np.float64
    )
    labels = [jobs for treaty in treaties for jobs in treaty.jobs.values()]
    models = [
        LinearSVC(C=_COST_OF_ERROR, tol=0.1, dual=True, random_state=0).fit(features, [job in jobs for jobs in labels])
        for job in track(list(JOBS), "Training the jobs")
    ]
    dense = np.vstack([model.coef_ for model in models]).T
    weights = csr_array(dense * (np.abs(dense) > _SMALLEST_WEIGHT))
    return {
        **arrays,
        "values": weights.data.astype(np.float16),
        "columns": weights.indices.astype(np.uint8),
        "starts": weights.indptr,
        "bias": np.concatenate([model.intercept_ for model in models]).astype(np.float32),
    }
