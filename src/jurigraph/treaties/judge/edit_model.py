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
_TOKENS_PER_BATCH = 400  # small batches stay in the processor's cache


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


def padded_inputs(batch: Sequence[Tokenised]) -> dict[str, Array]:
    length, most_changes = max(len(each.ids) for each in batch), max(len(each.changes) for each in batch)
    ids, mask = np.zeros((len(batch), length), np.int64), np.zeros((len(batch), length), np.float32)
    changes = np.zeros((len(batch), most_changes, 2, length), np.float32)
    for row, each in enumerate(batch):
        ids[row, : len(each.ids)], mask[row, : len(each.ids)] = each.ids, 1
        changes[row, : len(each.changes), :, : len(each.ids)] = each.changes
    return {"ids": ids, "mask": mask, "changes": changes}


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
        options.intra_op_num_threads = 1  # a batch on each core beats all cores on one batch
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
        outputs = [np.full((len(each.changes), 1 + len(KINDS)), np.nan) for each in inputs]
        readable = [index for index, each in enumerate(inputs) if len(each.ids) <= LONGEST_INPUT]
        batches: list[list[int]] = []
        for index in sorted(readable, key=lambda index: len(inputs[index].ids)):
            if not batches or (len(batches[-1]) + 1) * len(inputs[index].ids) > _TOKENS_PER_BATCH:
                batches.append([])
            batches[-1].append(index)

        def work(batch: list[int]) -> None:
            rows = session.run(None, padded_inputs([inputs[index] for index in batch]))[0]
            for index, row in zip(batch, rows, strict=True):
                outputs[index] = row[: len(inputs[index].changes)]

        in_parallel(work, batches, "Reading edits")
        return outputs
