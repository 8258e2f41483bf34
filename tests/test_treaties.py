"""The categories of treaties, and the treaties' part of the graph."""

import csv
import io

import polars as pl
from conftest import cli, cli_json

import jurigraph
from jurigraph import Workspace
from jurigraph.sample import SAMPLE

BREVIA, CORVANIA = (SAMPLE / f"treaties/fictional-aldermark-{name}.xml" for name in ("brevia-1996", "corvania-2004"))


def test_every_format_keeps_text_as_text(write):
    hostile = write("<b>.txt", "Article 1\n=Each Party shall <script>alert(1)</script> admit investments.")
    assert "<script>" not in cli("compare", hostile, BREVIA, "--format", "html").stdout
    assert "'=Each Party" in cli("compare", hostile, BREVIA, "--format", "csv").stdout
    rows = list(csv.DictReader(io.StringIO(cli("compare", BREVIA, CORVANIA, "--format", "csv").stdout)))
    assert [row["label"] for row in rows] == [row["label"] for row in cli_json("compare", BREVIA, CORVANIA)]


def test_categories_come_from_titles_or_else_from_text(write):
    untitled = write("untitled.xml", BREVIA.read_text().replace("title=", "note="))
    titled, predicted = (jurigraph.inspect(path)["articles"] for path in (BREVIA, untitled))
    assert [(each[4]["category"], each[4]["predicted"]) for each in (titled, predicted)] == [
        ("Expropriation", False),
        ("Expropriation", True),
    ]
    assert predicted[5]["category"] == "Transfers"


def test_the_graph_holds_the_judges_verdicts(demo):
    edges = demo.query(
        "MATCH (a)-[d:DIFFERS_FROM]->(b) RETURN a.text AS a, b.text AS b, d.label AS label, d.confidence AS confidence"
    )
    assert set(edges["label"]) == {"stylistic", "relevant"}
    assert (
        jurigraph.judge(edges.select("b", "a").rows())
        .select("label", "confidence")
        .equals(edges.select("label", "confidence"))
    )
    assert demo.query("MATCH (a)-[:DIFFERS_FROM]->(b)-[:DIFFERS_FROM]->(a) RETURN count(*) AS n").item() == 0


def test_a_large_corpus_is_screened_and_its_edges_say_so(demo, demo_copy, monkeypatch, write):
    edges = "MATCH (a)-[d:DIFFERS_FROM]->(b) RETURN a.text AS a, b.text AS b, d.label AS label, d.model AS model"
    monkeypatch.setattr("jurigraph.treaties.indexing._MOST_PAIRS_READ", 0)
    demo_copy.ingest(write("new.xml", BREVIA.read_text().replace("six months", "nine months")))
    demo_copy.build()
    screened = demo_copy.query(edges)
    read, unread = (screened.filter(pl.col("model").str.ends_with("-screen") == flag) for flag in (False, True))
    assert set(unread["label"]) == {"relevant"}
    assert read["label"].equals(jurigraph.judge(read.select("a", "b").rows())["label"])
    assert set(read["model"]) == set(demo.query(edges)["model"])


QUERIES = {
    "treaty-differences": {"treaty": BREVIA.stem, "other": CORVANIA.stem},
    "clause-variants": {"category": "expropriation"},
    "clause-timeline": {"category": "expropriation", "country": "xal"},
    "clause-origin": {"text": "OBSERVE any obligation"},
    "country-outliers": {"country": "XAL"},
    "category-trend": {"category": "Transfers"},
    "network": {"subject": "Employment"},
}


def test_treaty_queries(demo):
    found = {name: demo.query(name, parameters) for name, parameters in QUERIES.items()}
    assert ["quantity"] in found["treaty-differences"]["kinds"].to_list()
    assert found["clause-variants"].select("treaties", "first_year", "first_treaty").row(0) == (4, 1996, BREVIA.stem)
    assert found["clause-origin"]["new_parties"].to_list() == [["XAL", "XBR"], ["XDU"], ["XES"], ["XFA"]]
    assert found["country-outliers"].filter(pl.col("text").str.contains("UNCITRAL"))["year"].to_list() == [2001]
    assert found["category-trend"]["share"].to_list() == [1] * 6


def test_treaty_queries_agree_on_neo4j(demo, demo_copy, server):
    demo_copy.build(neo4j=server.uri)
    for name, parameters in [*QUERIES.items(), ("treaty-differences", {"treaty": BREVIA.stem})]:
        assert demo_copy.query(name, parameters).rows() == demo.query(name, parameters).rows() != []


def test_changing_one_kind_does_not_recompute_the_other(demo_copy, write):
    def rebuilt():
        return set(demo_copy.build(load=False).filter(outcome="built")["step"])

    demo_copy.ingest(write("new.xml", BREVIA.read_text().replace("six months", "nine months")))
    assert rebuilt() == {"treaty-structure", "treaty-similarity", "sentence-vectors", "treaty-differences"}
    assert demo_copy.similar("new")["id"][0] == BREVIA.stem
    demo_copy.ingest(write("decision.txt", "The appeal is dismissed."))
    assert not any(step.startswith(("treaty", "sentence")) for step in rebuilt())


def test_own_keywords_replace_the_taxonomy(workspace, write):
    workspace.ingest(
        BREVIA,
        write(
            "keywords.csv", "Keyword;Category 3;Category 2\nmarket value;Price;Expropriation\ndelay;Speed;Transfers\n"
        ),
    )
    workspace.build(encoder="trained")
    assert workspace.query("MATCH (:Sentence)-[:MENTIONS]->(t) RETURN t.name AS name")["name"].to_list() == ["Price"]


def test_sentence_vectors_are_cached_by_content(data, tmp_path, monkeypatch):
    from jurigraph.embeddings.encoder import Transformer

    encoded, encode = [], Transformer.encode
    monkeypatch.setattr(Transformer, "encode", lambda self, texts: encoded.append(set(texts)) or encode(self, texts))
    workspace = Workspace(tmp_path)
    for path in (BREVIA, CORVANIA):
        workspace.ingest(path)
        workspace.build(load=False)
    assert encoded[1] and encoded[0].isdisjoint(encoded[1])


def test_categories_on_the_test_treaties(data):
    table = jurigraph.evaluate_categories(
        data / "treaties/edit", data / "treaties/paper/category_configuration_marked.xlsx"
    )
    assert table["accuracy"].item() > 0.96
