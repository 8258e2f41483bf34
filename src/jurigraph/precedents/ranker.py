"""The learned ranker: boosted trees that turn evidence into the chance of a citation."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from jurigraph.embeddings.mapped import Array
from jurigraph.precedents.evidence import GROUPS, Evidence

FEWEST_CITATIONS = 200
MOST_QUERIES = 4000
"""The latest decisions that a ranker learns from. Older ones cite in another manner, and add only time."""
_NEGATIVES_KEPT = 3  # one in so many
_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.06,
    "feature_fraction": 0.4,
    "lambda_l2": 10,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


class Example(NamedTuple):
    features: Array
    cited: Array
    names: list[str]


def example(evidence: Evidence, cited: Array, query: int) -> Example:
    is_cited = np.isin(evidence.candidates, cited)
    keep = is_cited | ((evidence.candidates + query) % _NEGATIVES_KEPT == 0)
    return Example(evidence.features[keep], is_cited[keep], evidence.names)


@dataclass(frozen=True)
class Ranker:
    booster: Any = None
    """None where there were too few citations to learn from, so that text alone ranks."""

    @classmethod
    def train(cls, examples: Sequence[Example], groups: Collection[str] = GROUPS) -> Ranker:
        examples = examples[-MOST_QUERIES:]
        citations = sum(int(each.cited.sum()) for each in examples)
        if citations < FEWEST_CITATIONS:
            return cls()
        import lightgbm

        # A column of zeros is never split on, which leaves a group out without changing the layout.
        features = np.vstack([each.features for each in examples])
        features[:, [name.split()[0] not in groups for name in examples[0].names]] = 0
        size = {
            "num_leaves": int(np.clip(citations // 150, 4, 48)),
            "min_data_in_leaf": int(np.clip(citations // 100, 10, 60)),
        }
        data = lightgbm.Dataset(features, np.concatenate([each.cited for each in examples]))
        return cls(lightgbm.train(_SETTINGS | size, data, int(np.clip(citations // 30, 80, 300))))

    @classmethod
    def load(cls, path: Path) -> Ranker:
        if not (text := path.read_text(encoding="utf-8")):
            return cls()
        import lightgbm

        return cls(lightgbm.Booster(model_str=text))

    def save(self, path: Path) -> None:
        path.write_text(self.booster.model_to_string() if self.booster else "", encoding="utf-8")

    def scores(self, evidence: Evidence) -> Array:
        """For every decision: 0 unless it is a candidate."""
        scores = np.zeros(len(evidence.similarity), np.float32)
        if self.booster is None:
            scores[evidence.candidates] = evidence.similarity[evidence.candidates]
        elif len(evidence.candidates):
            odds = np.exp(self.booster.predict(evidence.features, raw_score=True, num_threads=1)) / _NEGATIVES_KEPT
            scores[evidence.candidates] = odds / (1 + odds)
        return scores
