"""A small neural network as plain arrays, so that a shipped model needs neither a framework nor pickle."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
MODELS = Path(__file__).parent / "model"


@dataclass(frozen=True)
class Network:
    """One hidden layer. An ensemble is the same thing, wider."""

    hidden: Array
    hidden_bias: Array
    output: Array
    output_bias: Array

    @classmethod
    def fit(cls, inputs: Array, targets: Array, weights: Array | None, members: int, **settings: Any) -> Network:
        """`targets` number the classes from 0; there must be three or more."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 0.05
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # the number of epochs is the regulariser
            nets = [
                MLPClassifier(random_state=seed, **settings).fit((inputs - mean) / spread, targets, weights)
                for seed in range(members)
            ]
        hidden = np.hstack([net.coefs_[0] for net in nets]) / spread[:, None]
        return cls(
            hidden.astype(np.float32),
            (np.hstack([net.intercepts_[0] for net in nets]) - mean @ hidden).astype(np.float32),
            np.vstack([net.coefs_[1] for net in nets]).astype(np.float32) / members,
            np.array([net.intercepts_[1] for net in nets], np.float32).mean(axis=0),
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Network:
        return cls(*(arrays[field.name] for field in fields(cls)))

    def probabilities(self, inputs: Array) -> Array:
        return softmax(np.maximum(inputs @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias)


def softmax(scores: Array) -> Array:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def pack(words: list[str]) -> Array:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def unpack(array: Array) -> list[str]:
    return array.tobytes().decode().split("\n")
