"""Fitting the weighing, on labelled pairs that the edit model has not learned from."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from jurigraph.treaties.judge.changes import Cut
from jurigraph.treaties.judge.edit_model import EditModel
from jurigraph.treaties.judge.findings import likeliest_kind, read_log_odds
from jurigraph.treaties.judge.rules import Pair, Rule
from jurigraph.treaties.judge.units import units_of
from jurigraph.treaties.judge.verdicts import IRRELEVANT, RELEVANT, STYLISTIC
from jurigraph.treaties.judge.weighing import (
    BIAS,
    Features,
    Weighing,
    edit_features,
    law_features,
    unrelated_features,
    variant_features,
)
from jurigraph.treaties.network import Array
from jurigraph.treaties.training.pair_model import UNSURE_WEIGHT

_KIND_PRECISION, _FEWEST_OF_KIND = 0.85, 10
_PRIOR_PAIRS = 10  # a rule that seldom fires is taken to be about as good as the others of its sort
_SMALLEST_WEIGHT = 0.1  # of a word that is kept
_DIGITS = 4

type Row = tuple[Features, bool, float]
"""What a regression learns from: the features, the answer, and its weight."""


class Reading(NamedTuple):
    """A labelled pair, as the rules and the edit model read it."""

    pair: Pair
    scores: Array
    label: str
    kinds: list[str]
    weight: float
    is_one_edit: bool | None
    """None for sentences of different treaties."""


def cut_pairs(pairs: pl.DataFrame, edit_model: EditModel) -> list[Pair]:
    return [Pair(Cut(a, units_of(a)), Cut(b, units_of(b)), edit_model.dictionary) for a, b in pairs["a", "b"].rows()]


def readings_of(pairs: pl.DataFrame, edit_model: EditModel) -> list[Reading]:
    """`pairs` has `a, b, label, kinds, sure`, and `is_one_edit` if they are written edits."""
    cut, readings = cut_pairs(pairs, edit_model), []
    for pair, scores, row in zip(cut, edit_model.scores(cut), pairs.to_dicts(), strict=True):
        kinds, weight = (row["kinds"] or "").split(";"), 1 if row["sure"] else UNSURE_WEIGHT
        readings.append(Reading(pair, scores, row["label"], kinds, weight, row.get("is_one_edit")))
    return readings


def fit_variants(of_treaties: Sequence[Pair], of_drafts: Sequence[Pair]) -> Features:
    """How to tell the two apart. It needs no verdicts."""
    rows = [(variant_features(pair), pairs is of_treaties, 1.0) for pairs in (of_treaties, of_drafts) for pair in pairs]
    return {
        name: weight for name, weight in _regression(rows).items() if abs(weight) >= _SMALLEST_WEIGHT or name == BIAS
    }


def fit_weighing(readings: Sequence[Reading], chances: Array, variants: Features) -> Weighing:
    """`chances` are the pair model's, with a row for each reading. `variants` come from `fit_variants`."""
    in_drafts: list[Row] = []
    between_treaties: list[Row] = []
    unrelated, edit = [], []
    for reading, own in zip(readings, chances.tolist(), strict=True):
        unrelated.append((unrelated_features(reading.pair, own), reading.label == IRRELEVANT, reading.weight))
        log_odds = list(read_log_odds(reading.pair, reading.scores).values())
        if log_odds and reading.label != IRRELEVANT and not _is_flagged(reading.pair):
            rows = between_treaties if reading.is_one_edit is None else in_drafts
            rows.append((law_features(reading.pair, log_odds, own), reading.label == RELEVANT, reading.weight))
            if reading.is_one_edit:
                edit.append((edit_features(max(log_odds)), reading.label == RELEVANT, reading.weight))
    return Weighing(
        variants=variants,
        in_drafts=_regression(in_drafts),
        between_treaties=_regression(between_treaties),
        unrelated=_regression(unrelated),
        edit=_regression(edit),
        rules=_rules(readings),
        sure_of_kind=_kinds(readings),
    )


def _is_flagged(pair: Pair) -> bool:
    return any(rule and rule.kind for rule in pair.rules)


def _regression(rows: Sequence[Row]) -> Features:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    (features, targets, weights), columns = zip(*rows, strict=True), DictVectorizer()
    model = LogisticRegression(max_iter=1000).fit(columns.fit_transform(features), targets, weights)
    fitted = np.append(model.coef_[0], model.intercept_).round(_DIGITS).tolist()
    return dict(zip([*columns.feature_names_, BIAS], fitted, strict=True))


def _rules(readings: Sequence[Reading]) -> dict[str, float]:
    """A rule that folds can be checked only in pairs that such rules settle alone."""
    outcomes: dict[Rule, list[bool]] = defaultdict(list)
    for reading in readings:
        is_folded = None not in reading.pair.rules and not _is_flagged(reading.pair)
        for rule in set(filter(None, reading.pair.rules)):
            if rule.kind or is_folded:
                outcomes[rule].append((reading.label != STYLISTIC) == bool(rule.kind))
    shares = {}
    for rule in Rule:
        pooled = [each for other, own in outcomes.items() if bool(other.kind) == bool(rule.kind) for each in own]
        usual, own = (sum(pooled) + 1) / (len(pooled) + 2), outcomes.get(rule, [])
        shares[rule.name] = round((sum(own) + _PRIOR_PAIRS * usual) / (len(own) + _PRIOR_PAIRS), _DIGITS)
    return shares


def _kinds(readings: Sequence[Reading]) -> dict[str, float]:
    guesses: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    for reading in readings:
        log_odds = read_log_odds(reading.pair, reading.scores)
        if reading.is_one_edit and max(log_odds.values(), default=0) > 0:
            kind, sureness = likeliest_kind(reading.scores[max(log_odds, key=log_odds.__getitem__)])
            guesses[kind].append((sureness, kind in reading.kinds))
    thresholds = {}
    for kind, own in sorted(guesses.items()):
        sureness_in_order, is_right = np.array(sorted(own, reverse=True)).T
        counts = np.arange(1, len(own) + 1)
        enough = (is_right.cumsum() / counts >= _KIND_PRECISION) & (counts >= _FEWEST_OF_KIND)
        if enough.any():
            thresholds[kind] = round(float(sureness_in_order[enough][-1]), _DIGITS)
    return thresholds
