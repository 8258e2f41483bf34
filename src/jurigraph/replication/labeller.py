"""The paper's automatic labels: similarity says whether sentences are counterparts, and topics whether they differ."""

import numpy as np
import polars as pl

from jurigraph.snapshot import SENTENCE_VECTORS, STRUCTURE, Snapshot, read_frame
from jurigraph.treaties.judge import IRRELEVANT, RELEVANT, STYLISTIC


def automatic_labels(
    snapshot: Snapshot, similar: float, far: float, overlap: float, count: int, seed: int
) -> pl.DataFrame:
    """Draws `count` pairs of articles of one category, and pairs each sentence with its nearest in the other."""
    uses = snapshot.opened(STRUCTURE, lambda folder: read_frame(folder, "sentences")).filter("is_rule")
    known = snapshot.opened(SENTENCE_VECTORS, lambda folder: read_frame(folder, "vectors"))
    topics = read_frame(snapshot.store.folder(STRUCTURE), "mentions").group_by("id").agg("topic")
    articles = uses.select("article", "category", treaty=pl.col("article").str.replace(r"/\d+$", "")).unique(
        maintain_order=True
    )
    drawn = articles.with_columns(pl.col("article", "treaty").shuffle(seed).over("category").name.suffix("_b"))
    drawn = drawn.filter(pl.col("treaty") != pl.col("treaty_b")).sample(fraction=1, shuffle=True, seed=seed).head(count)
    sentences = (
        uses.select("article", "id", "text")
        .join(topics, on="id", how="left")
        .with_columns(pl.col("topic").fill_null([]))
    )
    pairs = drawn.join(sentences, on="article").join(sentences.rename(lambda name: f"{name}_b"), on="article_b")
    vectors = np.asarray(known["vector"].to_numpy())
    a, b = (known["id"].search_sorted(pairs[side]).to_numpy() for side in ("id", "id_b"))
    cosines = [
        np.einsum("ij,ij->i", vectors[a[at : at + 10_000]], vectors[b[at : at + 10_000]])
        for at in range(0, len(a), 10_000)
    ]
    score, own, other = pl.col("similarity"), pl.col("topic").list, pl.col("topic_b")
    shared = own.set_intersection(other).list.len() / own.set_union(other).list.len()
    label = (
        pl.when(score < far)
        .then(pl.lit(IRRELEVANT))
        .when((score >= similar) & (shared == 1))
        .then(pl.lit(STYLISTIC))
        .when((score >= similar) & (shared < overlap))
        .then(pl.lit(RELEVANT))
    )
    return (
        pairs.with_columns(similarity=np.concatenate([np.zeros(0), *cosines]))
        .filter(score == score.max().over("article", "id"))
        .filter(pl.col("id") != pl.col("id_b"))
        .select(
            label.alias("label"), "similarity", "category", a="text", b="text_b", treaty_a="treaty", treaty_b="treaty_b"
        )
        .drop_nulls("label")
        .sort("treaty_a", "treaty_b", "a", "b")
        .unique(["a", "b"], keep="first", maintain_order=True)
    )
