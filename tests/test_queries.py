"""Every case-law query gives the same rows on the embedded engine, on Neo4j, and without Cypher."""

import networkx as nx
import polars as pl
import pytest
from conftest import cli_json
from plain_queries import PlainQueries
from polars.testing import assert_frame_equal

from jurigraph import JurigraphError, Workspace
from jurigraph.graph.assembly import assemble

SUBJECT, CASE = "public health", "62003CJ0453"
SOME = [CASE, "61988CJ0070", "62012CJ0131"]
CALLS = [
    ("overlap", {}),
    ("overlap", {"direction": "out", "top": 5}),
    ("overlap", {"by_subject": True}),
    ("overlap", {"subject": SUBJECT, "method": "ngram"}),
    ("overlap", {"cases": SOME}),
    ("rank-position", {}),
    ("rank-position", {"cases": SOME, "direction": "out"}),
    ("citation-count", {}),
    ("citation-count", {"earlier": True, "subject": SUBJECT}),
    ("consensus", {}),
    ("consensus", {"direction": "out", "top": 3}),
    ("cross-topic", {}),
    ("cross-topic", {"subject": SUBJECT}),
    ("indirect-overlap", {}),
    ("similar-uncited", {"method": "tfidf"}),
    ("similar-uncited", {"method": "law2vec_200", "earlier": True}),
    ("cited-dissimilar", {}),
    ("cited-dissimilar", {"method": "bm25", "subject": SUBJECT}),
    ("landmarks", {}),
    ("landmarks", {"subject": SUBJECT}),
    ("neighbourhood", {"case": CASE}),
]


@pytest.fixture(scope="module")
def paper_lists(data, tmp_path_factory):
    """The paper's file has no ranks. Row order stands in for them, which the hits do not depend on."""
    lists = pl.read_csv(data / "cjeu/paper/results4plot.csv").filter("similarity_link")
    path = tmp_path_factory.mktemp("lists") / "lists.csv"
    lists.select("source", "target", "method", rank=pl.int_range(1, pl.len() + 1).over("method", "source")).write_csv(
        path
    )
    return path


@pytest.fixture(scope="module")
def real(data, paper_lists, tmp_path_factory):
    """All citations, the paper's lists, and the texts of three subjects."""
    cjeu = data / "cjeu"
    subjects = pl.read_csv(cjeu / "subjects.csv")
    ids = subjects.filter(pl.col("subject").is_in([SUBJECT, "Data protection", "Social Policy"]))["source"].unique()
    workspace = Workspace(tmp_path_factory.mktemp("real"))
    texts = [cjeu / f"texts/full_text_{case}.txt" for case in ids]
    workspace.ingest(*texts, cjeu / "cases.csv", cjeu / "citations.csv", cjeu / "subjects.csv", paper_lists)
    workspace.build(["tfidf", "ngram", "jaccard", "bm25"])
    return workspace


@pytest.fixture(scope="module")
def graph(real):
    return assemble(real._snapshot())


@pytest.fixture(scope="module", params=["embedded", "neo4j"])
def loaded(request, real):
    if request.param == "embedded":
        return real
    server = request.getfixturevalue("neo4j_process")
    server.wipe()
    workspace = Workspace(real.path, server.uri)
    workspace.build("tfidf")
    return workspace


@pytest.mark.parametrize(("name", "parameters"), CALLS, ids=str)
def test_query_matches_the_plain_computation(loaded, graph, name, parameters):
    expected = getattr(PlainQueries(graph, **parameters), name.replace("-", "_"))()
    assert expected.height
    assert_frame_equal(loaded.query(name, parameters), expected, check_column_order=False, check_dtypes=False)


def test_imported_lists_never_mix_with_computed_ones(real):
    cases = dict(real.query("overlap").select("method", "cases").rows())
    assert cases["jaccard-imported"] == 177
    assert cases["jaccard"] > 800


def test_network_measures_match_networkx(graph):
    cases = graph.nodes["Case"]
    network = nx.DiGraph(graph.edges[0].rows.select("source", "target").rows())
    network.add_nodes_from(cases["id"])
    assert dict(cases.select("id", "citation_count").rows()) == dict(network.in_degree())
    assert dict(cases.select("id", "pagerank").rows()) == pytest.approx(
        nx.pagerank(network, tol=1e-13, max_iter=500), rel=1e-4
    )
    communities = cases.group_by("community").agg("id")["id"].to_list()
    assert nx.community.modularity(network.to_undirected(), communities) > 0.65


def test_the_papers_lists_give_the_papers_hits(data, paper_lists, workspace):
    workspace.ingest(paper_lists, data / "cjeu/paper/all_cases_citations.csv")
    workspace.build()
    hits = [423, 374, 365, 156, 154, 116, 46, 31, 29]
    assert workspace.query("overlap")["hits"].to_list() == hits
    study = cli_json("-w", workspace.path, "evaluate", "overlap", "--sample", data / "cjeu/paper/sampled_cases.csv")
    assert [row["hits"] for row in study] == hits
    assert study[0]["paper_share"] == pytest.approx(0.396, abs=0.002)


def test_quantile_samples_have_the_papers_sizes(real):
    table = real.evaluate_overlap(subjects=["social policy", "Data Protection"], by_subject=True).filter(method="tfidf")
    assert dict(table.select("subject", "cases").rows()) == {"all": 114, "Social Policy": 85, "Data protection": 29}


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"subject": "Employmint"}, "Employment"),
        ({"method": "tf-idf"}, "tfidf"),
        ({"cases": "fictional-1"}, "No case"),
        ({"direction": "in"}, "either or out"),
        ({"topp": 3}, "no parameter"),
    ],
)
def test_a_misspelling_is_an_error_not_an_empty_table(demo, parameters, message):
    with pytest.raises(JurigraphError, match=message):
        demo.query("overlap", parameters)
