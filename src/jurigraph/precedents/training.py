"""Learning from a workspace, and listing every decision's precedents without its own citations."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from jurigraph.caselaw import CaseLaw
from jurigraph.embeddings import ranking
from jurigraph.embeddings.corpus import Corpus
from jurigraph.embeddings.tokens import tokenise
from jurigraph.precedents.evidence import Evidence, EvidenceIndex
from jurigraph.precedents.history import Array, History, View
from jurigraph.precedents.ranker import MOST_QUERIES, Example, Ranker, example
from jurigraph.precedents.sites import find_sites
from jurigraph.precedents.terms import Spelled
from jurigraph.progress import in_parallel
from jurigraph.references import masked

# Each era is ranked by a model that learned from the eras before it.
_ERA_STARTS = (0.15, 0.4, 0.65, 0.85)


class Material:
    """A corpus, masked and indexed, with its citations."""

    def __init__(self, corpus: Corpus, law: CaseLaw) -> None:
        self.ids = corpus.ids
        self.sites = find_sites(corpus.texts, len(corpus.ids))
        self.history = History.of(law.cases, law.citations, corpus.ids, self.sites)
        self._texts = Spelled(corpus.tokens)
        self.index = EvidenceIndex.build(self._texts, tokenise(self.sites.lazy(), masked))

    def evidence(self, query: int, view: View) -> Evidence:
        return self.index.evidence(self._texts.words(query), self.history, view)

    def in_order(self, chosen: Array) -> list[int]:
        """The chosen decisions, the earliest first."""
        found = np.flatnonzero(chosen)
        return list(found[np.argsort(self.history.assumed_days[found], kind="stable")].tolist())


def write_precedents(material: Material, folder: Path) -> tuple[pl.DataFrame, dict[str, Any]]:
    """Returns the lists, and the first day of each saved ranker's era."""
    days = material.history.days
    is_dated = ~np.isnan(days)
    starts = np.unique(np.quantile(days[is_dated], _ERA_STARTS, method="lower")).tolist() if is_dated.any() else []
    lists, rankers = [], [Ranker()]
    examples: list[Example] = []
    for start, end in pairwise([-np.inf, *starts, np.inf]):
        found, learned = _rank(material, material.in_order((days >= start) & (days < end)), rankers[-1])
        lists += found
        examples = [*examples, *learned][-MOST_QUERIES:]
        rankers.append(Ranker.train(examples))

    undated = material.in_order(~is_dated)
    if rankers[-1].booster is not None or not undated:
        lists += _rank(material, undated, rankers[-1])[0]
    else:
        # With no dates to go by, each half is ranked by what the other half taught.
        halves = undated[::2], undated[1::2]
        taught = [_rank(material, half[-MOST_QUERIES:], Ranker())[1] for half in halves]
        for half, others in zip(halves, taught[::-1], strict=True):
            lists += _rank(material, half, Ranker.train(others))[0]
        rankers[-1] = Ranker.train([*examples, *taught[0], *taught[1]])

    material.index.save(folder)
    material.sites.select("owner", "numbers").write_parquet(folder / "sites.parquet")
    for number, ranker in enumerate(rankers):
        ranker.save(folder / f"ranker-{number}.txt")
    latest = float(np.fmax.reduce(days, initial=-1e9)) + 1
    return ranking.joined(lists).sort("source", "rank"), {
        "eras": [*starts, latest],
        "learned": rankers[-1].booster is not None,
    }


def _rank(material: Material, queries: Sequence[int], ranker: Ranker) -> tuple[list[pl.DataFrame], list[Example]]:
    history = material.history

    def work(query: int) -> tuple[Array, Array, Example | None]:
        evidence, cited = material.evidence(query, history.view_of(query)), history.cited(query)
        scores = ranker.scores(evidence)[evidence.candidates]
        best = np.argsort(-scores, kind="stable")[: 2 * ranking.TOP]
        best = best[scores[best] >= 1e-6]
        # A decision with no known citations may only be missing from the table.
        return evidence.candidates[best], scores[best], example(evidence, cited, query) if len(cited) else None

    done = in_parallel(work, queries, "Ranking precedents")
    if not done:
        return [], []
    targets, scores, examples = zip(*done, strict=True)
    sources = np.repeat(queries, [len(each) for each in targets])
    lists = ranking.ranked(sources, np.concatenate(targets), np.concatenate(scores), ranking.TOP)
    return [lists], [each for each in examples if each]
