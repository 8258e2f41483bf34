"""The paper's two tasks: a table of models, and one evaluation for all of them."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import polars as pl
from lightgbm import LGBMClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import SVC, LinearSVC

from jurigraph.errors import JurigraphError, find_name
from jurigraph.options import PREPROCESSING, PathLike, Training
from jurigraph.progress import log
from jurigraph.replication.classical import DefaultJudge, Model, OnTfidf, OnWordVectors, Run
from jurigraph.store import fingerprint
from jurigraph.training import check_installed
from jurigraph.treaties.judge import LABELS, RELEVANT, load_judge
from jurigraph.treaties.pairs import read_labelled_pairs
from jurigraph.treaties.preprocessing import preprocessed, with_keywords_masked
from jurigraph.treaties.topics import read_keywords
from jurigraph.treaties.training.categories import articles_of, read_title_labels
from jurigraph.treaties.training.edit import is_test_treaty, read_edit

WITH_NEXT = "+next"
_HELD_OUT = 0.2
Recipe = tuple[float | None, Callable[[Run], Model]]


def _neural() -> Any:
    check_installed()
    from jurigraph.replication import neural

    return neural


def _transformer(name: str, paper: float | None = None) -> Recipe:
    return paper, lambda run: _neural().FineTuned(run, name.removesuffix(WITH_NEXT), name.endswith(WITH_NEXT))


# Each model with its accuracy in the paper. Any other name is a Hugging Face model or folder.
STRUCTURE_MODELS: dict[str, Recipe] = {
    "naive-bayes": (0.809, lambda run: OnTfidf(MultinomialNB(alpha=0.1))),
    "linear-svm": (0.911, lambda run: OnTfidf(LinearSVC(random_state=run.seed))),
    "rbf-svm": (0.920, lambda run: OnWordVectors(SVC(C=10))),
    "bert": _transformer("google-bert/bert-base-uncased", 0.955),
    f"bert{WITH_NEXT}": _transformer(f"google-bert/bert-base-uncased{WITH_NEXT}", 0.962),
}
PAIR_MODELS: dict[str, Recipe] = {
    "naive-bayes": (0.592, lambda run: OnTfidf(MultinomialNB(alpha=0.1))),
    "boosted-trees": (0.734, lambda run: OnTfidf(LGBMClassifier(random_state=run.seed, verbose=-1))),
    "cnn": (0.875, lambda run: _neural().OnFastText(run, is_recurrent=False)),
    "bilstm": (0.837, lambda run: _neural().OnFastText(run, is_recurrent=True)),
    "bert": _transformer("google-bert/bert-base-uncased", 0.938),
    "legal-bert": _transformer("nlpaueb/legal-bert-base-uncased", 0.913),
    "roberta": _transformer("FacebookAI/roberta-base", 0.960),
    "default": (None, lambda run: DefaultJudge()),
}


def train_structure(edit: PathLike, workbook: PathLike, out: PathLike, **settings: Unpack[Training]) -> pl.DataFrame:
    """The paper's table of structure categories."""
    treaties = read_edit(Path(edit))
    labels = read_title_labels(Path(workbook), treaties)
    rows = [
        (
            article.text,
            following.text if following else "",
            labels.get((article.title or "").lower()),
            is_test_treaty(treaty.id),
        )
        for treaty, articles in zip(treaties, articles_of(treaties), strict=True)
        for article, following in zip(articles, [*articles[1:], None], strict=False)
    ]
    table = pl.DataFrame(
        rows, {"a": pl.String, "next": pl.String, "label": pl.String, "is_test": pl.Boolean}, orient="row"
    ).drop_nulls()
    return _compare(STRUCTURE_MODELS, table, table["label"].unique().sort().to_list(), {}, Path(out), settings)


def train_pairs(
    pairs: PathLike,
    out: PathLike,
    *,
    also: PathLike | None = None,
    mask: float = 0,
    keywords: PathLike | None = None,
    **settings: Unpack[Training],
) -> pl.DataFrame:
    """The paper's table of pair models, on its labels or yours. Each transformer is exported for `--model`."""
    table = read_labelled_pairs(Path(pairs))
    is_test = [any(is_test_treaty(name) for name in row if name) for row in table.select("treaty_a", "treaty_b").rows()]
    hidden = read_keywords(Path(keywords) if keywords else None)
    sides = (
        pl.Series(side, with_keywords_masked(table[side].to_list(), hidden, mask, n)) for n, side in enumerate("ab")
    )
    table = table.with_columns(*sides, pl.Series("is_test", is_test), pl.col("a", "b").name.prefix("given_"))
    others = {"also": read_labelled_pairs(Path(also)).filter("sure")} if also else {}
    return _compare(PAIR_MODELS, table, LABELS, others, Path(out), settings)


def split(table: pl.DataFrame, seed: int, limit: int | None) -> tuple[pl.DataFrame, dict[str, pl.DataFrame]]:
    """Training rows, and two tests: a random fifth, as in the paper; and all rows that share no text with training.

    Test treaties are never trained on.
    """
    shuffled = table.filter(~pl.col("is_test")).sample(fraction=1, shuffle=True, seed=seed)
    cut = int(shuffled.height * _HELD_OUT)
    training, random = shuffled[cut:].head(limit or shuffled.height), shuffled[:cut]
    texts = ["given_a", "given_b"] if "given_a" in table.columns else ["a"]
    seen = pl.concat(training[name] for name in texts).implode()
    unseen = pl.concat([random, table.filter("is_test")]).filter(~pl.any_horizontal(pl.col(texts).is_in(seen)))
    tests = {
        "random": random,
        "disjoint": unseen.unique(texts, maintain_order=True).sample(fraction=1, shuffle=True, seed=seed),
    }
    return training, {name: rows.head(limit or rows.height) for name, rows in tests.items()}


def _compare(
    recipes: Mapping[str, Recipe],
    table: pl.DataFrame,
    classes: Sequence[str],
    others: dict[str, pl.DataFrame],
    out: Path,
    settings: Training,
) -> pl.DataFrame:
    seed, reader = settings.get("seed", 0), load_judge().concepts.reader
    steps = [find_name("preprocessing step", step, PREPROCESSING) for step in settings.get("preprocess", ())]
    training, tests = split(table, seed, settings.get("limit"))
    if training["label"].n_unique() < 2 or not tests["random"].height:
        raise JurigraphError(
            "There is too little to train on. Give at least a few dozen rows, with two labels or more."
        )
    tests |= others
    if "sure" in table.columns and not table["sure"].all():
        tests["disjoint_sure"] = tests["disjoint"].filter("sure")

    def shown(rows: pl.DataFrame, name: str) -> pl.DataFrame:
        rows = rows.rename({"next": "b"}) if name.endswith(WITH_NEXT) else rows
        sides = [side for side in "ab" if side in rows.columns]
        return rows.with_columns(
            pl.Series(side, [preprocessed(text, steps, reader) for text in rows[side]], pl.String) for side in sides
        )

    def targets(rows: pl.DataFrame) -> Any:
        return np.array([classes.index(label) for label in rows["label"]])

    results = []
    for name in settings.get("models") or [name for name in recipes if "bert" not in name]:
        log.info("Training %s on %d rows", name, training.height)
        paper, make = recipes.get(name) or _transformer(name)
        folder = out / Path(name).name
        folder.mkdir(parents=True, exist_ok=True)
        rows = shown(training, name)
        run = Run(len(classes), seed, folder, settings.get("epochs"), settings.get("rate"), settings.get("max_tokens"))
        key = fingerprint(name, repr(replace(run, checkpoint=Path())), rows.rows())
        model = make(replace(run, checkpoint=folder / f"checkpoint-{key}.pt"))
        model.fit(rows, targets(rows))
        result: dict[str, Any] = {"model": name, "paper": paper, "trained_on": rows.height}
        started = time.perf_counter()
        for test, held in tests.items():
            right = model.predict(shown(held, name)) == targets(held) if held.height else np.zeros(0, bool)
            result[test] = float(right.mean()) if held.height else None
            if test in ("also", "disjoint_sure") and (is_relevant := (held["label"] == RELEVANT).to_numpy()).any():
                result[f"{test}_recall"] = float(right[is_relevant].mean())
        result["per_second"] = round(sum(held.height for held in tests.values()) / (time.perf_counter() - started))
        if hasattr(model, "export") and classes == LABELS:
            model.export(folder, {**result, "seed": seed, "preprocess": steps, "labels": list(LABELS)})
        results.append(result)
    return pl.DataFrame(results, infer_schema_length=None)
