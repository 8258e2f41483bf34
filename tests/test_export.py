import os
import subprocess
import sys
from pathlib import Path

import networkx as nx
import polars as pl
import pytest
from conftest import cli
from neo4j_server import Neo4jServer

from jurigraph import JurigraphError
from jurigraph.sample import SAMPLE

COUNTS = "MATCH (n) WHERE NOT n:JurigraphLoad OPTIONAL MATCH (n)-[r]->() RETURN count(DISTINCT n) AS nodes, count(r) AS edges"
EXAMPLES = Path(__file__).parents[1] / "examples"


def test_networkx_and_igraph_hold_the_whole_graph(demo):
    network, other = demo.to_networkx(), demo.to_igraph()
    assert (len(network), network.size()) == (other.vcount(), other.ecount()) == demo.query(COUNTS).row(0)
    assert network.nodes["fictional-1998-1"]["year"] == other.vs.find(name="fictional-1998-1")["year"] == 1998


def test_slices(demo):
    citations = demo.to_networkx(relationships=["cites"], subject="Employment")
    assert len(citations) == 9
    assert {kind for _, _, kind in citations.edges(data="relationship")} == {"CITES"}
    assert set(demo.to_igraph(labels=["Case"], methods=["bm25"]).es["method"]) == {"bm25", None}
    one = demo.to_networkx(ids=["fictional-aldermark-brevia-1996"])
    assert {kind for _, kind in one.nodes(data="kind")} == {
        "Treaty",
        "Country",
        "Article",
        "Sentence",
        "Category",
        "Topic",
    }


@pytest.mark.parametrize(("suffix", "read"), [("graphml", nx.read_graphml), ("gexf", nx.read_gexf)])
def test_gephi_formats_read_back(demo, tmp_path, suffix, read):
    assert cli("-w", demo.path, "export", tmp_path / f"graph.{suffix}").exit_code == 0
    network = read(tmp_path / f"graph.{suffix}")
    assert (len(network), network.size()) == demo.query(COUNTS).row(0)
    assert network.nodes["fictional-1998-1"]["label"] == "Orrin Distillers v Canton of Vell"
    with pytest.raises(JurigraphError, match="exists"):
        demo.export(tmp_path / f"graph.{suffix}")


def test_tables_keep_text_as_text(workspace, write, tmp_path):
    workspace.ingest(write("cases.csv", "id,name\na,=SUM(A1)\n"), write("links.csv", "source,target\na,b\n"))
    for form in ("csv", "parquet"):
        workspace.export(tmp_path / form, form)
    assert pl.read_csv(tmp_path / "csv/Case.csv")["name"][0] == "'=SUM(A1)"
    assert pl.read_parquet(tmp_path / "parquet/Case.parquet")["name"][0] == "=SUM(A1)"


def test_neo4j_admin_imports_it_and_a_build_adds_nothing(has_java, demo, demo_copy, tmp_path):
    server = Neo4jServer(tmp_path / "neo4j")
    demo.export(server.home, "neo4j", overwrite=True)
    server.admin("database", "import", "full", "neo4j", "@import.args")
    server.start()
    try:
        demo_copy.neo4j = server.uri
        for name in (
            "overlap",
            "landmarks",
            "MATCH ()-[d:DIFFERS_FROM {label: 'relevant'}]->() RETURN sum(size(d.kinds))",
        ):
            assert demo_copy.query(name).rows() == demo.query(name).rows()
        demo_copy.build()
        assert demo_copy.query(COUNTS).rows() == demo.query(COUNTS).rows()
    finally:
        server.stop()


def test_the_examples_run(demo, tmp_path):
    def run(name, *arguments):
        environment = {**os.environ, "JURIGRAPH_WORKSPACE": str(demo.path)}
        return subprocess.check_output(
            [sys.executable, EXAMPLES / name, *arguments], cwd=tmp_path, env=environment, text=True
        )

    assert "tfidf" in run("overlap_study.py")
    assert "Hit rate by rank" in (tmp_path / "overlap.html").read_text()
    assert "six months" in run("against_a_model.py", *sorted((SAMPLE / "treaties").iterdir())[:2])
    assert "Lucky Star" in run("missed_precedents.py", SAMPLE / "draft.txt")
