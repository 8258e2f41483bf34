"""The treaty part of the graph."""

import polars as pl

from jurigraph import tables
from jurigraph.errors import JurigraphError
from jurigraph.graph.schema import Edges, Graph, similarity_edges
from jurigraph.options import TREATY_METHODS
from jurigraph.snapshot import DIFFERENCES, STRUCTURE, TREATY_LISTS, Snapshot, read_frame


def add_treaties(graph: Graph, snapshot: Snapshot) -> None:
    store = snapshot.store
    treaties = tables.read(store, "treaties", "id", "name", "signed", "parties").sort("id")
    if treaties.is_empty():
        return
    if not snapshot.is_fresh(TREATY_LISTS) or DIFFERENCES not in store.artifacts:
        raise JurigraphError("The treaties have changed since the last build. Run `jurigraph build`.")
    articles, sentences, topics = (
        read_frame(store.folder(STRUCTURE), name) for name in ("articles", "sentences", "mentions")
    )
    parties = treaties.explode("parties").select(source="parties", target="id").drop_nulls()
    graph.nodes |= {
        "Treaty": treaties.select("id", "name", pl.col("signed").cast(pl.String), year=pl.col("signed").dt.year()),
        "Country": parties.select(code=pl.col("source").unique().sort()),
        "Article": articles.select("id", "number", "title", "position", "part", "chapter"),
        "Sentence": sentences.select("id", "text").unique("id").sort("id"),
        "Category": articles.select(name=pl.col("category").unique().sort()),
        "Topic": topics.select(name=pl.col("topic").unique().sort()),
    }

    def between(rows: pl.DataFrame, source: str, target: str, *properties: str) -> pl.DataFrame:
        return rows.select(pl.col(source).alias("source"), pl.col(target).alias("target"), *properties)

    lists = store.folder(TREATY_LISTS)
    graph.edges += [
        Edges("PARTY_TO", "Country", "Treaty", parties),
        Edges("HAS_ARTICLE", "Treaty", "Article", between(articles, "treaty", "id")),
        Edges("HAS_SENTENCE", "Article", "Sentence", between(sentences, "article", "id", "position", "reference")),
        Edges("IN_CATEGORY", "Article", "Category", between(articles, "id", "category", "predicted", "confidence")),
        Edges("MENTIONS", "Sentence", "Topic", between(topics, "id", "topic")),
        Edges("DIFFERS_FROM", "Sentence", "Sentence", read_frame(store.folder(DIFFERENCES), "edges")),
        *(similarity_edges("Treaty", method, read_frame(lists, f"treaties-{method}")) for method in TREATY_METHODS),
        similarity_edges("Article", "tfidf", read_frame(lists, "articles-tfidf")),
    ]
