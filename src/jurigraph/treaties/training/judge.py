"""Training the judge around an edit model, and measuring it on what it has not seen."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from jurigraph.progress import track
from jurigraph.treaties.judge import RELEVANT, Judge, verdict_table
from jurigraph.treaties.judge.edit_model import EditModel
from jurigraph.treaties.judge.findings import Evidence, verdict_on
from jurigraph.treaties.judge.pair_model import Impressions, PairModel
from jurigraph.treaties.judge.weighing import Features, Weighing
from jurigraph.treaties.network import Array
from jurigraph.treaties.training.pair_model import train_pair_model
from jurigraph.treaties.training.weighing import Reading, fit_weighing, readings_of

LEARNED_BY_EDIT_MODEL = "further"
"""The set of pairs that can neither weigh nor measure the edit model."""
_TREATY_FOLDS = 8


class Trained(NamedTuple):
    pair_model: dict[str, Array]
    weighing: Weighing


class Lessons(NamedTuple):
    """What the pair model and the weighing learn from."""

    pairs: pl.DataFrame
    readings: list[Reading | None]
    """For each pair; None where the edit model learned from it."""
    edits: list[Reading]
    """Written edits that neither model learns from."""
    variants: Features

    @classmethod
    def read(cls, pairs: pl.DataFrame, edits: pl.DataFrame, variants: Features, edit_model: EditModel) -> Self:
        is_unseen = pairs["set"].ne_missing(LEARNED_BY_EDIT_MODEL)
        unseen = iter(readings_of(pairs.filter(is_unseen), edit_model))
        readings = [next(unseen) if each else None for each in is_unseen]
        return cls(pairs, readings, readings_of(edits, edit_model), variants)

    def only(self, is_kept: Array) -> Self:
        readings = [self.readings[index] for index in np.flatnonzero(is_kept)]
        return self._replace(pairs=self.pairs.filter(is_kept), readings=readings)


def train_judge(lessons: Lessons, learned: Mapping[str, Array]) -> Trained:
    """`learned` comes from `learn_concepts`."""
    arrays, chances = train_pair_model(lessons.pairs, learned)
    of_pairs = chances[[reading is not None for reading in lessons.readings]]
    of_edits = _impressions(PairModel(arrays), lessons.edits).chances
    readings = [*filter(None, lessons.readings), *lessons.edits]
    return Trained(arrays, fit_weighing(readings, np.vstack([of_pairs, of_edits]), lessons.variants))


def _impressions(model: PairModel, readings: Sequence[Reading]) -> Impressions:
    encode = model.concepts.encode
    return model.read([(encode(each.pair.a.text), encode(each.pair.b.text)) for each in readings])


def treaty_folds(pairs: pl.DataFrame) -> tuple[Array, Array]:
    """The fold of each side's treaty."""
    a, b = (
        np.array([hashlib.sha256(name.encode()).digest()[1] % _TREATY_FOLDS for name in pairs[f"treaty_{side}"]])
        for side in "ab"
    )
    return a, b


def cross_validate(lessons: Lessons, learned: Mapping[str, Array]) -> pl.DataFrame:
    """Each unseen pair's verdict, from a pair model and a weighing that saw no pair from either of its treaties."""
    a, b = treaty_folds(lessons.pairs)
    is_unseen = np.array([reading is not None for reading in lessons.readings])
    parts = []
    for one, other in track(
        [(i, j) for i in range(_TREATY_FOLDS) for j in range(i + 1, _TREATY_FOLDS)], "Cross-validating"
    ):
        is_neighbour = (other - one) in (1, _TREATY_FOLDS - 1)
        alone = (one if other - one == 1 else other) if is_neighbour else -1
        is_held = ((np.minimum(a, b) == one) & (np.maximum(a, b) == other)) | ((a == alone) & (b == alone))
        arrays, weighing = train_judge(lessons.only(~np.isin(a, (one, other)) & ~np.isin(b, (one, other))), learned)
        held = lessons.only(is_held & is_unseen)
        readings = list(filter(None, held.readings))
        verdicts = [
            verdict_on(Evidence(reading.pair, chances.tolist(), kinds.tolist()), reading.scores, weighing)
            for reading, chances, kinds in zip(readings, *_impressions(PairModel(arrays), readings), strict=True)
        ]
        parts.append(held.pairs.hstack(verdict_table(verdicts).select("confidence", predicted="label")))
    return pl.concat(parts)


def pair_scores(judged: pl.DataFrame) -> pl.DataFrame:
    """On the sure pairs, and on all."""
    return _scores(
        pl.concat([judged.filter("sure").with_columns(pairs=pl.lit("sure")), judged.with_columns(pairs=pl.lit("all"))])
    )


def edit_scores(judge: Judge, edits: pl.DataFrame) -> pl.DataFrame:
    """The accuracy is the share of legal edits that are flagged, or of harmless ones that are folded."""
    verdicts = verdict_table(judge.judge(edits["a", "b"].rows())).select("confidence", predicted="label")
    sort = (
        pl.when(pl.col("label") != RELEVANT)
        .then(pl.lit("harmless"))
        .when("is_one_edit")
        .then(pl.lit("legal, alone"))
        .otherwise(pl.lit("legal, among rewordings"))
    )
    scores = _scores(edits.hstack(verdicts).with_columns(set=pl.lit("edits"), pairs=sort))
    return scores.select("set", "pairs", "count", "accuracy")


def _scores(judged: pl.DataFrame) -> pl.DataFrame:
    """Accuracy, recall and precision of `relevant`, and expected calibration error."""
    right = pl.col("predicted") == pl.col("label")
    band = (pl.col("confidence") * 10).floor()
    return (
        judged.with_columns(gap=(right.mean() - pl.mean("confidence")).over("set", "pairs", band).abs())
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
