"""`evaluate precedents`: how well each method finds what later decisions cite, with nothing of the answer in view."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from jurigraph.embeddings import ranking
from jurigraph.embeddings.corpus import Corpus
from jurigraph.embeddings.mapped import Array
from jurigraph.embeddings.methods import METHODS
from jurigraph.errors import JurigraphError
from jurigraph.precedents.evidence import CANDIDATES, GROUPS
from jurigraph.precedents.history import View, day_number
from jurigraph.precedents.material import Material
from jurigraph.precedents.ranker import MOST_QUERIES, Ranker, example
from jurigraph.progress import log
from jurigraph.references import masked
from jurigraph.snapshot import PRECEDENT, Snapshot
from jurigraph.store import new_folder
from jurigraph.workers import in_parallel

_RESAMPLES = 1000


@dataclass(frozen=True)
class Runs:
    truth: pl.DataFrame
    """`source, target`"""
    lists: Mapping[str, pl.DataFrame]
    """For each method: `source, target, rank, score`."""


class Study:
    def __init__(self, snapshot: Snapshot, scratch: Path) -> None:
        self._law = snapshot.law
        self._corpus = Corpus(snapshot.store, scratch, masked)
        if self._corpus.ids.is_empty():
            raise JurigraphError("The workspace has no texts of decisions. Ingest them first.")
        self._material = Material.write(new_folder(scratch, PRECEDENT), self._corpus, self._law)
        self._history = self._material.history

    def forward(self, since: datetime.date, methods: Sequence[str], most: int | None, ablate: bool) -> Runs:
        """Queries from `since` on, against strictly earlier decisions; learned from earlier queries alone."""
        history, ids = self._history, self._corpus.ids
        cites = ids.is_in(self._law.citations["source"].implode()).to_numpy()
        queries = self._material.in_order((history.days >= day_number(since)) & cites)
        if not queries:
            raise JurigraphError(f"No decision from {since} on has both a text and citations. Choose another --since.")
        queries = queries[:: -(-len(queries) // most)] if most else queries
        earlier = self._material.in_order((history.days < day_number(since)) & (np.diff(history.cites.indptr) > 0))
        lessons = {query: (history.view_of(query), history.cited(query)) for query in earlier[-MOST_QUERIES:]}
        views = {query: history.view_of(query) for query in queries}
        truth = self._law.citations.select("source", "target").filter(
            pl.col("source").is_in(ids.gather(queries).implode())
        )
        return Runs(truth, dict(self._lists(methods, views, lessons, ablate)))

    def either_way(self, sample: Sequence[str], methods: Sequence[str], ablate: bool) -> Runs:
        """The protocol of Moodley et al.: the whole corpus, and links in either direction. A query's own are hidden."""
        history, ids = self._history, self._corpus.ids
        in_sample = ids.is_in(list(sample)).to_numpy()
        linked = (history.cites + history.cited_by).tocsr()

        def view(query: int, hidden: Array) -> View:
            return View(~hidden & (np.arange(len(ids)) != query), float(history.assumed_days[query]))

        outside = np.flatnonzero(~in_sample & (linked @ ~in_sample > 0))
        others = np.random.default_rng(0).permutation(outside)[:MOST_QUERIES].tolist()
        lessons = {query: (view(query, in_sample), linked[[query]].indices) for query in others}
        views = {query: view(query, np.zeros(len(ids), bool)) for query in np.flatnonzero(in_sample).tolist()}
        links = self._law.citations.select("source", "target")
        truth = pl.concat([links, links.select(source="target", target="source")]).unique()
        return Runs(
            truth.filter(pl.col("source").is_in(list(sample))), dict(self._lists(methods, views, lessons, ablate))
        )

    def _lists(
        self, methods: Sequence[str], views: Mapping[int, View], lessons: Mapping[int, tuple[View, Array]], ablate: bool
    ) -> Iterator[tuple[str, pl.DataFrame]]:
        def listed(parts: Sequence[pl.DataFrame]) -> pl.DataFrame:
            return ranking.with_ids(ranking.joined(parts), self._corpus.ids)

        for method in methods:
            log.info("Evaluating %s", method)
            if method == PRECEDENT:
                yield from ((name, listed(parts)) for name, parts in self._learned_lists(views, lessons, ablate))
            else:
                yield method, listed(self._text_lists(method, views))

    def _learned_lists(
        self, views: Mapping[int, View], lessons: Mapping[int, tuple[View, Array]], ablate: bool
    ) -> Iterator[tuple[str, list[pl.DataFrame]]]:
        gather = self._material.evidence
        examples = in_parallel(lambda q: example(gather(q, lessons[q][0]), lessons[q][1], q), list(lessons), "Learning")
        evidence = dict(zip(views, in_parallel(lambda q: gather(q, views[q]), list(views), "Ranking"), strict=True))
        for count in range(len(GROUPS), 0 if ablate else len(GROUPS) - 1, -1):
            ranker = Ranker.train(examples, GROUPS[:count])
            name = PRECEDENT if count == len(GROUPS) else f"{PRECEDENT}:{'+'.join(GROUPS[:count])}"
            yield name, [ranking.best(ranker.scores(each)[None], CANDIDATES, q) for q, each in evidence.items()]

    def _text_lists(self, method: str, views: Mapping[int, View]) -> list[pl.DataFrame]:
        folder, texts = new_folder(self._corpus.scratch, method), self._corpus.prepared()
        METHODS[method].write(self._corpus, folder)
        index = METHODS[method].open(folder)

        def one(query: int) -> pl.DataFrame:
            scores = index.scores(texts.slice(query, 1).collect().item(), views[query].visible, CANDIDATES)
            return ranking.best(scores[None], CANDIDATES, query)

        return in_parallel(one, list(views), method)


def measures(runs: Runs) -> pl.DataFrame:
    """A row for each method, with 95% intervals from resampling the queries."""
    relevant = runs.truth.group_by("source").len("relevant").sort("source")
    ideal = np.cumsum(1 / np.log2(np.arange(2, 12)))[np.minimum(relevant["relevant"].to_numpy(), 10) - 1]
    draws = np.random.default_rng(0).multinomial(
        relevant.height, np.full(relevant.height, 1 / relevant.height), _RESAMPLES
    )
    rank, totals, ones = pl.col("rank"), relevant["relevant"].to_numpy(), np.ones(relevant.height)
    rows = []
    for method, lists in runs.lists.items():
        found = (
            lists.join(runs.truth, on=["source", "target"])
            .group_by("source")
            .agg(
                hits=(rank <= ranking.TOP).sum(),
                gain=((rank <= 10) / (rank + 1).log(2)).sum(),
                precision=(rank.rank() / rank).sum(),
                listed=pl.len(),
            )
        )
        each = relevant.join(found, on="source", how="left", maintain_order="left").fill_null(0)
        row = {
            "method": method,
            "queries": relevant.height,
            "citations": int(totals.sum()),
            "hits": int(each["hits"].sum()),
        }
        for name, above, below in (
            ("recall_at_20", each["hits"].to_numpy(), totals),
            ("ndcg_at_10", each["gain"].to_numpy() / ideal, ones),
            ("map", each["precision"].to_numpy() / totals, ones),
            ("candidate_recall", each["listed"].to_numpy(), totals),
        ):
            low, high = np.quantile((draws @ above) / (draws @ below), [0.025, 0.975])
            row |= {name: above.sum() / below.sum(), f"{name}_low": low, f"{name}_high": high}
        rows.append(row)
    return pl.DataFrame(rows)


def write_trec(runs: Runs, folder: Path) -> None:
    """`qrels.txt`, and a run for each method. Scores fall with the rank, so that no tool reorders ties."""
    folder.mkdir(parents=True, exist_ok=True)
    source, target = (pl.col(end).str.replace_all(r"\s", "_") for end in ("source", "target"))
    files = {"qrels.txt": runs.truth.select(pl.format("{} 0 {} 1", source, target).sort())}
    for method, lists in runs.lists.items():
        line = pl.format("{} Q0 {} {} {} {}", source, target, "rank", CANDIDATES + 1 - pl.col("rank"), pl.lit(method))
        files[f"{method.replace(':', '-')}.run"] = lists.select(line)
    for name, lines in files.items():
        lines.write_csv(folder / name, include_header=False, quote_style="never")
