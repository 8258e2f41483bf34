"""From the scores of the two models to chances. Every number that this uses was fitted to labels."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from jurigraph.treaties.judge.rules import Pair

WEIGHING_FILE = "weighing.json"
BIAS = "bias"
_NO_SECOND_EDIT = -6.0  # log-odds; as good as a harmless one
_LEAST_CHANCE = 1e-4

Features = dict[str, float]


@dataclass(frozen=True)
class Weighing:
    law: Features
    """The weights of a logistic regression: do these counterparts differ in law?"""
    unrelated: Features
    """Likewise: are these sentences no counterparts at all?"""
    edit: Features
    """Likewise: does this one edit change the law?"""
    rules: dict[str, float]
    """How often each rule agreed with the labels."""
    sure_of_kind: dict[str, float]
    """The edit model's chance above which a kind is seldom wrong. A kind that has none is never given as a reason."""

    @classmethod
    def read(cls, path: Path) -> Weighing:
        return cls(**json.loads(path.read_bytes()))

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1) + "\n", encoding="utf-8")


def chance(weights: Mapping[str, float], features: Features) -> float:
    return 0.5 + math.tanh((weights[BIAS] + sum(weights[name] * value for name, value in features.items())) / 2) / 2


def edit_features(log_odds: float) -> Features:
    return {"edit model": log_odds}


def law_features(pair: Pair, log_odds: Sequence[float], chances: Sequence[float]) -> Features:
    """`log_odds` are the edit model's, for the changes that no rule settles. `chances` are the pair model's."""
    stylistic, relevant, _ = chances
    worst, second, *_ = *sorted(log_odds, reverse=True), _NO_SECOND_EDIT
    edits, whole = math.log(len(log_odds)), _log_ratio(relevant, stylistic)
    return {
        "worst edit": worst,
        "second worst edit": max(second, _NO_SECOND_EDIT),
        "edits": edits,
        "changed share": pair.changed_share,
        "pair model": whole,
        # Among many edits some look bad by chance, and the pair model has more to go by.
        "worst edit by edits": worst * edits,
        "pair model by edits": whole * edits,
    }


def unrelated_features(pair: Pair, chances: Sequence[float]) -> Features:
    stylistic, relevant, irrelevant = chances
    return {"pair model": _log_ratio(irrelevant, stylistic + relevant), "changed share": pair.changed_share}


def _log_ratio(one: float, other: float) -> float:
    return math.log(max(one, _LEAST_CHANCE) / max(other, _LEAST_CHANCE))
