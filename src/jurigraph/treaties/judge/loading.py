"""The judge's files. A folder of your own need hold only those that it replaces."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from jurigraph.errors import JurigraphError
from jurigraph.store import file_digest, fingerprint
from jurigraph.treaties.judge.edit_model import WEIGHTS, EditModel
from jurigraph.treaties.judge.judging import Classifier, Judge
from jurigraph.treaties.judge.pair_model import PairModel
from jurigraph.treaties.judge.weighing import WEIGHING_FILE, Weighing
from jurigraph.treaties.network import MODELS, Array, softmax

PAIR_MODEL = "judge.npz"
_CARD, _CLASSIFIER = "card.json", "model.onnx"  # as `train pairs` writes them


def load_judge(model: Path | None = None) -> Judge:
    """The default judge, or the one that `train` wrote to a folder."""
    folder = model or MODELS
    has_classifier = (folder / _CARD).is_file() and (folder / _CLASSIFIER).is_file()
    if not (has_classifier or (folder / PAIR_MODEL).is_file()):
        raise JurigraphError(f"{model} holds no judge. Name a folder that `jurigraph train` wrote, or `default`.")
    # The weighing is fitted to the edit model, so its digest stands for both, and spares reading the large file.
    files = [own_or_shipped(folder, PAIR_MODEL), own_or_shipped(folder, WEIGHING_FILE)]
    files += [folder / _CLASSIFIER] * has_classifier
    return _read_judge(folder, has_classifier, fingerprint(*map(file_digest, files)))


def own_or_shipped(folder: Path, name: str) -> Path:
    return folder / name if (folder / name).is_file() else MODELS / name


@cache
def _read_judge(folder: Path, has_classifier: bool, digest: str) -> Judge:
    pair_model = PairModel(np.load(own_or_shipped(folder, PAIR_MODEL)))
    return Judge(
        pair_model,
        EditModel(own_or_shipped(folder, WEIGHTS).parent),
        Weighing.read(own_or_shipped(folder, WEIGHING_FILE)),
        f"{'default' if folder == MODELS else folder.name}-{digest[:8]}",
        _classifier(folder, pair_model) if has_classifier else None,
    )


def _classifier(folder: Path, pair_model: PairModel) -> Classifier:
    from jurigraph.embeddings.encoder import Transformer
    from jurigraph.treaties.preprocessing import preprocessed

    transformer, reader = Transformer(str(folder)), pair_model.concepts.reader
    steps = json.loads((folder / _CARD).read_bytes())["preprocess"]

    def classify(pairs: Sequence[tuple[str, str]]) -> Array:
        shown = [(preprocessed(a, steps, reader), preprocessed(b, steps, reader)) for a, b in map(sorted, pairs)]
        return softmax(transformer.run(shown, lambda logits, _: logits, "Judging"))

    return classify
