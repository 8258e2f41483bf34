"""The rows of `compare`: what moved, what a reference or a name means in its treaty, and where each row stands."""

from itertools import pairwise
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import jurigraph
from jurigraph.ingest.documents import read_treaty
from jurigraph.sample import SAMPLE
from jurigraph.treaties.comparison.moves import out_of_order

DRAFTS = Path(__file__).parent / "cases/drafts"
BREVIA, CORVANIA = (SAMPLE / f"treaties/fictional-aldermark-{name}.xml" for name in ("brevia-1996", "corvania-2004"))
TITLE = "Agreement between the Republic of Chile and the Kingdom of Sweden on investment"
ARTICLES = {
    "Definitions": '1. "Investor" means a national of a Party.\n2. "Returns" means profits and dividends.',
    "Treatment": "1. Each Party shall accord investors fair and equitable treatment.\n"
    "2. Each Party shall accord treatment no less favourable than it accords to any third State.\n"
    "3. Paragraph 2 does not apply to customs unions.",
    "Expropriation": "Neither Party shall expropriate an investment without prompt compensation.",
    "Transfers": "Each Party shall permit the free transfer of returns in a convertible currency.",
    "Disputes": "An investor may submit to arbitration a claim that Article 3 has been breached.\n"
    "Sweden shall notify the tribunal of its agent.",
}


def treaty(articles=ARTICLES, title=TITLE):
    body = (f"## Article {number} {heading}\n{text}" for number, (heading, text) in enumerate(articles.items(), 1))
    return "\n".join([f"# {title}", *body])


@pytest.fixture
def compare(write):
    return lambda a, b: jurigraph.compare(write("a.md", a), write("b.md", b))


def reasons(rows):
    return [edit["reason"] for edits in rows["edits"] for edit in edits]


def test_the_differences_and_their_spans():
    comparison = jurigraph.compare(BREVIA, CORVANIA)
    assert comparison.differences["label"].to_list() == ["relevant", "only_a", "relevant", "only_b", "relevant"]
    row = comparison.relevant.row(-1, named=True)
    flagged = [row[side][span["start"] : span["end"]] for side in "ab" for span in row[f"spans_{side}"] if span["kind"]]
    assert flagged == ["six months", "three months"]
    assert (row["article_a"], row["article_b"], row["kinds"]) == ("6", "7", ["quantity"])
    assert set(jurigraph.compare(BREVIA, BREVIA).rows["label"]) == {"identical"}


def test_all_legal_edits_of_a_counterpartys_draft_are_flagged_and_come_first():
    comparison = jurigraph.compare(DRAFTS / "ours.docx", DRAFTS / "theirs.docx")
    flagged = [edit for edits in comparison.differences["edits"] for edit in edits if edit["label"] == "relevant"]
    labels = comparison.changes["label"].to_list()
    # 19 edits: two are whole sentences, two share a row, and one exchanges two terms.
    assert [labels.count(label) for label in ("relevant", "only_a", "only_b")] == [16, 1, 1]
    assert len(flagged) == 18
    assert set(labels[18:]) == {"stylistic"}


def test_a_reference_is_harmless_only_where_it_follows_its_clause(compare):
    longer = dict(
        [*list(ARTICLES.items())[:2], ("Entry", "Each Party shall admit key personnel."), *list(ARTICLES.items())[2:]]
    )
    followed = compare(treaty(), treaty(longer).replace("that Article 3", "that Article 4"))
    assert followed.relevant.is_empty()
    assert "the reference points to the same clause" in reasons(followed.rows)
    left_behind = compare(treaty(), treaty(longer)).relevant
    assert left_behind["a"].equals(left_behind["b"])
    assert reasons(left_behind) == ["the reference does not point to the same clauses"]


@pytest.mark.parametrize(
    ("old", "new"),
    [("that Article 3", "that Article 4"), ("Paragraph 2", "Paragraph 1"), ("Paragraph 2", "Paragraph 7"), ("Paragraph 2", "Article 2")],
)  # fmt: skip
def test_a_reference_to_another_clause_is_flagged(compare, old, new):
    relevant = compare(treaty(), treaty().replace(old, new)).relevant
    assert reasons(relevant) == ["the reference does not point to the same clauses"]


def test_a_states_name_is_harmless_only_where_it_follows_from_the_parties(compare):
    assert compare(treaty(), treaty().replace("Sweden", "Norway")).differences.is_empty()
    for other in ("Chile", "Norway"):
        relevant = compare(treaty(), treaty().replace("Sweden shall", f"{other} shall")).relevant
        assert reasons(relevant) == ["another State or territory is named"]


def test_a_changed_definition_names_the_articles_that_use_the_term(compare):
    rows = compare(treaty(), treaty().replace("a national", "a resident").replace(" and dividends", "")).changes
    assert sorted(rows.select("term", "used_in_b").rows()) == [("Investor", ["2", "5"]), ("Returns", ["4"])]


def test_a_term_is_found_whichever_party_it_is_said_of(compare):
    draft = treaty().replace('"Investor"', '"Investor of a Party"')
    assert compare(draft, draft.replace("a national", "a resident")).changes["used_in_b"].to_list() == [["2", "5"]]


def test_only_a_rule_folds_a_heading(compare):
    first, second, third = (
        treaty().replace("4 Transfers", f"4 {word} Transfers")
        for word in ("Illustrative", "Exhaustive", "ILLUSTRATIVE")
    )
    assert [compare(first, other).changes["label"].item() for other in (second, third)] == ["relevant", "stylistic"]


def test_moves_between_articles_and_lists():
    moved = jurigraph.compare(DRAFTS / "move_a.md", DRAFTS / "move_b.md").relevant.filter("moved")
    assert moved.select("article_a", "reference_a", "article_b", "reference_b").rows() == [
        ("1", "1(b)", "1", "2(a)"),
        ("2", "2", "3", "2"),
    ]
    assert {"moved to another list", "moved to another article"} <= set(reasons(moved))


def test_a_dotted_reference_names_a_paragraph(compare):
    draft = treaty().replace("that Article 3", "that Article 2.2")
    assert compare(draft, draft.replace("Article 2.2", "Article 2(2)")).differences.is_empty()
    inserted = draft.replace("2. Each Party shall accord", "2. Visas shall be granted.\n3. Each Party shall accord")
    assert compare(draft, inserted.replace("3. Paragraph 2", "4. Paragraph 3")).relevant["article_a"].to_list() == ["5"]


def test_a_note_on_another_sentence_has_moved(compare):
    first, second = (
        f"{treaty().replace(end, f'{end}[^1]')}\n\n[^1]: Taxes are excluded."
        for end in ("equitable treatment.", "third State.")
    )
    assert reasons(compare(first, second).changes) == ["the note belongs to another sentence"]


@pytest.mark.parametrize(("division", "first", "second"), [("Section", "A", "B"), ("Chapter", "I", "II")])
def test_an_article_in_another_section_or_chapter_has_moved(compare, division, first, second):
    draft = treaty().replace("## Article 1", f"# {division} {first} Obligations\n## Article 1")
    a, b = (draft.replace(f"## Article {n}", f"# {division} {second} Procedure\n## Article {n}") for n in (4, 3))
    changes = compare(a, b).changes
    assert (changes["article_a"].to_list(), changes["label"].to_list()) == (["3"], ["relevant"])
    assert reasons(changes) == [f"moved to another {division.lower()}"]


def test_definitions_may_change_places(compare):
    first, second = (line[3:] for line in ARTICLES["Definitions"].split("\n"))
    a, b = (treaty({**ARTICLES, "Definitions": text}) for text in (f"{first}\n\n{second}", f"{second}\n\n{first}"))
    assert compare(a, b).changes["label"].to_list() == ["stylistic"]


def test_articles_in_another_order_have_not_lost_their_sentences(compare):
    order = ["Definitions", "Treatment", "Expropriation", "Disputes", "Transfers"]
    comparison = compare(treaty(), treaty({heading: ARTICLES[heading] for heading in order}))
    assert comparison.differences.is_empty()
    assert comparison.changes.select("reference_a", "article_a", "article_b").rows() == [
        ("heading", "4", "5"),
        ("heading", "5", "4"),
    ]


def test_a_split_sentence_stands_in_one_row(compare):
    split = treaty().replace("returns in a convertible currency.", "returns. It shall be in a convertible currency.")
    assert compare(treaty(), split).changes.select("article_a", "article_b").rows() == [("4", "4")]


def test_a_protocols_item_follows_the_article_that_it_qualifies(compare):
    protocol = (
        "\nDone at Lima on 1 May 1999.\n## Protocol\n### Ad Article 4\nA transfer may be delayed by up to two months."
    )
    rows = compare(treaty(), treaty() + protocol).rows.filter(pl.col("reference_b").ne_missing("heading"))
    position = rows["qualifies_b"].to_list().index("4")
    assert rows.select("article_a", "issue").rows()[position - 1 : position + 1] == [
        ("4", "Transfers"),
        (None, "Transfers"),
    ]


def test_signatures_of_different_treaties_are_formalities_but_a_rule_after_them_is_not(write):
    reservation = "Corvania reserves the right to make exceptions for fisheries."
    a, b = (read_treaty(path) for path in (BREVIA, CORVANIA))
    texts = [
        f"{each.articles[0].text}\n" + "\n".join(f"Article {x.number}\n{x.text}" for x in each.articles if x.number)
        for each in (a, b)
    ]
    first = write("a.txt", f"{texts[0]}\nDone at Lima on 1 May 1999.\nFor the Republic of Brevia\n")
    second = write("b.txt", f"{texts[1]}\nDone at Oslo on 2 June 2004.\nFor the Republic of Corvania\n{reservation}")
    comparison = jurigraph.compare(first, second)
    closing = comparison.rows.filter(category="Closing formula")
    assert not comparison.are_versions
    assert closing.filter(pl.col("label") != "formality").select("label", "b").rows() == [("only_b", reservation)]


def test_every_sentence_of_real_treaties_stands_in_one_row(data):
    paths = sorted((data / "treaties/edit").glob("t199*-bit-*.xml"))[::450]
    for pair in pairwise(paths):
        rows = jurigraph.compare(*pair).rows
        for side, path in zip("ab", pair, strict=True):
            shown = "\n".join(rows[side].drop_nulls())
            sentences = [sentence.text for article in read_treaty(path).articles for sentence in article.sentences]
            assert [text for text in sentences if shown.count(text) < sentences.count(text)] == []


@given(st.permutations(range(7)))
def test_out_of_order_leaves_a_longest_ascending_run(places):
    moved = out_of_order(places)
    kept = [place for position, place in enumerate(places) if position not in moved]
    longest = []
    for position, place in enumerate(places):
        longest.append(1 + max((longest[n] for n in range(position) if places[n] < place), default=0))
    assert (kept, len(kept)) == (sorted(kept), max(longest))
