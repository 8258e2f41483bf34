"""The passages that two texts share, the most telling first."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from jurigraph.embeddings.postings import ngram_hashes
from jurigraph.embeddings.stop_words import STOP_WORDS

_SHORTEST = 4  # words, not counting stop words
_LONGEST_SHOWN = 400
_WORDS_SCORED = 30
_MOST = 3


def shared_passages(text: str, others: Sequence[str], rarity: pl.DataFrame) -> list[list[str]]:
    """For each other text, what it shares with `text`, as it reads there. `rarity` has `word, rarity`."""
    texts = pl.DataFrame({"piece": [text, *others]}).with_row_index("text")
    pieces = texts.with_columns(pl.col("piece").str.extract_all(r"[^\W_]+[\W_]*")).explode("piece").drop_nulls()
    spellings = pieces.select(pl.col("piece").unique()).with_columns(written=pl.col("piece").str.extract(r"[^\W_]+", 0))
    spellings = (
        spellings.with_columns(word=pl.col("written").str.to_lowercase())
        .filter(pl.col("word").str.len_chars() > 1, ~pl.col("word").is_in(STOP_WORDS))
        .join(rarity, on="word", how="left")
        # Rare words tell. Names do not: they are mostly those of judges and agents.
        .select(
            "piece",
            pl.col("word").hash(),
            pl.col("rarity").fill_null(0) * ~pl.col("written").str.contains(r"^\p{Lu}\p{Ll}|\d"),
        )
    )
    words = pieces.with_row_index("place").join(spellings, on="piece", maintain_order="left")
    phrases, owners = ngram_hashes(words["word"].to_numpy(), _SHORTEST), words["text"].to_numpy()
    is_whole = owners[: len(phrases)] == owners[_SHORTEST - 1 :]
    own = pl.Series(phrases[is_whole & (owners[: len(phrases)] == 0)]).implode()
    starts = np.flatnonzero(pl.Series(phrases).is_in(own).to_numpy() & is_whole & (owners[: len(phrases)] > 0))
    runs = np.cumsum(np.diff(starts, prepend=-2) > 1)
    covered = words[(starts[:, None] + np.arange(_SHORTEST)).ravel()].with_columns(run=np.repeat(runs, _SHORTEST))
    best = (
        covered.unique(["run", "place"])
        .group_by("text", "run")
        .agg(first=pl.min("place"), last=pl.max("place"), worth=pl.col("rarity").top_k(_WORDS_SCORED).sum().round(3))
        .sort("worth", "first", descending=[True, False])
        .group_by("text", maintain_order=True)
        .head(2 * _MOST)
    )
    found: list[dict[str, None]] = [{} for _ in others]
    for owner, first, last in best.select("text", "first", "last").rows():
        found[owner - 1][_shortened("".join(pieces["piece"][first : last + 1].to_list()))] = None
    return [list(passages)[:_MOST] for passages in found]


def _shortened(passage: str) -> str:
    passage = " ".join(passage.split()).rstrip(" .,;:(‘“–—-")
    return passage if len(passage) <= _LONGEST_SHOWN else passage[:_LONGEST_SHOWN].rpartition(" ")[0] + " …"
