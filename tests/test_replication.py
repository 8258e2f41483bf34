"""A tiny model of each family learns; a run resumes; and ONNX gives what torch gave."""

import json

import numpy as np
import polars as pl
import pytest
import torch
import transformers
from conftest import cli_json
from tokenizers import Tokenizer, models, pre_tokenizers, processors

import jurigraph
from jurigraph.embeddings.encoder import Transformer
from jurigraph.replication.classical import Run
from jurigraph.replication.neural import FineTuned, OnFastText
from jurigraph.replication.tasks import STRUCTURE_MODELS, split
from jurigraph.sample import SAMPLE
from jurigraph.training import loop
from jurigraph.treaties.judge import LABELS, load_judge
from jurigraph.treaties.preprocessing import preprocessed, with_keywords_masked

CUES = ["apple", "river", "stone"]
FILLER = "bank coal farm gold harbour island judge king land mine oil port road ship tax wine".split()


@pytest.fixture(scope="module")
def rows():
    """The label is a cue word in both texts."""
    random = np.random.default_rng(0)
    texts = {side: [" ".join([CUES[n % 3], *random.choice(FILLER, 4)]) for n in range(240)] for side in "ab"}
    return pl.DataFrame({**texts, "label": [LABELS[n % 3] for n in range(240)]})


TARGETS = np.arange(240) % 3


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder, vocabulary = tmp_path_factory.mktemp("tiny"), ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *CUES, *FILLER]
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(vocabulary)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="[PAD]").save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(folder)
    return str(folder)


def run(path, **settings):
    return Run(3, 0, path / "checkpoint.pt", **{"epochs": 6, "rate": 5e-3, **settings})


@pytest.mark.parametrize("family", ["cnn", "bilstm", "transformer", "transformer, second text cut first"])
def test_the_loss_falls(family, rows, tiny, tmp_path):
    if family.startswith("transformer"):
        model = FineTuned(run(tmp_path, max_tokens=9), tiny, "cut" in family)
    else:
        model = OnFastText(run(tmp_path, epochs=12), family == "bilstm")
    model.fit(rows, TARGETS)
    assert np.mean(model.losses[-10:]) < 0.7 * np.mean(model.losses[:10])


@pytest.mark.parametrize("name", ["naive-bayes", "linear-svm", "rbf-svm"])
def test_classical_models_learn(name, rows, tmp_path):
    model = STRUCTURE_MODELS[name][1](run(tmp_path))
    model.fit(rows.drop("b"), TARGETS)
    assert (model.predict(rows.drop("b")) == TARGETS).mean() > 0.8


def test_an_interrupted_run_resumes_to_the_same_result(rows, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_STEPS_PER_CHECKPOINT", 10)
    whole = FineTuned(run(tmp_path, epochs=2), tiny)
    whole.fit(rows, TARGETS)
    (tmp_path / "checkpoint.pt").unlink()
    with monkeypatch.context() as patch:
        patch.setattr(loop, "track", lambda steps, label: steps[:15])
        FineTuned(run(tmp_path, epochs=2), tiny).fit(rows, TARGETS)
    assert len(torch.load(tmp_path / "checkpoint.pt")["losses"]) == 10
    resumed = FineTuned(run(tmp_path, epochs=2), tiny)
    resumed.fit(rows, TARGETS)
    assert resumed.losses == whole.losses


def test_onnx_predicts_as_torch_did_and_serves_everywhere(rows, tiny, tmp_path, workspace):
    model = FineTuned(run(tmp_path), tiny)
    model.fit(rows, TARGETS)
    model.export(tmp_path, {"preprocess": ["lower"]})
    uneven = rows.with_columns(b=pl.col("b").str.head(pl.int_range(pl.len()) % 25 + 5))
    logits = Transformer(str(tmp_path)).run(uneven.select("a", "b").rows(), lambda logits, _: logits, "")
    assert logits.argmax(axis=1).tolist() == model.predict(uneven).tolist()
    shouted = [(a.upper(), b.upper()) for a, b in rows.select("a", "b").rows()]
    ordered = pl.DataFrame([sorted(pair) for pair in rows.select("a", "b").rows()], ["a", "b"], orient="row")
    judged = [LABELS.index(verdict.label) for verdict in load_judge(tmp_path).judge(shouted)]
    assert (judged == model.predict(ordered)).mean() > 0.9  # the rules on wording have the last word
    workspace.ingest(SAMPLE / "treaties")
    workspace.build(encoder="trained", model=tmp_path)
    assert workspace.query("MATCH ()-[d:DIFFERS_FROM]->() RETURN DISTINCT d.model").item() == load_judge(tmp_path).name


def test_one_command_makes_the_table_and_a_model_card(rows, tiny, tmp_path):
    rows.write_csv(tmp_path / "pairs.csv")
    names = ["--model", "boosted-trees", "--model", tiny, "--epochs", 8, "--rate", 0.005]
    table = cli_json(
        "train", "pairs", tmp_path / "pairs.csv", "--out", tmp_path, "--also", tmp_path / "pairs.csv", *names
    )
    assert [row["paper"] for row in table] == [0.734, None]
    assert all(row[test] > 0.9 for row in table for test in ("random", "disjoint", "also"))
    (card,) = tmp_path.glob("*/card.json")
    assert json.loads(card.read_text())["random"] == table[1]["random"]


def test_the_disjoint_test_shares_no_sentence_and_test_treaties_are_not_trained_on(rows):
    table = pl.concat([rows, rows[:100]]).with_columns(
        given_a="a", given_b="b", is_test=pl.int_range(pl.len()) % 7 == 0
    )
    training, tests = split(table, 0, None)
    assert not training["is_test"].any()
    seen = {*training["a"], *training["b"]}
    assert seen & set(tests["random"]["a"])
    assert tests["disjoint"].height and not seen & {*tests["disjoint"]["a"], *tests["disjoint"]["b"]}


def test_preprocessing_and_masking():
    steps = ("lower", "enumerators", "stop-words", "numbers", "spelling")
    text = "(a) The investrnent covers twenty-five Years"
    assert preprocessed(text, steps, load_judge().concepts.reader) == "investment covers 25 years"
    assert preprocessed(text, (), None) == text
    masked = with_keywords_masked(["due process of law"] * 1000, ["due", "due process"], 0.85, 0)
    assert 820 < masked.count("[MASK] of law") < 880


def test_automatic_labels_follow_similarity_and_topics(demo):
    labelled = demo.automatic_labels(similar=0.6, far=0.3)
    assert {"stylistic", "irrelevant"} <= set(labelled["label"])
    assert (
        labelled.filter(label="irrelevant")["similarity"].max()
        < 0.3
        <= 0.6
        <= labelled.filter(label="stylistic")["similarity"].min()
    )
    assert jurigraph.judge(labelled.select("a", "b").rows()).height == labelled.height
