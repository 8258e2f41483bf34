"""The names and defaults that the command line and the Python API share. Quick to import."""

import os
from pathlib import Path

PathLike = str | os.PathLike[str]

DEFAULT_METHODS = ("tfidf", "ngram", "jaccard", "bm25", "word2vec")
ALL_METHODS = DEFAULT_METHODS
TREATY_METHODS = ("tfidf", "ngram")
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
DEFAULT_MODEL = "default"
DEFAULT_WORKSPACE = "jurigraph-workspace"
DEMO_WORKSPACE = "jurigraph-demo"
QUERY_TIMEOUT = 120.0
TRAINED = "trained"
"""In place of a file or a model: word vectors trained on the corpus."""


def model_folder(model: PathLike | None) -> Path | None:
    """None stands for the models that come with the package."""
    return Path(model).resolve() if model and model != DEFAULT_MODEL else None
