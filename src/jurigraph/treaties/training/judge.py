"""Training the default judge, and measuring it on treaties that it has not seen."""

import hashlib
from collections.abc import Mapping

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from jurigraph.progress import track
from jurigraph.treaties.concepts import Concepts
from jurigraph.treaties.differences import Differences, differences
from jurigraph.treaties.judge import KINDS, LABELS, LINEAR_STAGES, RELEVANT, Judge, linear_stage
from jurigraph.treaties.markers import SIGNALS, settled
from jurigraph.treaties.network import Array, Network
from jurigraph.workers import in_parallel

_FOLDS = 5
_TREATY_FOLDS = 8
_UNSURE_WEIGHT = 0.5
_MEASURE_SCALE = 0.15


def train_judge(pairs: pl.DataFrame, learned: Mapping[str, Array]) -> dict[str, Array]:
    """`pairs` has `a, b, label, kinds, sure`; `learned` comes from `learn_concepts`."""
    concepts = Concepts(learned)
    encoded = [(concepts.encode(a), concepts.encode(b)) for a, b in pairs.select("a", "b").rows()]
    found = differences(encoded, concepts)
    labels = np.array([LABELS.index(label) for label in pairs["label"]])
    weights = np.where(pairs["sure"].to_numpy(), 1, _UNSURE_WEIGHT)
    # Two questions, each among the pairs it applies to: does the rule differ, and are these counterparts at all?
    stages = [(labels > 0, labels < 2), (labels == 2, labels > 0)]
    has_kinds = (labels == 1) & pairs["kinds"].is_not_null().to_numpy()
    kinds = [(pairs["kinds"].fill_null("").str.contains(kind).to_numpy(), has_kinds) for kind in KINDS]

    # The network must learn from linear scores of pairs that the linear models have not seen.
    fold = np.arange(len(labels)) % _FOLDS
    inputs = np.zeros((len(labels), found.measures.shape[1] + 2 * LINEAR_STAGES), np.float32)
    for held in range(_FOLDS):
        linear = _fit_linear(found, [(target, among & (fold != held)) for target, among in stages], weights)
        inputs[fold == held] = linear_stage(found, *linear)[0][fold == held]
    network = Network.fit(inputs, labels, weights, members=5, hidden_layer_sizes=48, alpha=0.1, max_iter=25)
    terms, measures, bias = _fit_linear(found, stages + kinds, weights)

    certain = [
        settled(a.wording.concepts, b.wording.concepts, each)
        for (a, b), each in zip(encoded, found.signals, strict=True)
    ]
    fired = np.array([[name in names for name in SIGNALS] for names in certain]) * weights[:, None]
    precision = (fired[labels > 0].sum(axis=0) + 1) / (fired.sum(axis=0) + 2)
    return {
        **{name: learned[name] for name in Concepts.ARRAYS},
        **vars(network),
        "term_weights": terms.astype(np.float16),
        "measure_weights": measures,
        "bias": bias,
        "signal_precision": precision,
    }


def _fit_linear(found: Differences, questions: list[tuple[Array, Array]], weights: Array) -> tuple[Array, Array, Array]:
    from sklearn.linear_model import LogisticRegression

    used = np.flatnonzero(np.bincount(found.terms.indices, minlength=found.terms.shape[1]) > 1)
    mean, scale = found.measures.mean(axis=0), _MEASURE_SCALE / (found.measures.std(axis=0) + 0.05)
    features = hstack([found.terms[:, used], csr_array((found.measures - mean) * scale)], format="csr")

    def fit(question: tuple[Array, Array]) -> Array:
        target, among = question
        if len(set(target[among])) < 2:
            return np.append(np.zeros(features.shape[1]), -5)
        model = LogisticRegression(C=0.5, solver="liblinear", tol=1e-3).fit(
            features[among], target[among], weights[among]
        )
        return np.append(model.coef_[0], model.intercept_)

    fitted = np.column_stack(in_parallel(fit, questions, "Fitting")).astype(np.float32)
    terms = np.zeros((found.terms.shape[1], len(questions)), np.float32)
    terms[used] = fitted[: len(used)]
    measures = fitted[len(used) : -1] * scale[:, None]
    return terms, measures, fitted[-1] - mean @ measures


def treaty_folds(pairs: pl.DataFrame) -> tuple[Array, Array]:
    """The fold of each side's treaty."""
    a, b = (
        np.array([hashlib.sha256(name.encode()).digest()[1] % _TREATY_FOLDS for name in pairs[f"treaty_{side}"]])
        for side in "ab"
    )
    return a, b


def cross_validate(pairs: pl.DataFrame, learned: Mapping[str, Array]) -> pl.DataFrame:
    """Each pair's verdict from a judge that saw no label from either of its treaties."""
    a, b = treaty_folds(pairs)
    parts = []
    for one, other in track(
        [(i, j) for i in range(_TREATY_FOLDS) for j in range(i + 1, _TREATY_FOLDS)], "Cross-validating"
    ):
        is_neighbour = (other - one) in (1, _TREATY_FOLDS - 1)
        alone = (one if other - one == 1 else other) if is_neighbour else -1
        held = ((np.minimum(a, b) == one) & (np.maximum(a, b) == other)) | ((a == alone) & (b == alone))
        judge = Judge(train_judge(pairs.filter(~np.isin(a, (one, other)) & ~np.isin(b, (one, other))), learned))
        verdicts = judge.judge(pairs.filter(held).select("a", "b").rows())
        predicted = pl.DataFrame(verdicts, ["predicted", "predicted_kinds", "confidence"], orient="row")
        parts.append(pairs.filter(held).hstack(predicted.cast({"predicted_kinds": pl.List(pl.String)})))
    return pl.concat(parts)


def judge_scores(judged: pl.DataFrame) -> pl.DataFrame:
    """Accuracy, recall and precision of `relevant`, and expected calibration error, on sure pairs and on all."""
    right = pl.col("predicted") == pl.col("label")
    band = (pl.col("confidence") * 10).floor()
    both = pl.concat(
        [judged.filter("sure").with_columns(pairs=pl.lit("sure")), judged.with_columns(pairs=pl.lit("all"))]
    )
    return (
        both.with_columns(gap=(right.mean() - pl.mean("confidence")).over("set", "pairs", band).abs())
        .group_by("set", "pairs")
        .agg(
            count=pl.len(),
            accuracy=right.mean(),
            recall=right.filter(pl.col("label") == RELEVANT).mean(),
            precision=right.filter(pl.col("predicted") == RELEVANT).mean(),
            calibration_error=pl.mean("gap"),
        )
        .sort("set", "pairs", descending=True)
    )
