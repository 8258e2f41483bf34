"""Both engines: what queries may not do, and what a load may not lose."""

import gc

import pytest
from conftest import cli

from jurigraph import JurigraphError, Workspace
from jurigraph.graph import embedded
from jurigraph.sample import SAMPLE

COUNT = "MATCH (a:Case)-[r]->(b:Case) RETURN count(r) AS n"
GONE = "fictional-2021-1"


@pytest.fixture(params=["embedded", "neo4j"])
def loaded(request, demo_copy):
    if request.param == "neo4j":
        demo_copy.build(neo4j=request.getfixturevalue("server").uri)
    return demo_copy


@pytest.fixture
def on_neo4j(demo_copy, server):
    demo_copy.build(neo4j=server.uri)
    return demo_copy


def test_queries_cannot_write_or_read_files(loaded, write, monkeypatch):
    url = write("secret.csv", "secret").as_uri()
    refused = [
        "CREATE (:Case {id: 'x'})",
        "MATCH (a:Case) SET a.name = 'x' RETURN a",
        "MATCH (a:Case) DETACH DELETE a",
        "MATCH (a:Case) CALL (a) { REMOVE a.name } RETURN 1",
        f"LOAD CSV FROM '{url}' AS row RETURN row",
        f"WITH 1 AS x load/**/csv FROM '{url}' AS row RETURN row",
        "CALL dbms.listConfig()",
    ]
    before = loaded.query("MATCH (a:Case) RETURN a ORDER BY a.id")["a"].to_list()
    for cypher in refused:
        with pytest.raises(JurigraphError, match="read-only"):
            loaded.query(cypher)
    monkeypatch.setattr("jurigraph.querying.check_query", lambda cypher: None)
    for cypher in refused:
        with pytest.raises(JurigraphError):
            loaded.query(cypher)
    assert loaded.query("MATCH (a:Case) RETURN a ORDER BY a.id")["a"].to_list() == before


def test_ordinary_queries(loaded):
    assert loaded.query("RETURN 'LOAD CSV; CALL x.y()' AS text, $n + 1 AS n", n=1).rows() == [
        ("LOAD CSV; CALL x.y()", 2)
    ]
    assert loaded.query("MATCH (a:Case {id: 'none'}) RETURN a.id, count(a) AS n").columns == ["a.id", "n"]
    assert loaded.query("UNWIND [1, 'a', null] AS x RETURN x")["x"].to_list() == [1, "a", None]
    path = loaded.query(f"MATCH p = (:Case {{id: '{GONE}'}})-[:ABOUT]->() RETURN p")["p"][0]
    assert path[0]["year"] == 2021
    assert path[1:] == [{}, {"name": "Data protection"}]


def test_the_time_limit_holds(loaded):
    endless = "MATCH (a:Case)-[:SIMILAR_TO*9]->(b:Case) WHERE a.year + b.year < 0 RETURN count(*)"
    with pytest.raises(JurigraphError, match="time limit"):
        loaded.query(endless, timeout=0.5)


def test_a_failed_build_leaves_the_last_graph_answering(demo_copy, monkeypatch):
    before = demo_copy.query(COUNT)
    demo_copy.remove(GONE)
    monkeypatch.setattr(embedded, "without_nulls", lambda rows: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        demo_copy.build()
    assert Workspace(demo_copy.path).query(COUNT).equals(before)
    monkeypatch.undo()
    demo_copy.build()
    assert demo_copy.query(COUNT).item() < before.item()


def test_a_reload_keeps_an_analysts_work(on_neo4j, server, write):
    server.run(
        """MATCH (a:Case {id: 'fictional-1998-1'}), (gone:Case {id: $gone})
        MATCH (gone)-[r:SIMILAR_TO {method: 'tfidf', rank: 1}]->(), (a)-[kept:ABOUT]->()
        SET a.note = 'mine', a.ecli = 'mine', a:Favourite, r.note = 'mine', kept.note = 'mine'
        CREATE (a)-[:CITES {note: 'mine'}]->(a), (:Memo {note: 'mine'})-[:ON]->(gone), (:Case {id: 'my own'})""",
        gone=GONE,
    )
    tables = [SAMPLE / name for name in ("cases.csv", "citations.csv", "subjects.csv")]
    shorter = [
        write(t.name, "".join(line for line in t.open() if "2021-1" not in line and "2020-1" not in line))
        for t in tables
    ]
    on_neo4j.remove(GONE, "fictional-2020-1", *tables)
    on_neo4j.ingest(*shorter)
    on_neo4j.build()
    assert server.run("MATCH (a:Favourite:Case) RETURN a.note, a.ecli") == [{"a.note": "mine", "a.ecli": "mine"}]
    noted = server.run("MATCH ()-[r {note: 'mine'}]->() RETURN type(r) AS type ORDER BY type")
    assert [row["type"] for row in noted] == ["ABOUT", "CITES", "RETIRED"]
    assert server.run("MATCH (:Memo)-[:ON]->(n:Retired) RETURN n.id") == [{"n.id": GONE}]
    assert server.run("MATCH (n) WHERE n.id IN ['my own', 'fictional-2020-1'] RETURN n.id") == [{"n.id": "my own"}]
    edges = (
        "MATCH (a:Case)-[s:SIMILAR_TO]->(b) RETURN a.id, b.id, s.method, s.rank, s.score ORDER BY a.id, b.id, s.method"
    )
    local = Workspace(on_neo4j.path)
    local.build()
    assert on_neo4j.query(edges).equals(local.query(edges))


def test_another_workspaces_graph_is_not_overwritten(on_neo4j, server, workspace, write):
    workspace.ingest(write("links.csv", "source,target\na,b\n"))
    with pytest.raises(JurigraphError, match="another workspace"):
        workspace.build(neo4j=server.uri)
    workspace.build(replace=True)
    assert workspace.query(COUNT).item() == 1


def test_a_wrong_password_is_explained(demo, server, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "wrong-password")
    with pytest.raises(JurigraphError, match="NEO4J_PASSWORD"):
        Workspace(demo.path, server.uri).query(COUNT)


def test_a_property_that_is_no_longer_set_leaves_neo4j(on_neo4j, server, write, monkeypatch):
    recalls = "MATCH ()-[s:SIMILAR_TO {method: 'tfidf'}]->(:Case) RETURN count(s.recall) AS n"
    with monkeypatch.context() as patch:
        patch.setattr("jurigraph.embeddings.approximation.LARGEST_EXACT", 10)
        on_neo4j.ingest(write("new.txt", "Cider is admitted to the market."))
        on_neo4j.build("tfidf")
    assert on_neo4j.query(recalls).item() > 0
    on_neo4j.remove("new")
    on_neo4j.build("tfidf")
    assert on_neo4j.query(recalls).item() == 0
    assert server.run("MATCH ()-[r:RETIRED]->() RETURN r") == []


def test_a_graph_opens_again_after_its_last_user_is_collected(demo_copy):
    for turn in range(6):
        assert cli("-w", demo_copy.path, "query", "overlap").exit_code == 0
        if turn % 2:
            gc.collect()
