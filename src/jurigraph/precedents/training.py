"""Learning from a workspace, and listing decisions' precedents without their own citations."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
import polars as pl

from jurigraph.embeddings import ranking
from jurigraph.precedents.material import Material
from jurigraph.precedents.ranker import MOST_QUERIES, Example, Ranker, example
from jurigraph.progress import blocks
from jurigraph.workers import anywhere, in_processes, in_threads

# Each era is ranked by a model that learned from the eras before it.
_ERA_STARTS = (0.15, 0.4, 0.65, 0.85)
_QUERIES_PER_BLOCK = 100
_WORTH_PROCESSES = 400  # queries


class Lessons(TypedDict):
    eras: list[float]
    """The first day of each saved ranker's era."""
    learned: bool
    from_undated: bool


def ranker_path(folder: Path, eras: Sequence[float], day: float) -> Path:
    """The ranker that learned from nothing on or after this day."""
    return folder / f"ranker-{len(eras) if np.isnan(day) else bisect_right(eras, day)}.txt"


def learn(material: Material, scratch: Path, lists_all: bool) -> tuple[pl.DataFrame, Lessons]:
    """Save the rankers. Returns the lists that were made on the way: all, or those of the decisions learned from."""
    days = material.history.days
    is_dated = ~np.isnan(days)
    starts = np.unique(np.quantile(days[is_dated], _ERA_STARTS, method="lower")).tolist() if is_dated.any() else []
    eras = [*starts, float(np.fmax.reduce(days, initial=-1e9)) + 1]
    lists, ranker = [], Ranker()
    examples: list[Example] = []
    for start, end in pairwise([-np.inf, *eras]):
        ranker.save(path := ranker_path(material.folder, eras, start))
        queries = material.in_order((days >= start) & (days < end))
        teachers = _teachers(material, queries)
        found, learned = _rank(material, queries if lists_all else teachers, path, teachers)
        lists.append(found)
        examples = [*examples, *learned][-MOST_QUERIES:]
        ranker = Ranker.train(examples)

    undated, latest = material.in_order(~is_dated), ranker_path(material.folder, eras, np.nan)
    ranker.save(latest)
    from_undated = ranker.booster is None and bool(undated)
    if from_undated:
        # With no dates to go by, each half is ranked by what the other half taught.
        halves = undated[::2], undated[1::2]
        taught = [_rank(material, own := _teachers(material, half), latest, own)[1] for half in halves]
        for half, others in zip(halves, taught[::-1], strict=True) if lists_all else ():
            Ranker.train(others).save(scratch / "half.txt")
            lists.append(_rank(material, half, scratch / "half.txt")[0])
        ranker = Ranker.train([*examples, *taught[0], *taught[1]])
        ranker.save(latest)
    elif lists_all:
        lists.append(_rank(material, undated, latest)[0])
    return ranking.joined(lists), Lessons(eras=eras, learned=ranker.booster is not None, from_undated=from_undated)


def list_precedents(material: Material, eras: Sequence[float], queries: Sequence[int]) -> pl.DataFrame:
    """With the rankers that the folder has."""
    by_era = groupby(queries, lambda query: ranker_path(material.folder, eras, float(material.history.days[query])))
    return ranking.joined(_rank(material, list(era), path)[0] for path, era in by_era)


def _teachers(material: Material, queries: Sequence[int]) -> list[int]:
    # A decision with no known citations may only be missing from the table.
    return [query for query in queries if len(material.history.cited(query))][-MOST_QUERIES:]


def _rank(
    material: Material, queries: Sequence[int], ranker: Path, teachers: Collection[int] = ()
) -> tuple[pl.DataFrame, list[Example]]:
    teaching = set(teachers)
    parts = [{query: query in teaching for query in queries[part]} for part in blocks(len(queries), _QUERIES_PER_BLOCK)]
    here: Callable[..., Any] = in_processes if len(queries) >= _WORTH_PROCESSES else in_threads
    done = list(anywhere(partial(_rank_block, material.folder, ranker), parts, "Ranking precedents", here))
    return ranking.joined(lists for lists, _ in done), [each for _, examples in done for each in examples]


def _rank_block(folder: Path, ranker_file: Path, queries: dict[int, bool]) -> tuple[pl.DataFrame, list[Example]]:
    """`queries` says of each whether to learn from it."""
    material, ranker = Material(folder), Ranker.load(ranker_file)
    history = material.history
    targets, scores, examples = [], [], []
    for query, teaches in queries.items():
        evidence = material.evidence(query, history.view_of(query))
        chances = ranker.scores(evidence)[evidence.candidates]
        targets.append(evidence.candidates[chances >= 1e-6])
        scores.append(chances[chances >= 1e-6])
        if teaches:
            examples.append(example(evidence, history.cited(query), query))
    sources = np.repeat(list(queries), [len(each) for each in targets])
    return ranking.ranked(sources, np.concatenate(targets), np.concatenate(scores), ranking.TOP), examples
