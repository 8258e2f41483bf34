"""Judging, aligning and categorising treaties, and their part of the graph."""

import csv
import io

import polars as pl
import pytest
from conftest import cli, cli_json
from hypothesis import given
from hypothesis import strategies as st

import jurigraph
from jurigraph import JurigraphError, Workspace
from jurigraph.sample import SAMPLE
from jurigraph.treaties.judge import load_judge
from jurigraph.treaties.network import MODELS
from jurigraph.treaties.training.edit import LABELS, is_test_treaty, labelled_pairs

BREVIA, CORVANIA = (SAMPLE / f"treaties/fictional-aldermark-{name}.xml" for name in ("brevia-1996", "corvania-2004"))
CLAUSE = (
    "Where a dispute between an investor of the Republic of Chile and the other Contracting Party concerning an "
    "obligation under Article 4(2) is not settled within ten (10) years, that Party shall pay 50 per cent of the "
    "costs and shall submit the dispute to ICSID, except for disputes about taxation."
)
CHANGES = [
    ("ten (10) years", "five (5) years", "quantity"),
    ("ten (10) years", "ten (10) months", "quantity"),
    (" within ten (10) years", "", "quantity"),
    ("50 per cent", "25 per cent", "quantity"),
    ("shall submit", "may submit", "modality"),
    ("shall pay", "shall endeavour to pay", "modality"),
    ("shall pay", "should pay", "modality"),
    ("shall pay", "shall not pay", "negation"),
    ("is not settled", "is settled", "negation"),
    (", except for disputes about taxation", "", "condition"),
    ("taxation", "subsidies", "condition"),
    ("shall pay", "shall, subject to its laws, pay", "condition"),
    ("ICSID", "the International Chamber of Commerce", "procedure"),
]
REWORDINGS = [
    ("ten (10) years", "10 years"),
    ("ten (10) years", "one hundred and twenty months"),
    ("50 per cent", "fifty percent (50%)"),
    ("the Republic of Chile", "the Kingdom of the Netherlands"),
    ("the Republic of Chile", "Japan"),
    ("the Republic of Chile", "the Republic of Aldermark"),
    ("Article 4(2)", "Article IX, paragraph 1 (Expropriation)"),
    ("shall pay", "must pay"),
    ("Contracting Party", "Contracting State"),
    ("ICSID", "the International Centre for Settlement of Investment Disputes"),
    ("obligation", "obligatlon"),
]


def verdict(a, b):
    return jurigraph.judge([(a, b)]).row(0, named=True)


@pytest.mark.parametrize(("old", "new", "kind"), CHANGES)
def test_a_change_of_law_is_relevant_however_similar_the_rest(old, new, kind):
    found = verdict(CLAUSE, CLAUSE.replace(old, new))
    assert found["label"] == "relevant"
    assert kind in found["kinds"]


@pytest.mark.parametrize(("old", "new"), REWORDINGS)
def test_rewording_is_stylistic(old, new):
    assert verdict(CLAUSE, CLAUSE.replace(old, new))["label"] == "stylistic"


def test_unrelated_sentences_are_irrelevant():
    assert verdict(CLAUSE, "Intellectual property rights, goodwill and know-how;")["label"] == "irrelevant"


sentences = st.lists(
    st.sampled_from([*CLAUSE.split(), "(", ")", "a", "half", "Republic", "1,000.5", "may", "²", "İ"]), max_size=25
).map(" ".join)


@given(sentences, sentences)
def test_the_verdict_is_symmetric_and_spans_lie_in_the_text(a, b):
    judge = load_judge()
    forward, backward, same = judge.judge([(a, b), (b, a), (a, a)])
    assert forward == backward
    assert same.label == "stylistic"
    for text, spans in zip(
        (a, b), judge.spans((judge.concepts.encode(a), judge.concepts.encode(b)), ["scope"]), strict=True
    ):
        assert all(0 <= span.start < span.end <= len(text) for span in spans)


def test_another_language_gets_no_verdict():
    with pytest.raises(JurigraphError, match="not English"):
        verdict(*["Chacune des Parties contractantes admet les investissements de la région et les protège."] * 2)


def test_compare_shows_the_differences_and_their_spans():
    comparison = jurigraph.compare(BREVIA, CORVANIA)
    assert comparison.differences["label"].to_list() == ["relevant", "only_a", "relevant", "only_b", "relevant"]
    row = comparison.relevant.row(-1, named=True)
    assert [row[side][span["start"] : span["end"]] for side in "ab" for span in row[f"spans_{side}"]] == [
        "six months",
        "three months",
    ]
    assert (row["article_a"], row["article_b"], row["kinds"]) == ("6", "7", ["quantity"])
    assert set(jurigraph.compare(BREVIA, BREVIA).rows["label"]) == {"identical"}


def test_alignment_follows_a_moved_and_a_split_sentence(write):
    treatment = (
        "Each Party shall accord investors treatment no less favourable than that of investors of any third State."
    )
    first = write(
        "a.txt",
        f"Article 1\nProtection\nInvestments shall enjoy full protection and security. {treatment}\n"
        "Article 2\nCompensation shall equal the market value and shall be freely transferable in a convertible currency.",
    )
    second = write(
        "b.txt",
        "Article 1\nCompensation shall equal the market value. It shall be freely transferable in a convertible currency.\n"
        f"Article 2\nMost-favoured-nation treatment\n{treatment}\nArticle 3\nInvestments shall enjoy full protection and security.",
    )
    assert jurigraph.compare(first, second).rows.select("article_a", "article_b", "label").rows() == [
        ("1", "3", "identical"),
        ("1", "2", "identical"),
        ("2", "1", "stylistic"),
    ]


def test_an_item_that_moves_to_the_exclusions_is_no_longer_the_same(write):
    text = "Article 1\n1. Investment includes:\n(a) shares in a company;\n{}2. Investment does not include:\n(a) trade credits;\n{}"
    item = "(b) public debt securities;\n"
    rows = jurigraph.compare(write("a.txt", text.format(item, "")), write("b.txt", text.format("", item))).differences
    assert rows.height
    assert all("public debt" in (row["a"] or row["b"]) for row in rows.to_dicts())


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


def test_labels_point_into_training_treaties_only(data):
    pairs = jurigraph.shipped_labels(data / "treaties/edit")
    given = pl.read_csv(data / "treaties/legal-pairs.csv")
    part = cli_json("train", "shipped", data / "treaties/edit", "--part", "legal-pairs")
    assert (pl.DataFrame(part, infer_schema_length=None)["a"] == given["a"]).mean() > 0.99
    assert not any(map(is_test_treaty, {*pairs["treaty_a"], *pairs["treaty_b"]}))
    assert "a" not in pl.read_csv(LABELS).columns
    assert sum(path.stat().st_size for path in MODELS.iterdir()) < 25e6


def test_a_retrained_judge_holds_on_unseen_treaties(data):
    import numpy as np

    from jurigraph.treaties.judge import Judge
    from jurigraph.treaties.training.judge import train_judge, treaty_folds

    pairs = labelled_pairs(data / "treaties/edit")
    held = np.equal(treaty_folds(pairs), 0).any(axis=0)
    judge = Judge(train_judge(pairs.filter(~held), dict(np.load(MODELS / "judge.npz"))))
    unseen = pairs.filter(held).filter("sure", set="legal-pairs")
    right = pl.Series([verdict.label for verdict in judge.judge(unseen.select("a", "b").rows())]) == unseen["label"]
    assert right.mean() > 0.85
    assert right.filter(unseen["label"] == "relevant").mean() > 0.89


def test_categories_on_the_test_treaties(data):
    table = jurigraph.evaluate_categories(
        data / "treaties/edit", data / "treaties/paper/category_configuration_marked.xlsx"
    )
    assert table["accuracy"].item() > 0.96


def test_rules_after_the_signatures_are_compared_and_signatures_are_not(write):
    text = "Article 1\nEach Party admits investments.\nDone at {} on 1 May 1999.\nFor the Republic of Chile\n{}\n"
    first = write("a.txt", text.format("Lima", "Ana Soto"))
    second = write(
        "b.txt", text.format("Oslo", "Kari Moe") + "Chile reserves the right to make exceptions for fisheries."
    )
    assert jurigraph.compare(first, second).differences["b"].to_list() == [
        "Chile reserves the right to make exceptions for fisheries."
    ]
