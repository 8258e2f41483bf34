"""A plain `pip install` brings no gensim."""

import subprocess
import sys

import numpy as np
import pytest
from conftest import cli, cli_json

import jurigraph
from jurigraph.embeddings.latent import latent_vectors
from jurigraph.options import DEFAULT_METHODS

REMEDY = "-m jurigraph.embeddings.install_gensim"
CASE = "fictional-2019-2"


@pytest.fixture(autouse=True)
def no_gensim(demo, monkeypatch):
    """The shared demo is built first, with gensim."""
    monkeypatch.setitem(sys.modules, "gensim", None)
    monkeypatch.setitem(sys.modules, "gensim.models", None)


def methods_in_graph(workspace):
    return set(workspace.query("MATCH (:Case)-[s:SIMILAR_TO]->() RETURN DISTINCT s.method AS method")["method"])


def test_the_demo_leaves_out_word2vec_and_says_so_once(demo, tmp_path):
    result = cli("-w", tmp_path / "demo", "demo")
    assert result.exit_code == 0, result.output
    assert result.stderr.count("Leaving out word2vec.") == result.stderr.count(REMEDY) == 1
    built = jurigraph.Workspace(tmp_path / "demo")
    assert methods_in_graph(built) == set(DEFAULT_METHODS) - {"word2vec"}
    assert built.recommend(CASE).equals(demo.recommend(CASE))
    differences = "MATCH (:Sentence)-[d]->(:Sentence) RETURN count(d) AS edges"
    assert built.query(differences).item() == demo.query(differences).item() > 0


@pytest.mark.parametrize("option", [("--method", "word2vec"), ("--method", "wmd"), ("--word-vectors", "trained")])
def test_asking_for_word_vectors_names_the_remedy(workspace, write, option):
    workspace.ingest(write("texts.csv", "id,text\na,tax on imported goods\nb,tax on exported goods\n"))
    result = cli("-w", workspace.path, "build", *option)
    assert result.exit_code == 1
    assert REMEDY in result.stderr


def test_a_workspace_with_word2vec_answers_and_builds(demo_copy, write, caplog):
    draft = write("draft.txt", "A ban on imported goods must be proportionate to the protection of health.")
    for query in (CASE, draft):
        assert cli_json("-w", demo_copy.path, "similar", query, "--method", "word2vec")
    assert set(demo_copy.build()["outcome"]) <= {
        "up to date",
        "too few citations to learn from, so it ranks by text alone",
    }
    assert "word2vec" in methods_in_graph(demo_copy)
    assert REMEDY not in caplog.text


def test_word2vec_leaves_the_graph_once_its_vectors_are_out_of_date(demo_copy, write, caplog):
    demo_copy.ingest(write("texts.csv", "id,text\nnew,tax on imported goods\n"))
    assert ("word2vec", "out of date, so left out of the graph") in demo_copy.build().select("step", "outcome").rows()
    assert methods_in_graph(demo_copy) == set(DEFAULT_METHODS) - {"word2vec"}
    assert REMEDY in caplog.text


def test_the_installer_names_a_missing_compiler(write, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(write("hidden/gensim.py", "raise ImportError").parent))
    monkeypatch.setenv("CXX", "no-such-compiler")
    done = subprocess.run([sys.executable, *REMEDY.split()], capture_output=True, text=True)
    assert done.returncode == 1
    assert "no-such-compiler was not found" in done.stderr


def test_latent_vectors_put_like_sentences_together():
    vectors = latent_vectors(
        ["investors shall receive compensation", "prompt compensation for investors", "tribunal", ""]
    )
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), [1, 1, 1, 0], atol=1e-5)
    assert vectors[0] @ vectors[1] > 0.3 > abs(vectors[0] @ vectors[2])
    assert not latent_vectors(["", "the"]).any()
