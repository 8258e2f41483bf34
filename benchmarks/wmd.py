"""Word Mover's Distance beside gensim, and what the shortlist misses.

Usage: python benchmarks/wmd.py WORKSPACE QUERIES (with the CJEU texts, and word2vec built)
"""

import sys
import time
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from jurigraph import tables
from jurigraph.embeddings.dense import unit
from jurigraph.embeddings.tokens import tokenise
from jurigraph.embeddings.wmd import SHORTLIST, Mover, as_shares
from jurigraph.embeddings.word_vectors import WordVectors
from jurigraph.snapshot import WORD_VECTORS
from jurigraph.store import Store

CHECKED, QUERIES, PAIRS = 1500, int(sys.argv[2]), 10

store = Store.open(Path(sys.argv[1]))
tokens, words = tokenise(tables.scan(store, "decisions")), WordVectors.load(store.folder(WORD_VECTORS))
mover = Mover(unit(words.vectors), as_shares(words.counts(tokens)))
reference = KeyedVectors(words.vectors.shape[1])
reference.add_vectors(words.words.to_list(), words.vectors)
random, numbers = np.random.default_rng(1), np.arange(len(tokens))
ours, theirs, error, recall = [], [], 0, []
for query in random.choice(numbers, QUERIES):
    bag = mover.bags[[query]]
    started = time.perf_counter()
    mover.distances(bag, numbers != query)
    ours.append(time.perf_counter() - started)
    small = np.isin(numbers, random.choice(numbers, CHECKED, replace=False)) & (numbers != query)
    # The tight bound never drops a true neighbour, so with everyone on the shortlist the top 20 are exhaustive.
    exact = mover.distances(bag, small, shortlist=CHECKED)
    recall.append(np.isfinite(mover.distances(bag, small)[np.argsort(exact)[:20]]).mean())
    for other in random.choice(numbers, PAIRS):
        texts = [tokens.words.gather(tokens.of(text)).to_list() for text in (query, other)]
        distance = mover.distances(bag, numbers == other)[other]
        started = time.perf_counter()
        error = max(error, abs(reference.wmdistance(*texts) - distance))
        theirs.append((time.perf_counter() - started) * len(tokens))
    print(
        f"after {len(ours)}: a query takes {np.mean(ours):.1f} s against {np.mean(theirs):.0f} s, "
        f"{np.mean(theirs) / np.mean(ours):.0f}x as fast; distances differ by {error:.1e}; "
        f"a shortlist of {SHORTLIST} holds {np.mean(recall):.3f} of the top 20 of {CHECKED}",
        flush=True,
    )
