"""Training the structure categories on articles whose titles EDIT's experts classified."""

import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from jurigraph.errors import InputError
from jurigraph.ingest.files import reading
from jurigraph.ingest.known_tables import read_known_tables
from jurigraph.ingest.report import IngestReport
from jurigraph.ingest.treaties.records import Article, Treaty
from jurigraph.treaties.categories import Categoriser, hashed_terms, is_article, text_features, title_key, weighted
from jurigraph.treaties.network import Array, pack, softmax

_FEWEST_ARTICLES = 5
_SMALLEST_WEIGHT = 0.02


def read_title_labels(workbook: Path, treaties: Sequence[Treaty]) -> dict[str, str]:
    """Lower-cased title to category. The last row wins, and a category with few articles becomes `other`."""
    with reading(workbook):
        tables = read_known_tables(workbook, IngestReport())
        if "titles" not in tables:
            raise InputError("it has no sheet with the columns Article Title and Category 2. Give EDIT's workbook.")
    labels = {title.lower(): category for title, category in tables["titles"].select("title", "category").rows()}
    counts = Counter(labels.get((a.title or "").lower()) for articles in articles_of(treaties) for a in articles)
    return {title: name if counts[name] >= _FEWEST_ARTICLES else "other" for title, name in labels.items()}


def articles_of(treaties: Sequence[Treaty]) -> list[list[Article]]:
    return [[article for article in treaty.articles if is_article(article)] for treaty in treaties]


def train_categories(treaties: Sequence[Treaty], labels: dict[str, str]) -> dict[str, Array]:
    grouped = articles_of(treaties)
    titles = [(article.title or "").lower() for articles in grouped for article in articles]
    known = np.flatnonzero([title in labels for title in titles])
    names, targets = np.unique([labels[titles[index]] for index in known], return_inverse=True)
    by_title = dict(zip((titles[index] for index in known), targets.tolist(), strict=True))
    terms, title_terms = (
        hashed_terms([a.text for articles in grouped for a in articles]),
        hashed_terms(list(by_title)).whole,
    )
    arrays = {"names": pack(names.tolist()), "titles": np.array([[*map(title_key, by_title)], [*by_title.values()]])}
    for name, rows, fewest in (("whole", terms.whole, 3), ("opening", terms.opening, 3), ("title", title_terms, 1)):
        hashes, counts = np.unique(np.concatenate([np.unique(row) for row in rows]), return_counts=True)
        arrays[f"{name}_terms"] = hashes[counts >= fewest]
        arrays[f"{name}_rarity"] = (np.log((1 + len(rows)) / (1 + counts[counts >= fewest])) + 1).astype(np.float32)

    features = text_features(terms, [len(articles) for articles in grouped], arrays)[known]
    title_features = weighted(title_terms, arrays["title_terms"], arrays["title_rarity"])
    for name, inputs, outputs in (
        ("text", features, targets),
        ("title", title_features, np.array([*by_title.values()])),
    ):
        weights, arrays[f"{name}_bias"] = _fit(inputs, outputs, len(names))
        arrays[f"{name}_values"] = weights.data.astype(np.float16)
        arrays[f"{name}_columns"], arrays[f"{name}_starts"] = weights.indices.astype(np.uint8), weights.indptr

    # Margins become probabilities at the sharpness that best predicts a held-out third.
    cut = len(targets) * 2 // 3
    held = np.arange(len(targets)) * 7919 % len(targets) >= cut
    weights, bias = _fit(features[~held], targets[~held], len(names))
    scores, truth = (features[held] @ weights).toarray() + bias, (np.arange(held.sum()), targets[held])
    arrays["sharpness"] = np.array(max(np.arange(1, 8, 0.25), key=lambda s: np.log(softmax(scores * s)[truth]).sum()))
    return arrays


def _fit(features: csr_array, targets: Array, count: int) -> tuple[csr_array, Array]:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # further passes do not change the accuracy
        model = LinearSVC(tol=0.1, max_iter=25, dual=True, random_state=0).fit(features, targets)
    weights, bias = np.zeros((features.shape[1], count), np.float32), np.full(count, -2, np.float32)
    weights[:, model.classes_], bias[model.classes_] = model.coef_.T, model.intercept_
    return csr_array(weights * (np.abs(weights) > _SMALLEST_WEIGHT)), bias


def category_accuracy(model: Categoriser, treaties: Sequence[Treaty], labels: dict[str, str]) -> tuple[int, float]:
    """From the text alone: how many articles have a label, and the share that get it."""
    grouped = articles_of(treaties)
    truth = [labels.get((article.title or "").lower()) for articles in grouped for article in articles]
    guesses = model.text_scores(grouped).argmax(axis=1)
    right = [model.names[guess] == label for guess, label in zip(guesses, truth, strict=True) if label]
    return len(right), float(np.mean(right))
