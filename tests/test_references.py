import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jurigraph.references import find_references, has_lost_numbers, masked

EXAMPLES = [
    ("Case 26/62 Van Gend en Loos [1963] ECR 1", ["61962CJ0026"]),
    ("in Case 120-78, the Court", ["61978CJ0120"]),
    ("JUDGMENT IN CASE 6/64 COSTA (1964) ECR 585", ["61964CJ0006"]),
    ("Google Spain, C‑131/12, EU:C:2014:317", ["62012CJ0131"]),
    ("Case T-201/04 Microsoft and Case F-1/05", ["62004TJ0201", "62005FJ0001"]),
    ("Joined Cases C-402/05 P and C-415/05 P Kadi", ["62005CJ0402"]),
    ("Joined Cases 56 and 58/64 Consten", ["61964CJ0056"]),
    ("Simmenthal, 106/77, EU:C:1978:49", ["61977CJ0106"]),
    ("ECLI:EU:C:2014:317 and EU:T:2007:289", ["ECLI:EU:C:2014:317", "ECLI:EU:T:2007:289"]),
    ("C\u00ad131/12, Case C-\n362/14 and EU:C:\n2020:559", ["62012CJ0131", "62014CJ0362", "ECLI:EU:C:2020:559"]),
    ("orders of 1 May 2010, A, C-1/09; and of 2 May 2011, B, C-2/10", ["62009CO0001", "62010CO0002"]),
    ("the order in Case C-1/09; judgment in Case C-2/10", ["62009CO0001", "62010CJ0002"]),
    ("in order to comply with Case C-1/09", ["62009CJ0001"]),
    ("Opinion of Advocate General Bot in Schrems (C‑362/14, EU:C:2015:627)", [None]),
    ("an action registered as Case T-1/20", [None]),
    ("In an action for damages, the Court held in Case 26/62 that", ["61962CJ0026"]),
    ("Case C-7/23, currently pending", [None]),
    ("Directive 95/46, Regulation No 1408/71, Decision 2000/520/EC, OJ C 364/01", []),
    ("Case 26/Van Gend and Case C-221/[2003] ECR I-1007", []),
]


@pytest.mark.parametrize(("text", "targets"), EXAMPLES)
def test_targets(text, targets):
    assert [reference.target for reference in find_references(text)] == targets


def test_a_reference_carries_its_span_members_and_pinpoints():
    text = "See Valenza, C‑302/11 to C‑305/11, EU:C:2012:646, paragraphs 43 to 45 and 50, on that."
    (found,) = find_references(text)
    assert text[found.start : found.end] == "C‑302/11 to C‑305/11, EU:C:2012:646"
    assert found.case_numbers == ("C-302/11", "C-303/11", "C-304/11", "C-305/11")
    assert (found.ecli, found.cited_paragraphs) == ("ECLI:EU:C:2012:646", (43, 44, 45, 50))


@given(
    st.lists(
        st.sampled_from(
            ["Case ", "Cases ", "C-", "T‑", "26", "/", "62", "-", " and ", " to ", ", ", "EU:C:", "2014:", " P", "\n"]
        )
    )
)
def test_spans_are_ordered_and_within_the_text(pieces):
    text, done = "".join(pieces), 0
    for found in find_references(text):
        assert done <= found.start < found.end <= len(text)
        done = found.end


@pytest.mark.parametrize(
    "reference",
    [
        "(judgment of 13 May 2014, Google Spain, C‑131/12, EU:C:2014:317, paragraph 52)",
        "as in Case C-221/Lindqvist v Sweden [2003] ECR I-1007, paragraph 7",
        "as in Case 26/62 Van Gend en Loos [1963] ECR 1",
        "as in Bosman, cited above, paragraph 5",
        "as in Simmenthal, 106/77, EU:C:1978:49",
    ],
)
def test_masking_leaves_no_number_and_no_name(reference):
    left = pl.select(masked(pl.lit(f"the operator is a controller {reference} and must act"))).item()
    assert left.startswith("the operator is a controller")
    assert left.endswith("and must act")
    assert left == left.lower()
    assert not any(character.isdigit() for character in left)


def test_damaged_texts_are_told_from_whole_ones(data):
    texts = sorted((data / "cjeu/texts").iterdir())[::50]
    assert all(has_lost_numbers(path.read_text()) for path in texts)
    assert not has_lost_numbers((data / "cjeu/pages/61986CJ0062.ENG.txt").read_text())
    assert not has_lost_numbers("See Case C-131/12.")
