"""The edit model: a small transformer that reads each change in its context. It runs through ONNX Runtime."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from jurigraph.options import KINDS
from jurigraph.treaties.judge.excerpts import Excerpt, excerpts_of
from jurigraph.treaties.judge.rules import Pair
from jurigraph.treaties.network import Array
from jurigraph.workers import in_parallel

WEIGHTS, TOKENIZER, DICTIONARY = "edit-model.onnx", "edit-tokenizer.json", "dictionary.txt"
LONGEST_INPUT = 512  # tokens


class Tokenised(NamedTuple):
    ids: list[int]
    changes: Array
    """Changes by the two sides by tokens: whether the token is part of that change."""


def tokenised(tokenizer: Any, excerpts: Sequence[Excerpt]) -> list[Tokenised]:
    found = []
    for excerpt, encoding in zip(excerpts, tokenizer.encode_batch([each.texts for each in excerpts]), strict=True):
        places, spans = np.array(encoding.offsets), np.array(excerpt.spans)[:, :, None, :]
        is_on_side = np.array([[each == side for each in encoding.sequence_ids] for side in range(2)])
        # A token's place takes in the space before it, so its end decides.
        is_inside = (places[:, 1] > spans[..., 0]) & (places[:, 1] <= spans[..., 1])
        found.append(Tokenised(encoding.ids, is_inside & is_on_side))
    return found


class EditModel:
    """It is loaded when first needed: sentences whose changes the rules settle do without it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def dictionary(self) -> set[str]:
        """The whole words of the base model. They tell a misprint from another word."""
        return set((self._folder / DICTIONARY).read_text(encoding="utf-8").split())

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # an excerpt on each core beats all cores on one
        return onnxruntime.InferenceSession(self._folder / WEIGHTS, options, ["CPUExecutionProvider"])

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(self._folder / TOKENIZER))

    def scores(self, pairs: Sequence[Pair]) -> list[Array]:
        """For each pair, a row for each change: the log-odds that it changes the law, and a score for each kind.

        A change that the model did not read has NaN.
        """
        scores = [np.full((len(pair.changes), 1 + len(KINDS)), np.nan, np.float32) for pair in pairs]
        excerpts = [(owner, each) for pair, owner in zip(pairs, scores, strict=True) for each in excerpts_of(pair)]
        distinct = {each.key: each for _, each in excerpts}
        if distinct:
            outputs = dict(zip(distinct, self._run(tokenised(self._tokenizer, list(distinct.values()))), strict=True))
            for owner, excerpt in excerpts:
                owner[excerpt.changes] = outputs[excerpt.key]
        return scores

    def _run(self, inputs: Sequence[Tokenised]) -> list[Array]:
        session = self._session

        # One at a time: 8-bit arithmetic scales a batch as a whole, so its other texts would sway a verdict.
        def read(each: Tokenised) -> Array:
            if len(each.ids) > LONGEST_INPUT:
                return np.full((len(each.changes), 1 + len(KINDS)), np.nan)
            arrays = {"ids": np.array([each.ids], np.int64), "changes": each.changes[None].astype(np.float32)}
            return np.asarray(session.run(None, arrays)[0][0])

        return in_parallel(read, inputs, "Reading edits")
