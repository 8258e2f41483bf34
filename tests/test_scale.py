"""What changes in a large corpus: approximate search, work in parts, and the memory budget."""

import numpy as np
import polars as pl
import pytest
from conftest import cli
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array

from jurigraph import JurigraphError, Workspace, tables
from jurigraph.embeddings import approximation, dense, mapped, sparse
from jurigraph.embeddings.lexical import LEXICAL, LexicalIndex
from jurigraph.embeddings.postings import Postings
from jurigraph.embeddings.tokens import tokenise
from jurigraph.sample import SAMPLE
from jurigraph.store import Store, new_folder


@pytest.fixture(scope="module")
def real_tokens(data):
    return tokenise([path.read_text() for path in sorted((data / "cjeu/texts").iterdir())[::7]])


def shared_share(found, exact):
    return found.join(exact, on=["source", "target"]).height / exact.height


@pytest.mark.parametrize("method", LEXICAL)
def test_pruned_lists_hold_the_exact_ones_and_their_scores(method, real_tokens, tmp_path, monkeypatch):
    size, formula = LEXICAL[method]
    index = LexicalIndex.write(tmp_path, Postings.write(tmp_path, real_tokens, size), formula)
    exact = sparse.neighbours(index, new_folder(tmp_path, "exact"))
    monkeypatch.setattr(approximation, "LARGEST_EXACT", 100)
    monkeypatch.setattr(sparse, "_DIMENSIONS", 24)  # so few that the usual number of candidates would fail
    monkeypatch.setattr(sparse, "_FEWEST_CANDIDATES", 21)
    pruned = sparse.neighbours(index, new_folder(tmp_path, "pruned"))
    assert "recall" not in exact.columns
    assert 0.95 <= shared_share(pruned, exact) < 1
    assert pruned["recall"][0] == pytest.approx(shared_share(pruned, exact), abs=0.02)
    both = pruned.join(exact, on=["source", "target"])
    np.testing.assert_allclose(both["score"], both["score_right"], rtol=1e-4, atol=2e-6)


def test_clustered_vectors_hold_the_exact_neighbours(tmp_path, monkeypatch):
    vectors = dense.unit(np.random.default_rng(0).normal(size=(3000, 12)).astype(np.float32))
    exact = dense.neighbours(vectors, tmp_path)
    monkeypatch.setattr(approximation, "LARGEST_EXACT", 100)
    found = dense.neighbours(vectors, tmp_path)
    assert 0.95 <= shared_share(found, exact) < 1
    assert found["recall"][0] == pytest.approx(shared_share(found, exact), abs=0.02)


def test_the_graph_records_an_approximate_search_and_precedent_lists_wait_to_be_asked_for(demo, workspace, monkeypatch):
    monkeypatch.setattr(approximation, "LARGEST_EXACT", 10)
    workspace.ingest(SAMPLE / "decisions", SAMPLE / "cases.csv", SAMPLE / "citations.csv")
    outcomes = "\n".join(workspace.build()["outcome"])
    assert outcomes.count("approximate") == 5
    assert "build --method precedent" in outcomes
    recalls = "MATCH (:Case)-[s:SIMILAR_TO]->() RETURN s.method AS method, min(s.recall) AS recall ORDER BY method"
    assert workspace.query(recalls).filter(pl.col("recall") >= 0.95).height == workspace.query(recalls).height == 5
    assert demo.query(recalls)["recall"].is_null().all()
    assert workspace.recommend("fictional-2019-2").equals(demo.recommend("fictional-2019-2"))
    with pytest.raises(JurigraphError, match="no precedent lists yet"):
        workspace.query("overlap", method="precedent")
    workspace.build("precedent")
    assert workspace.query("overlap", method="precedent").equals(demo.query("overlap", method="precedent"))


@given(st.integers(0, 30), st.integers(1, 30), st.integers(1, 20))
def test_a_matrix_is_turned_in_bands(tmp_path_factory, rows, columns, entries):
    matrix = random_array((rows, columns), density=0.3, format="csr", dtype=np.float32, rng=0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mapped, "ENTRIES_PER_PART", entries)
        turned = mapped.write_transposed(tmp_path_factory.mktemp("matrix") / "turned", matrix)
    np.testing.assert_array_equal(turned.toarray(), matrix.toarray().T)


@given(st.integers(0, 30), st.integers(0, 30), st.integers(1, 30), st.integers(1, 200))
def test_the_dense_product_is_scipys(rows, terms, columns, entries):
    left, right = (
        random_array(shape, density=0.3, format="csr", dtype=np.float32, rng=0)
        for shape in ((rows, terms), (terms, columns))
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sparse, "_CACHED_ENTRIES", entries)
        np.testing.assert_allclose(sparse.dense_product(left, right), (left @ right).toarray(), rtol=1e-5)


def test_ingest_in_processes_and_in_parts_stores_the_same(workspace, tmp_path, write, monkeypatch):
    files = sorted((SAMPLE / "decisions").iterdir(), reverse=True)
    workspace.ingest(*files, SAMPLE / "treaties")
    monkeypatch.setattr("jurigraph.ingest.batch._WORTH_PROCESSES", 2)
    monkeypatch.setattr("jurigraph.ingest.batch._FILES_PER_BLOCK", 5)
    monkeypatch.setattr(tables, "DECISIONS_AT_ONCE", 4)
    other = Workspace(tmp_path / "other")
    other.ingest(*files[::2])
    report = other.ingest(*files, write("empty.txt", ""), SAMPLE / "treaties", strict=False)
    assert ["empty.txt: the file is empty" in error for error in report.errors] == [True]
    for name in ("decisions", "articles"):
        assert tables.read(Store.open(other.path), name).equals(tables.read(Store.open(workspace.path), name))


@pytest.mark.parametrize("size", [8, "8", "2GB", "2.5 gib", "1800MB"])
def test_a_budget_is_read_as_typed(demo_copy, size):
    assert demo_copy.build("tfidf", load=False, memory=size)["outcome"][0] == "up to date"


def test_a_budget_that_cannot_be_kept_is_refused_at_once(demo_copy, monkeypatch):
    assert "Write it like 8GB" in cli("-w", demo_copy.path, "build", "--memory", "plenty").stderr
    assert "--memory 2GB" in cli("-w", demo_copy.path, "ingest", SAMPLE, "--memory", "100MB").stderr
    monkeypatch.setattr("jurigraph.memory._PER_DECISION", 1 << 30)
    with pytest.raises(JurigraphError, match="--memory 26GB"):
        demo_copy.build()
