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
_LONG_RUN, _MANY_EDITS = 3, 8  # more than these count as these
_WORD_DAMPING = -0.25  # each of many changed words tells less

Features = dict[str, float]


@dataclass(frozen=True)
class Weighing:
    variants: Features
    """The weights of a logistic regression: are these sentences from different treaties, and not drafts of one?"""
    in_drafts: Features
    """Likewise: do these drafts of one sentence differ in law?"""
    between_treaties: Features
    """Likewise: do these counterparts from different treaties differ in law?"""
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
    log_odds = weights[BIAS] + sum(weights.get(name, 0) * value for name, value in features.items())
    return 0.5 + math.tanh(log_odds / 2) / 2


def variant_features(pair: Pair) -> Features:
    """Translators and older models vary other words, and in more places, than a counterparty does."""
    rewordings = [change for change in pair.changes if not change.is_matched]
    words = {key for change in rewordings for key in (*pair.a.keys(change.a), *pair.b.keys(change.b))}
    shapes = (sorted(min(len(run), _LONG_RUN) for run in (change.a, change.b)) for change in rewordings)
    return {
        **{f"word {word}": len(words) ** _WORD_DAMPING for word in sorted(words)},
        **{f"rule {rule.name}": 1 for rule in pair.rules if rule},
        **{f"{shorter} for {longer} words": 1 for shorter, longer in shapes},
        f"{min(len(rewordings), _MANY_EDITS)} edits": 1,
        "changed share": pair.changed_share,
    }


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
        "mean edit": sum(log_odds) / len(log_odds),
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
