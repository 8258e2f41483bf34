"""The judge: its verdicts on edits, what holds for any two sentences, and its training."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from conftest import cli_json
from hypothesis import given
from hypothesis import strategies as st

import jurigraph
from jurigraph import JurigraphError
from jurigraph.treaties.judge import Judge, load_judge
from jurigraph.treaties.judge.edit_model import EditModel
from jurigraph.treaties.judge.pair_model import PairModel
from jurigraph.treaties.judge.weighing import WEIGHING_FILE, Weighing
from jurigraph.treaties.network import MODELS
from jurigraph.treaties.training.edit import LABELS, is_test_treaty, labelled_pairs
from jurigraph.treaties.training.edit_labels import MEASURING, WEIGHING, edits_as_pairs, written_edits
from jurigraph.treaties.training.judge import Lessons, edit_scores, train_judge, treaty_folds

EDITS = pl.read_csv(Path(__file__).parent / "cases/drafts/edits.csv")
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
    ("taxation", "subsidies", "scope"),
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
    ("Article 4(2)", "paragraph 2 of Article IV"),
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


def test_another_language_gets_no_verdict():
    with pytest.raises(JurigraphError, match="not English"):
        verdict(*["Chacune des Parties contractantes admet les investissements de la région et les protège."] * 2)


@pytest.mark.parametrize(
    ("sentence", "old", "new", "reason"),
    [
        ("The investor shall pay the Party.", "investor shall pay the Party", "Party shall pay the investor", "changed places"),
        ("Chile shall notify Sweden.", "Chile shall notify Sweden", "Sweden shall notify Chile", "another State"),
        ("The arbitration shall be held in Switzerland.", "Switzerland", "Singapore", "another State"),
        ("This Agreement does not apply to Hong Kong.", "Hong Kong", "Macao", "territory"),
        ("Each Contracting Party shall publish its laws.", "Each Contracting Party", "Germany", "names the State"),
        ("Article 3 does not apply to taxation.", "3", "5", "another number is referred to"),
        ("A Party may delay dividends and royalties which are taxed.", "royalties", "royalties,", "a comma"),
        ("Claims are barred after three years.", "three years", "[three] years", "square brackets"),
        ("The cap is USD 1,000,000.", "USD", "AUD", "another currency"),
        ("Either party to the dispute may submit it.", "party", "Contracting Party", "may be the investor"),
        ("Done at Bonn on the 13th day of May 1999.", "13th", "14th", "a number or date"),
    ],
)  # fmt: skip
def test_a_rule_gives_the_reason(sentence, old, new, reason):
    found = verdict(sentence, sentence.replace(old, new))
    assert found["label"] == "relevant"
    assert any(reason in edit["reason"] for edit in found["edits"] if edit["label"] == "relevant")


def test_each_edit_has_its_own_verdict():
    found = verdict(CLAUSE, CLAUSE.replace("shall pay", "must pay").replace("ten (10) years", "two years"))
    assert [(edit["a"], edit["b"], edit["label"], edit["kind"]) for edit in found["edits"]] == [
        ("ten (10) years", "two years", "relevant", "quantity"),
        ("shall", "must", "stylistic", None),
    ]


def test_the_edits_that_were_once_folded_away():
    is_right = jurigraph.judge(EDITS.select("a", "b").rows())["label"] == EDITS["label"]
    assert is_right.filter(EDITS["label"] == "relevant").mean() >= 0.97
    assert is_right.filter(EDITS["label"] == "stylistic").mean() >= 0.8


@given(sentences, sentences)
def test_the_verdict_is_symmetric_and_its_edits_turn_one_sentence_into_the_other(a, b):
    forward, backward, same = load_judge().judge([(a, b), (b, a), (a, a)])
    assert forward[:3] == backward[:3]
    assert (same.label, same.edits) == ("stylistic", [])
    assert (forward.label == "stylistic") == all(edit.label == "stylistic" for edit in forward.edits)
    for edit in reversed(forward.edits):
        assert (a[edit.start_a : edit.end_a], b[edit.start_b : edit.end_b]) == (edit.a, edit.b)
        a = a[: edit.start_a] + edit.b + a[edit.end_a :]
    assert "".join(a.split()) == "".join(b.split())


def test_a_verdict_does_not_depend_on_the_other_pairs():
    pairs, judge = EDITS.select("a", "b").rows()[::12], load_judge()
    assert judge.judge(pairs) == [judge.judge([pair])[0] for pair in pairs]


def test_screening_folds_nothing_that_reading_would_flag():
    pairs, judge = EDITS.select("a", "b").rows(), load_judge()
    screened = list(judge.screen(pairs))
    assert {is_read for _, is_read in screened} == {True, False}
    for (quick, is_read), full in zip(screened, judge.judge(pairs), strict=True):
        assert quick == full if is_read else quick.label == "relevant"


def test_labels_that_teach_point_into_training_treaties_only(data):
    pairs, edits = jurigraph.shipped_labels(data / "treaties/edit"), pl.read_csv(MODELS / "edits.csv")
    given = pl.read_csv(data / "treaties/legal-pairs.csv")
    part = cli_json("train", "shipped", data / "treaties/edit", "--part", "legal-pairs")
    assert (pl.DataFrame(part, infer_schema_length=None)["a"] == given["a"]).mean() > 0.99
    for table in (pairs, pl.read_csv(MODELS / "marks.csv")):
        assert not any(map(is_test_treaty, {*table["treaty_a"], *table["treaty_b"]}))
    assert all(is_test_treaty(treaty) == (use == MEASURING) for treaty, use in edits["treaty", "set"].unique().rows())
    assert "a" not in pl.read_csv(LABELS).columns


def test_the_shipped_models_are_small():
    assert sum(path.stat().st_size for path in MODELS.iterdir()) < 60e6


def test_edits_of_test_treaties(data):
    edits = edits_as_pairs(written_edits(data / "treaties/edit").filter(set=MEASURING))
    shares = dict(edit_scores(load_judge(), edits).select("pairs", "accuracy").rows())
    assert shares["legal, alone"] >= 0.95
    assert shares["legal, among rewordings"] >= 0.9
    assert shares["harmless"] >= 0.75


def test_a_retrained_judge_holds_on_unseen_treaties(data):
    pairs, edits = labelled_pairs(data / "treaties/edit"), written_edits(data / "treaties/edit").filter(set=WEIGHING)
    # Few pairs for the edit model to read, since that takes most of the time.
    pairs = pairs.filter((pl.col("set") == "further") | (pl.int_range(pl.len()) % 5 == 0))
    held, edit_model = np.equal(treaty_folds(pairs), 0).any(axis=0), EditModel(MODELS)
    lessons = Lessons.read(
        pairs.filter(~held),
        edits_as_pairs(edits.gather_every(8)),
        Weighing.read(MODELS / WEIGHING_FILE).variants,
        edit_model,
    )
    arrays, weighing = train_judge(lessons, dict(np.load(MODELS / "judge.npz")))
    unseen = pairs.filter(held).filter("sure", set="legal-pairs")
    verdicts = Judge(PairModel(arrays), edit_model, weighing).judge(unseen.select("a", "b").rows())
    is_right = pl.Series([verdict.label for verdict in verdicts]) == unseen["label"]
    assert is_right.mean() > 0.8
    assert is_right.filter(unseen["label"] == "relevant").mean() > 0.88
