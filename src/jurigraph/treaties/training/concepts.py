"""Learning the spelling, rarity and vectors of concepts from treaties, without labels."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from jurigraph.embeddings.dense import unit
from jurigraph.embeddings.optional_gensim import gensim_models
from jurigraph.ingest.treaties.records import Treaty
from jurigraph.treaties.network import Array, pack
from jurigraph.treaties.wording import Reader

_DIMENSIONS = 48
_WELL_SPELT_IN = 10  # treaties


def learn_concepts(treaties: Sequence[Treaty], most: int | None = None) -> dict[str, Array]:
    """`most` caps the number of sentences."""
    word2vec = gensim_models().Word2Vec
    spread = Counter(word for treaty in treaties for word in sorted(set(re.findall(r"[a-z]{2,}", treaty.text.lower()))))
    words = [word for word, count in spread.most_common() if count >= _WELL_SPELT_IN]
    reader = Reader(words)
    texts = dict.fromkeys(s.text for t in treaties for a in t.articles if a.part != "closing" for s in a.sentences)
    sentences = [reader.read(text).concepts for text in list(texts)[:most]]
    # A narrow window makes neighbours of words that can replace each other, not of those that occur together.
    model = word2vec(sentences, vector_size=_DIMENSIONS, window=2, min_count=4, epochs=8, sample=3e-4, workers=1)
    concepts = model.wv.index_to_key
    frequency = Counter(concept for sentence in sentences for concept in set(sentence))
    rarity = np.log(len(sentences) / np.array([frequency[concept] for concept in concepts])).clip(0.3, 7)
    vectors = unit(model.wv.vectors)
    return {
        "words": pack(words),
        "concepts": pack(["", "?", *concepts]),
        "rarity": np.concatenate([[0, 5], rarity]).astype(np.float16) / 4,
        "vectors": np.vstack([np.zeros((2, _DIMENSIONS)), unit(vectors - vectors.mean(axis=0))]).astype(np.float16),
    }
