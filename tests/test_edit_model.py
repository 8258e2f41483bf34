"""The edit model's network, on a tiny random base: against Hugging Face's DeBERTa, in training, and exported."""

import random

import numpy as np
import onnxruntime
import polars as pl
import pytest
import torch
import transformers
from tokenizers import Tokenizer

from jurigraph.training import edit_tuning
from jurigraph.training.edit_examples import from_written_edits
from jurigraph.training.edit_export import export
from jurigraph.training.edit_network import FROZEN_LAYERS, PADDING, EditNetwork
from jurigraph.treaties.judge.edit_model import TOKENIZER, tokenised
from jurigraph.treaties.network import MODELS

TOKENS = Tokenizer.from_file(str(MODELS / TOKENIZER))


@pytest.fixture
def base():
    torch.manual_seed(0)
    settings = transformers.DebertaV2Config(
        vocab_size=TOKENS.get_vocab_size(), hidden_size=32, num_hidden_layers=FROZEN_LAYERS + 1, num_attention_heads=2,
        intermediate_size=64, initializer_range=0.2, relative_attention=True, position_buckets=256, share_att_key=True,
        pos_att_type=["p2c", "c2p"], norm_rel_ebd="layer_norm", position_biased_input=False,
    )  # fmt: skip
    return transformers.DebertaV2Model(settings).eval()


@pytest.fixture
def network(base):
    return EditNetwork(base, list(range(TOKENS.get_vocab_size())))


def test_it_computes_what_deberta_does(base, network):
    ids = torch.randint(1, 5000, (2, 300))
    ids[1, 40:] = PADDING
    is_token = ids != PADDING
    with torch.no_grad():
        ours, theirs = network.encode(ids, torch.zeros(ids.shape)), base(ids, is_token).last_hidden_state
    torch.testing.assert_close(ours[is_token], theirs[is_token], atol=1e-4, rtol=0)


def test_it_learns_its_labels_and_keeps_them_when_exported(network, tmp_path, monkeypatch):
    text = "The claimant shall notify the tribunal."
    rows = [(text, '[[4, 12, "respondent"]]', "scope"), (text, '[[19, 25, "inform"]]', None)]
    edits = pl.DataFrame(rows, ["a", "replacements", "kind"], orient="row")
    examples = list(from_written_edits(edits, set(), random.Random(0)))
    inputs = tokenised(TOKENS, [each.excerpt for each in examples])
    monkeypatch.setattr(edit_tuning, "_RATE", 1e-2)
    edit_tuning._teach(network, examples * 300, inputs * 300, tmp_path / "checkpoint.pt")
    export(network, tmp_path / "model.onnx")
    session, verdicts = onnxruntime.InferenceSession(tmp_path / "model.onnx"), []
    for example, each in zip(examples, inputs, strict=True):
        arrays = {"ids": np.array([each.ids]), "changes": each.changes[None].astype(np.float32)}
        scores = dict(zip(example.excerpt.changes, session.run(None, arrays)[0][0, :, 0], strict=True))
        verdicts += [(scores[target.changes[0]] > 0, target.is_relevant) for target in example.targets]
    assert sorted(verdicts) == [(False, False), (True, True)]
    assert b"site-packages" not in (tmp_path / "model.onnx").read_bytes()
