"""Content categories: the topics whose keywords a sentence holds."""

import polars as pl

from jurigraph.treaties.network import MODELS


def default_taxonomy() -> pl.DataFrame:
    return pl.read_csv(MODELS / "topics.csv", glob=False).with_columns(category=pl.lit(None, pl.String))


def mentions(sentences: pl.DataFrame, taxonomy: pl.DataFrame) -> pl.DataFrame:
    """`id, topic` for sentences with `id, text, category`. A keyword with a category counts only within it."""
    keywords = taxonomy.select("topic", within="category", keyword=_spaced("keyword")).filter(pl.col("keyword") != "  ")
    found = _spaced("text").str.extract_many(keywords["keyword"].unique().to_list(), overlapping=True)
    return (
        sentences.select("id", "category", keyword=found)
        .explode("keyword")
        .join(keywords, on="keyword")
        .filter(pl.col("within").is_null() | (pl.col("within") == pl.col("category")))
        .select("id", "topic")
        .unique()
        .sort("id", "topic")
    )


def _spaced(column: str) -> pl.Expr:
    """Words between single spaces, so that only whole words match."""
    return " " + pl.col(column).str.to_lowercase().str.replace_all(r"\W+", " ").str.strip_chars() + " "
