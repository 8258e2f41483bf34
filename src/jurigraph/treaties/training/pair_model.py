"""Training the pair model."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from jurigraph.treaties.concepts import Concepts
from jurigraph.treaties.differences import Differences, differences
from jurigraph.treaties.judge.pair_model import LINEAR_STAGES, linear_stage
from jurigraph.treaties.judge.verdicts import KINDS, LABELS
from jurigraph.treaties.network import Array, Network
from jurigraph.workers import in_parallel

UNSURE_WEIGHT = 0.5
_FOLDS = 5
_REGULARISATION = 2
_MEASURE_SCALE = 0.15


def train_pair_model(pairs: pl.DataFrame, learned: Mapping[str, Array]) -> tuple[dict[str, Array], Array]:
    """`pairs` has `a, b, label, kinds, sure`; `learned` comes from `learn_concepts`.

    Returns the model, and for each pair the chances of the labels, from linear scores that did not see the pair.
    """
    concepts = Concepts(learned)
    encoded = [(concepts.encode(a), concepts.encode(b)) for a, b in pairs.select("a", "b").rows()]
    found = differences(encoded, concepts)
    labels = np.array([LABELS.index(label) for label in pairs["label"]])
    weights = np.where(pairs["sure"].to_numpy(), 1, UNSURE_WEIGHT)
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

    arrays = {
        **{name: learned[name] for name in Concepts.ARRAYS},
        **vars(network),
        "term_weights": terms.astype(np.float16),
        "measure_weights": measures,
        "bias": bias,
    }
    return arrays, network.probabilities(inputs)


def _fit_linear(found: Differences, questions: list[tuple[Array, Array]], weights: Array) -> tuple[Array, Array, Array]:
    from sklearn.linear_model import LogisticRegression

    used = np.flatnonzero(np.bincount(found.terms.indices, minlength=found.terms.shape[1]) > 1)
    mean, scale = found.measures.mean(axis=0), _MEASURE_SCALE / (found.measures.std(axis=0) + 0.05)
    features = hstack([found.terms[:, used], csr_array((found.measures - mean) * scale)], format="csr")

    def fit(question: tuple[Array, Array]) -> Array:
        target, among = question
        if len(set(target[among])) < 2:
            return np.append(np.zeros(features.shape[1]), -5)
        model = LogisticRegression(alpha=_REGULARISATION, solver="newton-cg", tol=1e-4).fit(
            features[among], target[among], weights[among]
        )
        return np.append(model.coef_[0], model.intercept_)

    fitted = np.column_stack(in_parallel(fit, questions, "Fitting")).astype(np.float32)
    terms = np.zeros((found.terms.shape[1], len(questions)), np.float32)
    terms[used] = fitted[: len(used)]
    measures = fitted[len(used) : -1] * scale[:, None]
    return terms, measures, fitted[-1] - mean @ measures
