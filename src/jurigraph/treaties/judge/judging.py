"""The verdict on a pair of sentences: stylistic, relevant or irrelevant, with its kinds and the words that carry it."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from jurigraph import options
from jurigraph.errors import JurigraphError
from jurigraph.progress import blocks, track
from jurigraph.store import file_digest
from jurigraph.treaties.concepts import Concepts, Encoded
from jurigraph.treaties.differences import Differences, Pair, differences
from jurigraph.treaties.lexicon import SHALL
from jurigraph.treaties.markers import KIND_OF_SIGNAL, SIGNALS, settled
from jurigraph.treaties.network import MODELS, Array, Network, softmax
from jurigraph.treaties.spans import carrying_runs
from jurigraph.treaties.wording import token_spans

STYLISTIC, RELEVANT, IRRELEVANT = LABELS = ("stylistic", "relevant", "irrelevant")
KINDS = tuple(options.KINDS)
VERDICTS = pl.Schema({"label": pl.String(), "kinds": pl.List(pl.String), "confidence": pl.Float64()})
MAX_SENTENCE_LENGTH = 20_000
RELEVANT_WEIGHT = 1.6
"""How much worse it is to miss a relevant difference than to report a false one."""
LINEAR_STAGES = 2  # columns of the linear weights before those of the kinds
_PAIRS_PER_BLOCK = 4096
_NOT_SUBSTANCE = re.compile(r"[\W_]+")
Classifier = Callable[[Sequence[tuple[str, str]]], Array]


class Verdict(NamedTuple):
    label: str
    kinds: list[str]
    confidence: float


class Span(NamedTuple):
    start: int
    end: int
    kind: str


class Judge:
    def __init__(self, arrays: Mapping[str, Array], name: str = "", classifier: Classifier | None = None) -> None:
        """A `classifier` gives the probabilities of the labels in place of the built-in network."""
        self.name = name
        self.concepts = Concepts(arrays)
        self._terms = arrays["term_weights"].astype(np.float32)
        self._measures, self._bias = arrays["measure_weights"], arrays["bias"]
        self._precision = dict(zip(SIGNALS, arrays["signal_precision"].tolist(), strict=True))
        self._network = Network.from_arrays(arrays)
        self._classifier = classifier

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        verdicts = []
        encode = cache(self.concepts.encode)
        for block in track(blocks(len(pairs), _PAIRS_PER_BLOCK), "Judging"):
            for number, pair in enumerate(pairs[block], block.start + 1):
                if max(map(len, pair)) > MAX_SENTENCE_LENGTH:
                    raise JurigraphError(f"Pair {number} is over {MAX_SENTENCE_LENGTH} characters. Use `compare`.")
            verdicts += self.judge_encoded([(encode(a), encode(b)) for a, b in pairs[block]])
        return verdicts

    def judge_encoded(self, pairs: Sequence[Pair]) -> list[Verdict]:
        if not pairs:
            return []
        ordered = [(a, b) if a.text <= b.text else (b, a) for a, b in pairs]
        found = differences(ordered, self.concepts)
        inputs, kind_scores = linear_stage(found, self._terms, self._measures, self._bias)
        if self._classifier:
            chances = self._classifier([(a.text, b.text) for a, b in ordered])
        else:
            chances = self._network.probabilities(inputs)
        return [
            self._verdict(*row)
            for row in zip(ordered, found.signals, chances.tolist(), kind_scores.tolist(), strict=True)
        ]

    def _verdict(self, pair: Pair, found: dict[str, set[str]], chances: list[float], scores: list[float]) -> Verdict:
        a, b = pair
        if says_the_same(a, b, found):
            return Verdict(STYLISTIC, [], 1.0)
        stylistic, relevant, irrelevant = chances
        if certain := settled(a.wording.concepts, b.wording.concepts, found):
            relevant = max(relevant, (1 - irrelevant) * max(self._precision[name] for name in certain))
            stylistic = 0
        if relevant * RELEVANT_WEIGHT < max(stylistic, irrelevant):
            label = STYLISTIC if stylistic >= irrelevant else IRRELEVANT
            return Verdict(label, [], round(max(stylistic, irrelevant), 3))
        kinds = {KIND_OF_SIGNAL[name] for name in certain}
        unexplained = set(a.wording.concepts).symmetric_difference(b.wording.concepts).difference(*found.values())
        if not kinds or len(unexplained - {SHALL}) > 1:
            kinds.update(kind for kind, score in zip(KINDS, scores, strict=True) if score > -0.2)
        kinds = kinds or {KINDS[scores.index(max(scores))]}
        return Verdict(RELEVANT, [kind for kind in KINDS if kind in kinds], round(relevant, 3))

    def spans(self, pair: Pair, kinds: Sequence[str]) -> tuple[list[Span], list[Span]]:
        """The stretches of each sentence that carry a relevant difference."""

        def side(own: Encoded, other: Encoded) -> list[Span]:
            places = token_spans(own.text)
            spans: list[Span] = []
            weights = self._terms[self.concepts.rows(np.array(own.ids, dtype=int))]
            for run, kind in carrying_runs(own.wording.concepts, other.wording.concepts, weights[:, 0]):
                if kind is None or kind not in kinds:
                    totals = weights[run, LINEAR_STAGES:].sum(axis=0)
                    kind = max(kinds, key=lambda name: totals[KINDS.index(name)])
                first, last = own.wording.starts[run.start], own.wording.ends[run.stop - 1] - 1
                if not spans or places[first][0] >= spans[-1].end:
                    spans.append(Span(places[first][0], places[last][1], kind))
            return spans

        return side(*pair), side(*pair[::-1])


def linear_stage(found: Differences, terms: Array, measures: Array, bias: Array) -> tuple[Array, Array]:
    """The network's inputs, and a score for each kind."""
    from_terms = found.terms @ terms
    scores = from_terms + found.measures @ measures + bias
    return np.hstack([found.measures, scores[:, :LINEAR_STAGES], from_terms[:, :LINEAR_STAGES]]), scores[
        :, LINEAR_STAGES:
    ]


def says_the_same(a: Encoded, b: Encoded, found: Mapping[str, object]) -> bool:
    """The same concepts in the same order, whoever the parties are; or the same letters, however spaced."""
    if not found and [c for c in a.wording.concepts if c != SHALL] == [c for c in b.wording.concepts if c != SHALL]:
        return True
    if abs(len(a.text) - len(b.text)) > 12 or {"period", "amount", "one amount"} & found.keys():
        return False
    return _NOT_SUBSTANCE.sub("", a.text.lower()) == _NOT_SUBSTANCE.sub("", b.text.lower())


@cache
def _read_judge(path: Path, digest: str) -> Judge:
    name = f"{'default' if path.parent == MODELS else path.parent.name}-{digest[:8]}"
    if path.suffix == ".npz":
        return Judge(np.load(path), name)
    from jurigraph.embeddings.encoder import Transformer
    from jurigraph.treaties.preprocessing import preprocessed

    # The transformer gives the label. Kinds, spans and the rules on periods and markers stay the default's.
    transformer, reader = Transformer(str(path.parent)), load_judge().concepts.reader
    steps = json.loads(path.with_name("card.json").read_bytes())["preprocess"]

    def classify(pairs: Sequence[tuple[str, str]]) -> Array:
        shown = [(preprocessed(a, steps, reader), preprocessed(b, steps, reader)) for a, b in pairs]
        return softmax(transformer.run(shown, lambda logits, _: logits, "Judging"))

    return Judge(np.load(MODELS / "judge.npz"), name, classify)


def load_judge(model: Path | None = None) -> Judge:
    """The default judge, or the one that `train` wrote to a folder."""
    folder = model or MODELS
    path = folder / ("model.onnx" if (folder / "card.json").is_file() else "judge.npz")
    if not path.is_file():
        raise JurigraphError(f"{model} holds no judge. Name a folder that `jurigraph train` wrote, or `default`.")
    return _read_judge(path, file_digest(path))
