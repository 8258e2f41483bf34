"""Sentence vectors from a transformer, through ONNX Runtime."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from jurigraph.embeddings.dense import unit
from jurigraph.embeddings.ranking import Floats
from jurigraph.errors import JurigraphError
from jurigraph.options import TRAINED
from jurigraph.progress import blocks
from jurigraph.store import file_digest
from jurigraph.workers import anywhere, in_parallel

MAX_TOKENS = 256
_TOKENS_PER_BATCH = 768  # small batches stay in the processor's cache
_TEXTS_PER_BLOCK = 512
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")


class Transformer:
    """An ONNX model with its tokenizer, from a folder or from the Hugging Face hub."""

    def __init__(self, name: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a batch on each core beats all cores on one batch
        self._session = onnxruntime.InferenceSession(model_file(name, _WEIGHTS), options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(model_file(name, ["tokenizer.json"])))
        self._padding = (self._tokenizer.padding or {}).get("pad_id", 0)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)

    def run(self, texts: Sequence[str | tuple[str, str]], pool: Callable[[Any, Any], Any], label: str) -> Floats:
        """`pool` turns a batch's first output and its mask into one row for each text."""
        encoded = [(each.ids, each.type_ids) for each in self._tokenizer.encode_batch(list(texts))]
        order = sorted(range(len(encoded)), key=lambda index: len(encoded[index][0]))
        wanted = [each.name for each in self._session.get_inputs()]

        def work(batch: list[int]) -> Any:
            shape = (len(batch), len(encoded[batch[-1]][0]))
            ids, types, mask = np.full(shape, self._padding), np.zeros(shape, int), np.zeros(shape, int)
            for row, index in enumerate(batch):
                length = len(encoded[index][0])
                ids[row, :length], types[row, :length] = encoded[index]
                mask[row, :length] = 1
            inputs = {"input_ids": ids, "token_type_ids": types, "attention_mask": mask}
            return pool(self._session.run(None, {name: inputs[name] for name in wanted})[0], mask)

        batches = list(_batches(order, [len(ids) for ids, _ in encoded]))
        return np.concatenate(in_parallel(work, batches, label), dtype=np.float32)[np.argsort(order)]

    def encode(self, texts: Sequence[str]) -> Floats:
        """Unit vectors: the mean over each text's tokens."""
        if not texts:
            return self.encode([""])[:0]
        return unit(
            self.run(texts, lambda states, mask: (mask[:, None, :].astype(np.float32) @ states)[:, 0], "Encoding")
        )


def _batches(order: Sequence[int], lengths: Sequence[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in order:
        batch.append(index)
        if len(batch) * lengths[index] >= _TOKENS_PER_BATCH or index == order[-1]:
            yield batch
            batch = []


def model_file(name: str, candidates: Sequence[str]) -> Path:
    """The first of these files that the model has. A file that was downloaded before needs no network."""
    if Path(name).is_dir():
        if found := [Path(name, file) for file in candidates if Path(name, file).is_file()]:
            return found[0]
        raise JurigraphError(f"{name} holds no {candidates[-1]}. Name a folder with an ONNX model and its tokenizer.")
    from huggingface_hub import hf_hub_download

    failure: Exception | None = None
    for is_local in (True, False):
        for file in candidates:
            try:
                return Path(hf_hub_download(name, file, local_files_only=is_local))
            except Exception as error:  # the hub's client raises those of its HTTP library too
                failure = error
    raise JurigraphError(
        f"The model {name} could not be downloaded ({str(failure).strip().splitlines()[0]}). Check the name and the "
        f"network, name a folder with --encoder, or work offline with --encoder {TRAINED}."
    ) from failure


def encoder_identity(name: str) -> str:
    """Changes when the encoder does."""
    return file_digest(model_file(name, _WEIGHTS)) if Path(name).is_dir() else name


def encoded_anywhere(name: str, texts: Sequence[str]) -> Floats:
    """Many texts, in blocks of like length."""
    order = np.argsort([len(text) for text in texts], kind="stable")
    parts = [[texts[index] for index in order[part]] for part in blocks(len(texts), _TEXTS_PER_BLOCK)]
    return np.vstack(list(anywhere(partial(_encoded, name), parts or [[]], "Encoding")))[np.argsort(order)]


def _encoded(name: str, texts: Sequence[str]) -> Floats:
    return load_transformer(name).encode(texts)


load_transformer = cache(Transformer)
