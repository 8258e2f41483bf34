"""Looking things up without the graph: what a workspace holds, search, and one case or treaty."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from jurigraph import tables
from jurigraph.embeddings import ranking
from jurigraph.embeddings.lexical import LEXICAL, LexicalIndex
from jurigraph.embeddings.methods import METHODS
from jurigraph.embeddings.tokens import hashed_words
from jurigraph.errors import find_name
from jurigraph.ids import comparable, normal_id
from jurigraph.snapshot import STRUCTURE, TREATY_LISTS, Snapshot, read_frame, read_ids


@dataclass(frozen=True)
class Contents:
    counts: dict[str, int]
    methods: list[str]
    imported_methods: list[str]
    subjects: list[str]
    categories: list[str]
    countries: list[str]
    treaties: dict[str, str]
    """Names by id."""
    version: str
    """Changes whenever the workspace does."""


@dataclass(frozen=True)
class Case:
    id: str
    details: dict[str, Any]
    subjects: list[str]
    text: str | None
    cites: pl.DataFrame
    cited_by: pl.DataFrame

    @property
    def links(self) -> pl.DataFrame:
        """`cites` and `cited_by` in one table."""
        both = {"cites": self.cites, "cited by": self.cited_by}
        return pl.concat(rows.select(pl.lit(link).alias("link"), pl.all()) for link, rows in both.items())

    def __repr__(self) -> str:
        return (
            f"Case({self.id!r}, {self.details['name']!r}: cites {self.cites.height}, cited by {self.cited_by.height})"
        )


def contents(snapshot: Snapshot) -> Contents:
    law, store = snapshot.law, snapshot.store
    treaties = tables.read(store, "treaties", "id", "name", "parties").sort("name", "id")
    articles = (
        read_frame(store.folder(STRUCTURE), "articles").filter("is_article") if STRUCTURE in store.artifacts else None
    )
    return Contents(
        {"decisions": int(law.cases["has_text"].sum()), "citations": law.citations.height, "treaties": treaties.height},
        snapshot.built_methods,
        list(snapshot.imported_names().values()),
        sorted(law.subjects["subject"].unique(), key=str.lower),
        []
        if articles is None
        else articles.group_by("category")
        .len()
        .sort("len", "category", descending=[True, False])["category"]
        .to_list(),
        treaties["parties"].explode().drop_nulls().unique().sort().to_list(),
        dict(treaties.select("id", "name").rows()),
        repr((store.tables, {name: artifact.folder for name, artifact in store.artifacts.items()})),
    )


def case(snapshot: Snapshot, reference: str) -> Case:
    law = snapshot.law
    case_id = law.find(reference)

    def linked(own: str, other: str) -> pl.DataFrame:
        links = law.citations.filter(pl.col(own) == case_id).select("paragraphs", id=other)
        return (
            links.join(law.cases, on="id")
            .select("id", "name", "date", "paragraphs")
            .sort("date", "id", nulls_last=True)
        )

    details, subjects = law.cases.filter(id=case_id).row(0, named=True), law.subjects.filter(id=case_id)["subject"]
    text = snapshot.texts([case_id]).get(case_id)
    return Case(case_id, details, subjects.to_list(), text, linked("source", "target"), linked("target", "source"))


def search(snapshot: Snapshot, text: str, limit: int) -> pl.DataFrame:
    """By number or ECLI, then by the words of the name, the most cited first, then by the words of the text."""
    documents = snapshot.once(_documents)
    wanted, words = comparable(pl.lit(normal_id(text))), pl.select(_folded(pl.lit(text)).str.extract_all(r"\w+")).item()
    by_number = documents.filter(
        pl.any_horizontal(comparable(pl.col(name)) == wanted for name in ("id", "ecli", "case_number"))
    )
    by_name = documents.filter(len(words) > 0, *(pl.col("folded").str.contains(rf"\b{word}") for word in words))
    parts = [by_number.with_columns(match=pl.lit("number")), by_name.head(limit).with_columns(match=pl.lit("name"))]
    method = next((name for name in ("bm25", "tfidf", "jaccard") if name in snapshot.built_methods), None)
    scored = []
    if method and not by_number.height:
        ids = snapshot.opened(method, read_ids)
        scored.append((ids, snapshot.opened(method, METHODS[method].open).scores(text, np.ones(len(ids), bool), limit)))
    if TREATY_LISTS in snapshot.store.artifacts and not by_number.height:
        scored.append(
            (
                snapshot.opened(TREATY_LISTS, read_ids),
                snapshot.opened(TREATY_LISTS, _treaty_index).scores(hashed_words(text)),
            )
        )
    for ids, scores in scored:
        best = pl.DataFrame({"id": ids.gather(ranking.best(scores[None], limit)["target"])})
        parts.append(best.join(documents, on="id", maintain_order="left").with_columns(match=pl.lit("text")))
    found = pl.concat(part.select("kind", "id", "name", "date", "match") for part in parts)
    return found.unique(["kind", "id"], keep="first", maintain_order=True).filter(
        pl.int_range(pl.len()).over("kind") < limit
    )


def treaty_similarity(snapshot: Snapshot, country: str) -> pl.DataFrame:
    """`treaty, name`, and a column of TF-IDF cosines for each of the country's treaties, in order of signature."""
    ids = snapshot.opened(TREATY_LISTS, read_ids)
    treaties = tables.read(snapshot.store, "treaties").filter(pl.col("id").is_in(ids.implode()))
    code = find_name("country", country, treaties["parties"].explode())
    own = treaties.filter(pl.col("parties").list.contains(code)).sort("signed", "id")
    scores = snapshot.opened(TREATY_LISTS, _treaty_index).between(ids.search_sorted(own["id"]).to_numpy())
    return own.select("name", treaty="id").hstack(pl.DataFrame(scores.astype(float).round(4), own["id"].to_list()))


def _treaty_index(folder: Path) -> LexicalIndex:
    return LexicalIndex.load(folder, *LEXICAL["tfidf"])


def _documents(snapshot: Snapshot) -> pl.DataFrame:
    law = snapshot.law
    cases = law.cases.join(law.citations.group_by(id="target").len(), on="id", how="left")
    cases = cases.sort("len", "id", descending=[True, False], nulls_last=True).with_columns(kind=pl.lit("case"))
    treaties = (
        tables.read(snapshot.store, "treaties")
        .select("id", "name", date="signed", kind=pl.lit("treaty"))
        .sort("date", "id")
    )
    return pl.concat([cases, treaties], how="diagonal").with_columns(folded=_folded(pl.coalesce("name", "id")))


def _folded(text: pl.Expr) -> pl.Expr:
    return text.str.normalize("NFKD").str.replace_all(r"\p{M}", "").str.to_lowercase()
