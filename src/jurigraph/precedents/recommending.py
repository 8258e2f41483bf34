"""`recommend`: the earlier decisions that a text should cite, each with its reasons."""

import datetime
import re
from functools import cache, partial

import numpy as np
import polars as pl

from jurigraph.embeddings import ranking
from jurigraph.embeddings.tokens import tokenise
from jurigraph.errors import JurigraphError
from jurigraph.lookup import QueryText
from jurigraph.precedents.evidence import EvidenceIndex
from jurigraph.precedents.history import History, day_number
from jurigraph.precedents.ranker import FEWEST_CITATIONS, Ranker
from jurigraph.precedents.terms import Spelled
from jurigraph.precedents.training import ranker_path
from jurigraph.progress import log
from jurigraph.references import find_references, has_lost_numbers, masked
from jurigraph.similar import described
from jurigraph.snapshot import PRECEDENT, Snapshot, read_ids

_CITERS_SHOWN = 3
_SIMILAR = 50


class Recommender:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._ids = snapshot.opened(PRECEDENT, read_ids)
        folder = snapshot.store.folder(PRECEDENT)
        self._index = EvidenceIndex.load(folder)
        self._history = History.load(folder)
        self._ranker_path = partial(ranker_path, folder, snapshot.store.artifacts[PRECEDENT].info["eras"])
        self._ranker = cache(Ranker.load)

    def recommend(self, query: QueryText, before: datetime.date | None, k: int) -> pl.DataFrame:
        self._snapshot.warn_if_stale(PRECEDENT)
        history = self._history
        own = self._ids.index_of(query.id) if query.id else None
        is_dated = own is not None and not np.isnan(history.days[own])
        day = float(history.days[own or 0]) if is_dated and not before else day_number(before or query.date)
        if not before and np.isnan(history.days).all():
            day = np.nan
        if before and np.isnan(history.days).all():
            raise JurigraphError("No decision has a date, so --before cannot be met. Ingest a table with id and date.")
        tokens = tokenise([query.text], masked)
        if not len(tokens.ids):
            raise JurigraphError(f"{query.label} has no words to go by. Give at least a sentence of its reasoning.")
        view = history.before(day, own)
        evidence = self._index.evidence(Spelled.of(tokens).words(0), history, view)
        # A ranker that learned from later decisions would know this one's citations.
        learned_until = day if own is None else np.fmin(day, history.days[own])
        ranker = self._ranker(self._ranker_path(learned_until))
        if ranker.booster is None:
            log.warning(
                "Ranked by text alone: there are fewer than %d earlier citations to learn from.", FEWEST_CITATIONS
            )
        best = ranking.best(ranker.scores(evidence)[None], k)

        similar = np.argsort(-evidence.similarity, kind="stable")[:_SIMILAR]
        similar = similar[evidence.similarity[similar] > 0]
        citers = history.cites[similar][:, best["target"].to_numpy()].toarray().T
        found = best.select("rank", id=self._ids.gather(best["target"]), score="score").with_columns(
            already_cited=pl.col("id").is_in(self._cited(query)),
            cited_by_similar=pl.Series(
                [self._ids.gather(similar[row > 0][:_CITERS_SHOWN]).to_list() for row in citers],
                dtype=pl.List(pl.String),
            ),
        )
        basis = "text alone" if ranker.booster is None else "text and citations"
        found = described(self._snapshot, query.text, found)
        named = [bool(_names(query.text, case_id, name)) for case_id, name in found.select("id", "name").rows()]
        return found.select(
            pl.lit(query.label).alias("query"),
            "rank",
            "id",
            "score",
            "name",
            "date",
            pl.col("already_cited") | pl.Series(named, dtype=pl.Boolean),
            "cited_by_similar",
            "passages",
            basis=pl.lit(basis),
        )

    def _cited(self, query: QueryText) -> list[str]:
        law = self._snapshot.law
        references = (
            [] if has_lost_numbers(query.text) else [each for each in find_references(query.text) if each.target]
        )
        cited = [law.known_as(each.ecli) or law.known_as(each.target) or "" for each in references]
        return cited + (law.citations.filter(source=query.id)["target"].to_list() if query.is_stored else [])


def _names(text: str, case_id: str, name: str | None) -> bool:
    """Other courts are cited by id or by name. "Commission v Italy" is the name of hundreds."""
    is_distinct = bool(name and " v " in name and not re.match(r"(?:European )?Commission", name))
    marks = [case_id] * (len(case_id) > 5 and not case_id.isalpha()) + [name or ""] * is_distinct
    return any(mark in text and re.search(rf"(?<!\w){re.escape(mark)}(?![\w-])", text) for mark in marks)
