"""What a corpus of treaties taught about each concept: how rare it is, and which others it resembles."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from jurigraph.treaties.network import Array, unpack
from jurigraph.treaties.wording import Reader, Wording

PADDING, UNKNOWN = 0, 1


class Encoded(NamedTuple):
    text: str
    wording: Wording
    ids: list[int]
    """A concept that the corpus lacks gets a number past the known ones, from its hash."""


class Concepts:
    ARRAYS = ("words", "concepts", "rarity", "vectors")

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.reader = Reader(unpack(arrays["words"]))
        self.rarity = arrays["rarity"].astype(np.float32)
        self.vectors = arrays["vectors"].astype(np.float32)
        self._ids = {concept: number for number, concept in enumerate(unpack(arrays["concepts"]))}

    def __len__(self) -> int:
        return len(self.rarity)

    def encode(self, text: str) -> Encoded:
        wording = self.reader.read(text)
        known = self._ids
        ids = [known.get(concept) or len(known) + (crc32(concept.encode()) >> 2) for concept in wording.concepts]
        return Encoded(text, wording, ids)

    def rows(self, ids: Array) -> Array:
        """Where `rarity` and `vectors` describe these concepts."""
        return np.where(ids < len(self), ids, UNKNOWN)


def padded(sentences: Sequence[Encoded]) -> Array:
    ids = np.zeros((len(sentences), max(2, *(len(sentence.ids) for sentence in sentences))), np.int32)
    for row, sentence in zip(ids, sentences, strict=True):
        row[: len(sentence.ids)] = sentence.ids
    return ids
