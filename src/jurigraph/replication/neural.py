"""The neural models: a CNN and a BiLSTM on FastText vectors, and any Hugging Face transformer."""

import json
import logging
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from torch import nn

from jurigraph.embeddings.encoder import MAX_TOKENS
from jurigraph.embeddings.optional_gensim import gensim_models
from jurigraph.errors import JurigraphError
from jurigraph.replication.classical import Run, words
from jurigraph.training import loop
from jurigraph.treaties.network import Array

_DIMENSIONS, _WIDTH, _MOST_WORDS = 64, 96, 100


def _lengths(rows: pl.DataFrame) -> Array:
    return rows.select(pl.sum_horizontal(pl.col("^(a|b)$").str.len_chars())).to_series().to_numpy()


class _Twin(nn.Module):
    """Reads both sentences with the same weights, and compares the results."""

    def __init__(self, is_recurrent: bool, classes: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(_DIMENSIONS, _WIDTH // 2, batch_first=True, bidirectional=True) if is_recurrent else None
        self.convolution = None if is_recurrent else nn.Conv1d(_DIMENSIONS, _WIDTH, 3, padding=1)
        self.head = nn.Sequential(nn.Dropout(0.1), nn.Linear(3 * _WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, classes))

    def _read(self, vectors: torch.Tensor) -> torch.Tensor:
        states = (
            self.convolution(vectors.mT).mT if self.convolution else self.lstm(vectors)[0] if self.lstm else vectors
        )
        return torch.where(vectors.any(dim=2, keepdim=True), states, -1).amax(dim=1)

    def forward(self, a: torch.Tensor, b: torch.Tensor) -> Any:
        first, second = self._read(a), self._read(b)
        return self.head(torch.cat([first + second, (first - second).abs(), first * second], dim=1))


class OnFastText:
    def __init__(self, run: Run, is_recurrent: bool) -> None:
        self._run = run
        torch.manual_seed(run.seed)
        self._module = _Twin(is_recurrent, run.classes)
        self.losses: list[float] = []

    def fit(self, rows: pl.DataFrame, targets: Array) -> None:
        texts = [words(text) for text in pl.concat([rows["a"], rows["b"]]).unique(maintain_order=True)]
        model = gensim_models().FastText(
            texts, vector_size=_DIMENSIONS, sg=1, min_count=1, bucket=50_000, workers=1, seed=self._run.seed
        )
        centre = model.wv.vectors.mean(axis=0)
        self._vector = cache(lambda word: (model.wv[word] - centre) * 4)
        run = self._run
        self.losses = loop.fit(
            self._module,
            loop.class_loss(self._module, self._inputs(rows), targets),
            _lengths(rows),
            run.epochs or 6,
            run.rate or 3e-3,
            run.seed,
            run.checkpoint,
        )

    def predict(self, rows: pl.DataFrame) -> Array:
        return loop.predict(self._module, self._inputs(rows), _lengths(rows))

    def _inputs(self, rows: pl.DataFrame) -> loop.Inputs:
        def tensor(text: str) -> torch.Tensor:
            return torch.from_numpy(np.array([self._vector(word) for word in words(text)[:_MOST_WORDS] or ["?"]]))

        sides = {side: [tensor(text) for text in rows[side]] for side in "ab"}
        return lambda batch: {
            side: nn.utils.rnn.pad_sequence([each[i] for i in batch], batch_first=True) for side, each in sides.items()
        }


class FineTuned:
    def __init__(self, run: Run, name: str, cuts_second_first: bool = False) -> None:
        import transformers

        transformers.logging.set_verbosity_error()
        self._run, self._cuts_second_first = run, cuts_second_first
        torch.manual_seed(run.seed)
        try:
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name)
            self._module: Any = transformers.AutoModelForSequenceClassification.from_pretrained(
                name, num_labels=run.classes, ignore_mismatched_sizes=True
            )
        except (OSError, ValueError) as error:
            raise JurigraphError(
                f"{name} could not be loaded ({str(error).splitlines()[0]}). Check the name and the network."
            ) from error
        self.losses: list[float] = []

    def fit(self, rows: pl.DataFrame, targets: Array) -> None:
        run = self._run
        rate = run.rate or (1e-4 if self._module.num_parameters() < 5e7 else 2e-5)
        loss = loop.class_loss(self._module, self._inputs(rows), targets)
        self.losses = loop.fit(self._module, loss, _lengths(rows), run.epochs or 3, rate, run.seed, run.checkpoint)

    def predict(self, rows: pl.DataFrame) -> Array:
        return loop.predict(self._module, self._inputs(rows), _lengths(rows))

    def _inputs(self, rows: pl.DataFrame) -> loop.Inputs:
        longest = self._run.max_tokens or MAX_TOKENS

        def encode(batch: Sequence[int]) -> dict[str, torch.Tensor]:
            sides = [rows[side].gather(list(batch)).to_list() for side in "ab" if side in rows.columns]
            if self._cuts_second_first:
                cut = self._tokenizer(sides[0], truncation=True, max_length=longest - 4, return_offsets_mapping=True)
                sides[0] = [
                    text[: max(end for _, end in spans)]
                    for text, spans in zip(sides[0], cut["offset_mapping"], strict=True)
                ]
            how = "only_second" if self._cuts_second_first else "longest_first"
            return dict(self._tokenizer(*sides, truncation=how, max_length=longest, padding=True, return_tensors="pt"))

        return encode

    def export(self, folder: Path, card: dict[str, Any]) -> None:
        """`model.onnx`, its tokenizer and a model card: a folder that `--model` takes."""
        sample = self._inputs(pl.DataFrame({"a": ["Each Party shall", "It may"], "b": ["No Party", "It shall not"]}))(
            [0, 1]
        )
        free = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
        logging.getLogger("torch.onnx").setLevel(logging.ERROR)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            torch.onnx.export(
                self._module.cpu().eval(),
                (),
                folder / "model.onnx",
                kwargs=sample,
                input_names=list(sample),
                dynamic_shapes=dict.fromkeys(sample, free),
                external_data=False,
                verbose=False,
            )
        self._tokenizer.backend_tokenizer.enable_padding(pad_id=self._tokenizer.pad_token_id)
        self._tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
        (folder / "card.json").write_text(json.dumps(card, indent=1), encoding="utf-8")
        facts = "\n".join(f"| {name} | {value} |" for name, value in card.items())
        (folder / "README.md").write_text(
            "# A judge of treaty sentence pairs\n\nUse it with `jurigraph compare A B --model DIR`. "
            f"It reads English, and knows only what its labels taught it.\n\n| | |\n|---|---|\n{facts}\n",
            encoding="utf-8",
        )
