"""Word vectors, trained on a corpus or read from a word2vec file, and texts as their weighted mean."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from jurigraph.embeddings.corpus import word_counts
from jurigraph.embeddings.dense import unit
from jurigraph.embeddings.lexical import Cosine
from jurigraph.embeddings.optional_gensim import gensim_models
from jurigraph.embeddings.ranking import Floats
from jurigraph.embeddings.tokens import Tokens
from jurigraph.errors import InputError
from jurigraph.progress import blocks, track

DIMENSIONS = 128
_WORDS_SEEN = 60_000_000  # sets the number of epochs: a small corpus needs more of them
_LARGEST_CORPUS = 30_000_000  # words; of a larger one, every nth text is learned from
_LONGEST_SENTENCE = 10_000  # gensim ignores what lies beyond


@dataclass(frozen=True)
class WordVectors:
    """The corpus's words that have a vector, in order, with each one's inverse document frequency."""

    words: pl.Series
    vectors: Floats
    rarity: Floats

    @classmethod
    def train(cls, tokens: Tokens) -> WordVectors:
        step = len(tokens.ids) // _LARGEST_CORPUS + 1
        sample = tokens.take(range(0, len(tokens), step)) if step > 1 else tokens
        # One worker, because several would make the result differ from run to run.
        model = gensim_models().Word2Vec(
            vector_size=DIMENSIONS, window=10, min_count=5 if len(sample.ids) > 1e6 else 1, workers=1
        )
        counts = np.bincount(sample.ids, minlength=len(sample.words)).tolist()
        model.build_vocab_from_freq({word: count for word, count in zip(sample.words, counts, strict=True) if count})
        if len(model.wv) > 1:
            epochs = int(np.clip(_WORDS_SEEN // len(sample.ids) + 1, 3, 30))
            model.train(_Sentences(sample), total_words=len(sample.ids), epochs=epochs)
        return cls._for_corpus(model.wv, tokens)

    @classmethod
    def read(cls, path: Path, tokens: Tokens) -> WordVectors:
        read_file = gensim_models().KeyedVectors.load_word2vec_format
        try:
            loaded = read_file(path, binary=".bin" in path.suffixes, unicode_errors="replace")
        except (ValueError, EOFError, OSError) as error:
            raise InputError(
                f"{path}: it is not a word2vec file ({error}). Give the text format, or the binary one named *.bin."
            ) from error
        found = cls._for_corpus(loaded, tokens)
        if found.words.is_empty():
            raise InputError(f"{path}: it has none of the corpus's words. Give vectors for the corpus's language.")
        return found

    @classmethod
    def _for_corpus(cls, loaded: Any, tokens: Tokens) -> WordVectors:
        # Where a file has several spellings, the lower-case one wins, and then the commonest.
        rows = {word.lower(): row for row, word in reversed(list(enumerate(loaded.index_to_key))) if word}
        known = [number for number, word in enumerate(tokens.words) if word in rows]
        words = tokens.words.gather(known).to_list()
        vectors = loaded.vectors[[loaded.key_to_index.get(word, rows[word]) for word in words]]
        texts_by_part = (np.bincount(word_counts(part).indices, minlength=len(tokens.words)) for part in tokens.parts())
        frequencies = np.asarray(sum(texts_by_part))[known]
        return cls(pl.Series("word", words, pl.String), vectors, Cosine().rarity(frequencies, len(tokens)))

    @classmethod
    def load(cls, folder: Path) -> WordVectors:
        words = pl.read_parquet(folder / "words.parquet", glob=False)
        return cls(words["word"], np.load(folder / "word-vectors.npy"), words["rarity"].to_numpy())

    def save(self, folder: Path) -> None:
        pl.DataFrame({"word": self.words, "rarity": self.rarity}).write_parquet(folder / "words.parquet")
        np.save(folder / "word-vectors.npy", self.vectors)

    def counts(self, tokens: Tokens) -> csr_array:
        """Texts by the words that have a vector."""
        known = np.flatnonzero(tokens.words.is_in(self.words.implode()).to_numpy())
        counts = word_counts(tokens)[:, known]
        columns = self.words.search_sorted(tokens.words.gather(known)).to_numpy().astype(np.int32)[counts.indices]
        return csr_array((counts.data, columns, counts.indptr), shape=(len(tokens), len(self.words)))

    def means(self, tokens: Tokens) -> Floats:
        """Each text's words, weighted as for `tfidf`, as one unit vector."""
        directions, means = unit(self.vectors), []
        for weights in map(self.counts, tokens.parts()):
            weights.data = Cosine().query_weights(weights.data, self.rarity[weights.indices])
            means.append(unit(weights @ directions))
        return np.vstack(means)


def centre_of(vectors: Floats) -> Floats:
    """What all texts share. Taking it away leaves what tells them apart."""
    usable = vectors.any(axis=1).sum()
    # Shrunk a little, or two texts alone would always be opposites.
    return (vectors.sum(axis=0) / (usable + 10)).astype(np.float32)  # type: ignore[no-any-return]


def centred(vectors: Floats, centre: Floats) -> Floats:
    return unit((vectors - centre) * vectors.any(axis=1, keepdims=True))


class _Sentences:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens

    def __iter__(self) -> Any:
        for words in track(self._tokens, "Training word vectors", len(self._tokens)):
            yield from (words[part] for part in blocks(len(words), _LONGEST_SENTENCE))
