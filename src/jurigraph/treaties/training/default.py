"""The shipped models: their labels, and how they are rebuilt and measured."""

from pathlib import Path

import numpy as np
import polars as pl

from jurigraph.errors import find_name
from jurigraph.options import PathLike, model_folder
from jurigraph.progress import log
from jurigraph.treaties.categories import load_categoriser
from jurigraph.treaties.judge import IRRELEVANT, load_judge
from jurigraph.treaties.judge.edit_model import WEIGHTS, EditModel
from jurigraph.treaties.judge.loading import PAIR_MODEL, own_or_shipped
from jurigraph.treaties.judge.weighing import WEIGHING_FILE, Features
from jurigraph.treaties.network import MODELS
from jurigraph.treaties.pairs import read_labelled_pairs
from jurigraph.treaties.training.categories import category_accuracy, read_title_labels, train_categories
from jurigraph.treaties.training.concepts import learn_concepts
from jurigraph.treaties.training.edit import is_test_treaty, labelled_pairs, read_edit
from jurigraph.treaties.training.edit_labels import (
    MEASURING,
    TRAINING,
    WEIGHING,
    edits_as_pairs,
    marked_pairs,
    with_rewordings,
    written_edits,
)
from jurigraph.treaties.training.jobs import train_jobs
from jurigraph.treaties.training.judge import (
    LEARNED_BY_EDIT_MODEL,
    Lessons,
    cross_validate,
    edit_scores,
    pair_scores,
    train_judge,
)
from jurigraph.treaties.training.weighing import cut_pairs, fit_variants


def train_default(
    edit: PathLike, out: PathLike, workbook: PathLike | None = None, labels: PathLike | None = None
) -> pl.DataFrame:
    """Train the judge on the shipped labels and your own, and the clauses' jobs; with a workbook, the categories.

    The edit model stays as it is: the one that `train_edits` wrote to `out`, or else the shipped one.
    """
    edit, out = Path(edit), Path(out)
    own = [read_labelled_pairs(Path(labels))] if labels else []
    everything = read_edit(edit)
    treaties = [treaty for treaty in everything if not is_test_treaty(treaty.id)]
    pairs = pl.concat([labelled_pairs(edit), *own], how="diagonal")
    out.mkdir(parents=True, exist_ok=True)
    log.info("Training the judge on %d pairs", pairs.height)
    pair_model, weighing = train_judge(_lessons(edit, pairs, out), learn_concepts(treaties))
    weighing.write(out / WEIGHING_FILE)
    models = {"judge": pair_model, "jobs": train_jobs(edit)}
    if workbook:
        log.info("Training the categories on %d treaties", len(treaties))
        models["categories"] = train_categories(treaties, read_title_labels(Path(workbook), everything))
    for name, arrays in models.items():
        np.savez_compressed(out / f"{name}.npz", allow_pickle=False, **arrays)
    return file_sizes([*(out / f"{name}.npz" for name in models), out / WEIGHING_FILE])


def file_sizes(paths: list[Path]) -> pl.DataFrame:
    return pl.DataFrame({"file": [str(path) for path in paths], "bytes": [path.stat().st_size for path in paths]})


def _lessons(edit: Path, pairs: pl.DataFrame, models: Path) -> Lessons:
    edits, edit_model = written_edits(edit), EditModel(own_or_shipped(models, WEIGHTS).parent)
    for_weighing = edits.filter(set=WEIGHING)
    for_weighing = edits_as_pairs(pl.concat([for_weighing, with_rewordings(for_weighing)]))
    return Lessons.read(pairs, for_weighing, _variants(edit, edits.filter(set=TRAINING), edit_model), edit_model)


def _variants(edit: Path, edits: pl.DataFrame, edit_model: EditModel) -> Features:
    """From as many drafts as real pairs, half of them with one edit and half with several."""
    labelled = labelled_pairs(edit).filter(pl.col("label") != IRRELEVANT, set=LEARNED_BY_EDIT_MODEL)
    real = pl.concat([labelled["a", "b"], marked_pairs(edit)["a", "b"]]).unique(maintain_order=True)
    drafts = pl.concat(each.sample(real.height // 2, seed=0) for each in (edits, with_rewordings(edits)))
    return fit_variants(cut_pairs(real, edit_model), cut_pairs(drafts, edit_model))


def shipped_labels(edit: PathLike, part: str | None = None) -> pl.DataFrame:
    """The judge's model-labelled pairs, with their sentences. `part` is `legal-pairs` or `further`."""
    pairs = labelled_pairs(Path(edit)).drop("spans_a", "spans_b")
    return pairs.filter(set=find_name("part", part, pairs["set"])) if part else pairs


def evaluate_judge(edit: PathLike) -> pl.DataFrame:
    """On written edits of test treaties, and cross-validated on the pairs that the edit model has not learned from."""
    edit = Path(edit)
    judged = cross_validate(_lessons(edit, labelled_pairs(edit), MODELS), dict(np.load(MODELS / PAIR_MODEL)))
    edits = edits_as_pairs(written_edits(edit).filter(set=MEASURING))
    return pl.concat([pair_scores(judged), edit_scores(load_judge(), edits)], how="diagonal")


def evaluate_categories(edit: PathLike, workbook: PathLike, model: PathLike | None = None) -> pl.DataFrame:
    treaties = read_edit(Path(edit))
    held_out = [treaty for treaty in treaties if is_test_treaty(treaty.id)]
    count, accuracy = category_accuracy(
        load_categoriser(model_folder(model)), held_out, read_title_labels(Path(workbook), treaties)
    )
    return pl.DataFrame({"treaties": [len(held_out)], "articles": [count], "accuracy": [accuracy]})
