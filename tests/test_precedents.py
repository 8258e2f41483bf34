"""Recommending precedents, without leaks; and the semantic methods."""

import datetime

import ir_measures
import numpy as np
import polars as pl
import pytest
from conftest import cli_json
from courts import COUNT, court, stored

from jurigraph import JurigraphError
from jurigraph.embeddings.dense import unit
from jurigraph.embeddings.tokens import tokenise
from jurigraph.embeddings.wmd import Mover, as_shares
from jurigraph.embeddings.word_vectors import WordVectors
from jurigraph.sample import SAMPLE


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    return court(tmp_path_factory.mktemp("court"))


def test_it_learns_what_text_alone_misses_and_says_why(learned):
    found = learned.recommend("d315")
    assert found.select("id", "already_cited", "basis").row(0) == ("d003", True, "text and citations")
    assert found["cited_by_similar"][0].len() == 3
    assert found["passages"][0][0].startswith("t3w0 t3w1")
    assert found["id"].to_list() == stored(learned).filter(source="d315")["target"].to_list()
    assert stored(learned).select((pl.col("target") < pl.col("source")).all()).item()


def test_a_new_paragraph_and_a_cut_off_date(learned, write):
    draft = write("draft.txt", " ".join(f"t5w{n}" for n in range(30)))
    assert (
        cli_json("-w", learned.path, "recommend", draft, "-k", 1)[0].items()
        >= {"query": "draft", "id": "d005", "already_cited": False}.items()
    )
    assert learned.recommend(draft, before="1 January 2012")["date"].max() < datetime.date(2012, 1, 1)


def test_without_dates_it_still_learns(tmp_path):
    workspace = court(tmp_path, dated=False)
    assert workspace.recommend("d315").select("id", "basis").row(0) == ("d003", "text and citations")
    with pytest.raises(JurigraphError, match="No decision has a date"):
        workspace.recommend("d315", before="2016-01-01")


def test_with_few_citations_it_says_that_text_alone_ranks(demo):
    found = demo.recommend(SAMPLE / "draft.txt")
    assert found.select("id", "basis").row(0) == ("fictional-2019-2", "text alone")


def test_a_querys_own_and_later_citations_never_reach_its_list(learned, tmp_path):
    changed = court(tmp_path / "changed", changed_from=300)
    until_then = pl.col("source") <= "d300"
    assert stored(changed).filter(until_then).equals(stored(learned).filter(until_then))
    assert not stored(changed).equals(stored(learned))
    runs = []
    for name, workspace in (("before", learned), ("after", changed)):
        workspace.evaluate_precedents(methods=["precedent"], trec=tmp_path / name)
        runs.append(
            [line for line in (tmp_path / name / "precedent.run").read_text().splitlines() if line[:4] <= "d300"]
        )
    assert runs[0] == runs[1] != []


def test_the_papers_protocol_hides_a_querys_edges(learned, tmp_path, write):
    changed, sample = court(tmp_path / "changed", changed_from=COUNT - 1), write("sample.csv", f"id\nd{COUNT - 1}\n")
    for name, workspace in (("before", learned), ("after", changed)):
        workspace.evaluate_precedents(methods=["precedent"], sample=sample, trec=tmp_path / name)
    assert (tmp_path / "before/precedent.run").read_text() == (tmp_path / "after/precedent.run").read_text() != ""
    assert (tmp_path / "before/qrels.txt").read_text() != (tmp_path / "after/qrels.txt").read_text()


def test_measures_match_ir_measures(demo, tmp_path):
    table = demo.evaluate_precedents("2005-01-01", trec=tmp_path)
    assert table.height == 6
    qrels = list(ir_measures.read_trec_qrels(str(tmp_path / "qrels.txt")))
    for row in table.to_dicts():
        run = list(ir_measures.read_trec_run(str(tmp_path / f"{row['method']}.run")))
        expected = ir_measures.calc_aggregate([ir_measures.nDCG @ 10, ir_measures.AP], qrels, run)
        assert (row["ndcg_at_10"], row["map"]) == pytest.approx(
            (expected[ir_measures.nDCG @ 10], expected[ir_measures.AP])
        )
        hits = sum(round(each.value * 20) for each in ir_measures.iter_calc([ir_measures.P @ 20], qrels, run))
        assert row["recall_at_20"] == pytest.approx(hits / len(qrels))
        assert row["map_low"] <= row["map"] <= row["map_high"]


def test_word_movers_distance_equals_gensims():
    from gensim.models import KeyedVectors

    tokens = tokenise([path.read_text() for path in sorted((SAMPLE / "decisions").iterdir())])
    words = WordVectors.train(tokens)
    reference = KeyedVectors(words.vectors.shape[1])
    reference.add_vectors(words.words.to_list(), words.vectors)
    mover, texts, everyone = (
        Mover(unit(words.vectors), as_shares(words.counts(tokens))),
        list(tokens),
        np.ones(len(tokens), bool),
    )
    found = mover.distances(mover.bags[[3]], everyone, k=len(texts))
    np.testing.assert_allclose(found, [reference.wmdistance(texts[3], text) for text in texts], atol=1e-5)
    for query in range(len(texts)):
        every, few = (mover.distances(mover.bags[[query]], everyone, k) for k in (len(texts), 4))
        assert np.sort(few)[:4].tolist() == np.sort(every)[:4].tolist()
        assert np.isinf(few).any()
    shortlisted = mover.distances(mover.bags[[3]], everyone, shortlist=10)
    assert np.isfinite(shortlisted).sum() == 10
    assert np.argsort(shortlisted)[:4].tolist() == np.argsort(found)[:4].tolist()


def test_wmd_runs_for_chosen_cases_and_records_its_shortlist(demo_copy, monkeypatch):
    monkeypatch.setattr("jurigraph.building.cases._SMALL_CORPUS", 5)
    with pytest.raises(JurigraphError, match="would take"):
        demo_copy.build("wmd")
    demo_copy.build("wmd", cases=["fictional-2019-2"], load=False)
    demo_copy.build("wmd", subject="Free movement of goods")
    rows = demo_copy.query(
        "MATCH (a)-[s:SIMILAR_TO {method: 'wmd'}]->() RETURN count(DISTINCT a) AS cases, min(s.shortlist) AS size"
    )
    assert rows.row(0) == (9, 300)


def test_transformer_finds_the_same_subject(data, workspace):
    workspace.ingest(SAMPLE / "decisions")
    workspace.build("transformer", load=False)
    assert "fictional-2019-2" in workspace.similar(SAMPLE / "draft.txt", k=3)["id"]
    assert workspace.similar("fictional-2017-1", k=1)["id"].item() == "fictional-2007-1"
