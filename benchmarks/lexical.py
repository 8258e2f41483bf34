"""`build --no-load` beside scikit-learn with sparse_dot_topn: same texts, same formula, all cores, whole process.

Usage: python benchmarks/lexical.py [METHOD...]
"""

import os
import sys
import tempfile
from pathlib import Path

import polars as pl
from measure import JURIGRAPH, data_folder, measure

from jurigraph import tables
from jurigraph.embeddings.stop_words import STOP_WORDS
from jurigraph.snapshot import read_lists
from jurigraph.store import Store


def peer(workspace: Path, size: int) -> None:
    import numpy as np
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sparse_dot_topn import sp_matmul_topn

    texts = tables.read(Store.open(workspace), "decisions", "id", "text")
    vectors = TfidfVectorizer(
        token_pattern=r"[^\W_]{2,}",
        stop_words=STOP_WORDS,
        ngram_range=(size, size),
        sublinear_tf=True,
        dtype=np.float32,
    ).fit_transform(texts["text"])
    top = sp_matmul_topn(vectors, vectors.T.tocsr(), top_n=21, n_threads=os.cpu_count()).tocoo()
    lists = pl.DataFrame({"source": texts["id"][top.row], "target": texts["id"][top.col], "peer": top.data})
    lists.filter(pl.col("source") != pl.col("target")).write_parquet(workspace / "peer.parquet")


def main(methods: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        workspace = Path(folder)
        measure(*JURIGRAPH, "-w", workspace, "ingest", data_folder() / "cjeu/texts")
        for method in methods:
            ours = measure(*JURIGRAPH, "-w", workspace, "build", "--no-load", "--method", method)
            theirs = measure(sys.executable, __file__, "--peer", workspace, 5 if method == "ngram" else 1)
            lists = read_lists(Store.open(workspace).folder(method))
            both = lists.join(pl.read_parquet(workspace / "peer.parquet"), on=["source", "target"])
            print(
                f"{method}: {ours[0]:.1f} s and {ours[1]:.2f} GB against {theirs[0]:.1f} s and {theirs[1]:.2f} GB, "
                f"{theirs[0] / ours[0]:.1f}x as fast; {both.height / lists.height:.3%} of the edges are the same",
                flush=True,
            )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--peer"]:
        peer(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        main(sys.argv[1:] or ["tfidf", "ngram"])
