"""The names and defaults that the command line and the Python API share. Quick to import."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

type PathLike = str | os.PathLike[str]

DEFAULT_METHODS = ("tfidf", "ngram", "jaccard", "bm25", "word2vec", "precedent")
ALL_METHODS = (*DEFAULT_METHODS, "transformer", "wmd")
TREATY_METHODS = ("tfidf", "ngram")
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
KINDS = {
    "modality": "how binding the rule is",
    "negation": "the opposite rule",
    "quantity": "a period, date or amount",
    "scope": "who or what is covered",
    "condition": "a condition or exception",
    "standard": "the legal test",
    "procedure": "the forum or a formal step",
    "duty": "a further right or duty",
    "subject": "another subject",
}
"""The kinds of relevant difference, in the order of the judge's outputs."""
CELLAR_URL, GITHUB_URL = "https://publications.europa.eu", "https://codeload.github.com"
PREPROCESSING = ("lower", "enumerators", "stop-words", "numbers", "spelling")
EXPORT_FORMATS = ("graphml", "gexf", "parquet", "csv", "neo4j")
DEFAULT_MEMORY = 8  # GB
DEFAULT_MODEL = "default"
DEFAULT_WORKSPACE = "jurigraph-workspace"
DEMO_WORKSPACE = "jurigraph-demo"
QUERY_TIMEOUT = 120.0
TRAINED = "trained"
"""In place of a file or a model: vectors learned from the corpus itself."""


class Training(TypedDict, total=False):
    """How the paper's models are trained. `limit` caps the rows of training and of each test."""

    models: Sequence[str]
    preprocess: Sequence[str]
    epochs: int | None
    rate: float | None
    max_tokens: int | None
    limit: int | None
    seed: int


class Slice(TypedDict, total=False):
    """A part of the graph. `ids` and `subject` choose cases and treaties, with what hangs on those."""

    labels: Sequence[str]
    relationships: Sequence[str]
    methods: Sequence[str]
    ids: Sequence[str]
    subject: str | None


def model_folder(model: PathLike | None) -> Path | None:
    """None stands for the models that come with the package."""
    return Path(model).resolve() if model and model != DEFAULT_MODEL else None
