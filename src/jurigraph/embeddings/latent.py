"""Sentence vectors that need no download: latent semantic analysis (Deerwester et al., 1990) of the texts."""

from collections.abc import Sequence

import numpy as np

from jurigraph.embeddings.corpus import word_counts
from jurigraph.embeddings.dense import unit
from jurigraph.embeddings.ranking import Floats
from jurigraph.embeddings.tokens import tokenise

_DIMENSIONS = 384  # as many as the default encoder has; with fewer, a sentence finds its counterparts less often


def latent_vectors(texts: Sequence[str]) -> Floats:
    """A unit vector for each text, or zeros where it has no words."""
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.utils.extmath import randomized_svd

    counts = word_counts(tokenise(texts))
    if not counts.nnz:
        return np.zeros((len(texts), _DIMENSIONS), np.float32)
    weights = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    _, _, directions = randomized_svd(weights, _DIMENSIONS, random_state=0)
    return unit(weights @ directions.T)
