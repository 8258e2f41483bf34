"""The names and defaults that the command line and the Python API share. Quick to import."""

DEFAULT_METHODS = ("tfidf", "ngram", "jaccard", "bm25", "word2vec")
ALL_METHODS = DEFAULT_METHODS
DEFAULT_WORKSPACE = "jurigraph-workspace"
DEMO_WORKSPACE = "jurigraph-demo"
QUERY_TIMEOUT = 120.0
TRAINED = "trained"
"""In place of a file or a model: word vectors trained on the corpus."""
