"""A slight change carries the learned models over, and says so."""

import shutil

import numpy as np
import polars as pl
import pytest
from courts import COUNT, court, stored, write_court

from jurigraph import Workspace, changes, tables
from jurigraph.caselaw import CaseLaw
from jurigraph.embeddings.corpus import Corpus
from jurigraph.precedents.material import Material
from jurigraph.store import Store, new_folder

METHODS = ["tfidf", "word2vec", "precedent"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return court(tmp_path_factory.mktemp("court"), methods=METHODS)


@pytest.fixture
def large(built, tmp_path, monkeypatch):
    monkeypatch.setattr(changes, "SMALLEST_UPDATED", 100)
    return Workspace(shutil.copytree(built.path, tmp_path / "copy"))


def add_decisions(workspace, folder, count):
    write_court(folder, count=COUNT + count)
    workspace.ingest(*sorted((folder / "texts").iterdir())[COUNT:], folder / "links.csv", folder / "cases.csv")


def stale(workspace, **options):
    steps = workspace.build(METHODS, load=False, **options)
    return dict(steps.filter(pl.col("outcome").str.starts_with("stale")).select("step", "outcome").rows())


def test_new_decisions_get_lists_and_what_is_stale_is_named_until_it_is_renewed(large, built, tmp_path):
    add_decisions(large, tmp_path / "more", 5)
    notes = stale(large)
    assert list(notes) == ["word-vectors", "precedent"]
    assert all("before 5 decisions changed" in note for note in notes.values())
    assert stale(large) == notes
    assert stored(large).filter(pl.col("source") < "d320").equals(stored(built))
    assert stored(large).filter(source="d323")["target"].to_list() == large.recommend("d323")["id"].to_list()
    assert stored(large).filter(source="d323", rank=1)["target"].item() == "d003"
    assert "d323" in stored(large, "word2vec")["target"]

    fresh = Workspace(tmp_path / "fresh")
    fresh.ingest(tmp_path / "more")
    fresh.build(METHODS, load=False)
    assert stored(large, "tfidf").equals(stored(fresh, "tfidf"))
    assert stale(large, full=True) == {}
    assert all(stored(large, method).equals(stored(fresh, method)) for method in METHODS)


def test_a_removed_decision_leaves_every_list(large):
    source, gone = stored(large).filter(pl.col("target") > "d020").select("source", "target").row(-1)
    large.remove(gone)
    assert "precedent" in stale(large)
    for method in METHODS:
        lists = stored(large, method)
        assert gone not in {*lists["source"], *lists["target"]}
    assert stored(large).filter(source=source).height == 20


def test_a_large_change_is_learned_anew(large, tmp_path):
    add_decisions(large, tmp_path / "more", 30)
    assert stale(large) == {}


def test_a_new_date_is_learned_anew_since_a_ranker_might_know_the_answer(large, write):
    large.ingest(write("date.csv", "id,date\nd100,2030-01-01\n"))
    assert stale(large) == {}


def test_texts_taken_from_an_earlier_index_give_the_same_evidence(data, workspace, tmp_path, write):
    files = sorted((data / "cjeu/texts").iterdir())[9000:9060]
    workspace.ingest(*files[::2], data / "cjeu/citations.csv")

    def material(earlier=None):
        store = Store.open(workspace.path)
        return Material.write(new_folder(tmp_path, "material"), Corpus(store, tmp_path), CaseLaw(store), earlier)

    first = material()
    workspace.remove(files[10].stem[-11:])
    workspace.ingest(*files[1::2], write(files[4].name, files[50].read_text()[:9000]))
    updated, fresh = material(first.folder), material()
    assert len(fresh.history.site_owners) > 100
    assert (updated.history.site_targets != fresh.history.site_targets).nnz == 0
    for query in range(tables.count(Store.open(workspace.path), "decisions")):
        features = (each.evidence(query, each.history.view_of(query)).features for each in (updated, fresh))
        np.testing.assert_array_equal(*features)
    assert material(fresh.folder).history.site_owners.tolist() == fresh.history.site_owners.tolist()
