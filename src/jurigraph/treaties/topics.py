"""Content categories: the topics whose keywords a sentence holds."""

from pathlib import Path

import polars as pl

from jurigraph.errors import InputError
from jurigraph.ingest.files import reading
from jurigraph.ingest.known_tables import read_known_tables
from jurigraph.ingest.report import IngestReport
from jurigraph.treaties.network import MODELS


def default_taxonomy() -> pl.DataFrame:
    return pl.read_csv(MODELS / "topics.csv", glob=False).with_columns(category=pl.lit(None, pl.String))


def read_keywords(path: Path | None) -> list[str]:
    """Those of a taxonomy file, or else the built-in ones."""
    if path is None:
        return default_taxonomy()["keyword"].to_list()
    with reading(path):
        found = read_known_tables(path, IngestReport())
        if "keywords" not in found:
            raise InputError("it has no columns named keyword and topic. Give a taxonomy, or EDIT's workbook.")
    return found["keywords"]["keyword"].to_list()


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
