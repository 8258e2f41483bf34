"""`similar`: the decisions nearest to a stored one or to a new text, with the passages they share."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from jurigraph import tables
from jurigraph.embeddings import ranking
from jurigraph.embeddings.lexical import LEXICAL, LexicalIndex
from jurigraph.embeddings.methods import METHODS
from jurigraph.embeddings.passages import shared_passages
from jurigraph.embeddings.ranking import Floats
from jurigraph.embeddings.tokens import hashed_words
from jurigraph.errors import JurigraphError, suggestion
from jurigraph.lookup import QueryText
from jurigraph.options import TREATY_METHODS
from jurigraph.snapshot import TREATY_LISTS, VOCABULARY, Snapshot, read_frame, read_ids, read_list
from jurigraph.treaties.stored import stored_treaties


def similar_decisions(snapshot: Snapshot, query: QueryText, method: str, k: int) -> pl.DataFrame:
    snapshot.warn_if_stale(method)
    stored = read_list(snapshot.opened(method, Path), query.id or "")
    if stored.height and k <= ranking.TOP:
        found = stored.head(k)
    else:
        ids = snapshot.opened(method, read_ids)
        index, others = snapshot.opened(method, METHODS[method].open), (ids != (query.id or "")).to_numpy()
        found = _nearest(index.scores(query.text, others, k), ids, query, k)
    return described(snapshot, query.text, found.select("rank", id="target", score="score"))


def similar_treaties(snapshot: Snapshot, query: QueryText, method: str, k: int) -> pl.DataFrame:
    if method not in TREATY_METHODS:
        raise JurigraphError(f"Treaties have no method {method!r}. {suggestion(method, TREATY_METHODS)}")
    ids = snapshot.opened(TREATY_LISTS, read_ids)
    snapshot.warn_if_stale(TREATY_LISTS)
    scores = LexicalIndex.load(snapshot.store.folder(TREATY_LISTS), *LEXICAL[method]).scores(hashed_words(query.text))
    found = _nearest(scores, ids, query, k).select("rank", id="target", score="score")
    texts = {treaty.id: treaty.text for treaty in stored_treaties(snapshot.store, found["id"].to_list())}
    details = tables.read(snapshot.store, "treaties").select("id", "name", date="signed")
    return _with_passages(found, details, query.text, texts, snapshot.opened(TREATY_LISTS, _read_rarity))


def _nearest(scores: Floats, ids: pl.Series, query: QueryText, k: int) -> pl.DataFrame:
    return ranking.with_ids(ranking.best((scores * (ids != (query.id or "")).to_numpy())[None], k), ids)


def described(snapshot: Snapshot, text: str, found: pl.DataFrame) -> pl.DataFrame:
    """Add each decision's name and date, and the passages that it shares with `text`."""
    details = snapshot.law.cases.select("id", "name", "date")
    return _with_passages(found, details, text, snapshot.texts(found["id"]), snapshot.opened(VOCABULARY, _read_rarity))


def _with_passages(
    found: pl.DataFrame, details: pl.DataFrame, text: str, texts: Mapping[str, str], rarity: pl.DataFrame
) -> pl.DataFrame:
    passages = shared_passages(text, [texts.get(other, "") for other in found["id"]], rarity)
    return found.join(details, on="id", how="left", maintain_order="left").with_columns(
        passages=pl.Series(passages, dtype=pl.List(pl.String))
    )


def _read_rarity(folder: Path) -> pl.DataFrame:
    return read_frame(folder, "vocabulary").select("word", rarity=((pl.max("texts") + 1) / pl.col("texts")).log())
