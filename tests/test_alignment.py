"""Pairing the clauses of two versions of one text, and of two different treaties."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jurigraph.ingest.documents import read_treaty
from jurigraph.treaties.alignment import ISSUES, OTHER, Clause, Match, align
from jurigraph.treaties.alignment.issues import JOBS
from jurigraph.treaties.alignment.jobs import JobClassifier
from jurigraph.treaties.alignment.protocols import qualified_articles
from jurigraph.treaties.concepts import Concepts
from jurigraph.treaties.network import MODELS
from jurigraph.treaties.training.edit import is_test_treaty
from jurigraph.treaties.training.jobs import JOB_LABELS, LabelledTreaty, clauses_of, fit_jobs

CASES = Path(__file__).parent / "cases"
CONCEPTS = Concepts(np.load(MODELS / "judge.npz"))
GHANA = "Agreement between Germany and Ghana on Investment"
KENYA = "Agreement between Germany and Kenya on Investment"
ADMISSION = "Each Party shall admit investments in accordance with its laws."
TREATMENT = "Each Party shall accord fair and equitable treatment to investments."
TRANSFERS = "Each Party shall permit the free transfer of funds."
AWARD = "The award shall be final and binding."
DURATION = "This Agreement shall remain in force for ten years."
BY_INVESTOR = "An investor may submit the dispute to the International Centre for Settlement of Investment Disputes."
BY_STATES = (
    "Disputes between the Contracting Parties on the interpretation of this Agreement go to an arbitral tribunal."
)
VALUE = "Compensation shall equal the market value of the investment"
INTEREST = "include interest at a commercial rate until the date of payment."


def treaty(*articles, title=GHANA, part="article"):
    """The title is clause 0. An article is a sentence or a list of them."""
    clauses = [Clause(title, "", 0, "", "Title", "title")]
    for position, texts in enumerate(articles, 1):
        clauses += [Clause(text, "", position, "", "", part) for text in ([texts] if isinstance(texts, str) else texts)]
    return clauses


@cache
def case(name):
    return clauses_of(read_treaty(CASES / name))


def aligned(a, b):
    return align(a, b, CONCEPTS)


def one_to_one(*pairs):
    return [Match((i,), (j,)) for i, j in pairs]


def in_place(count):
    return one_to_one(*((at, at) for at in range(count)))


def renamed(clauses, old, new):
    return [clause._replace(text=clause.text.replace(old, new)) for clause in clauses]


sentences = st.sampled_from([ADMISSION, TREATMENT, AWARD, VALUE, INTEREST, f"{VALUE} and {INTEREST}", "Free", "and"])
articles = st.lists(st.lists(sentences | st.text(min_size=1, max_size=8), min_size=1, max_size=5), max_size=5)


@given(articles, articles, st.sampled_from([GHANA, KENYA]), st.sampled_from(["article", "annex"]))
def test_every_clause_has_an_issue_and_at_most_one_row(first, second, title, part):
    a, b = treaty(*first), treaty(*second, title=title, part=part)
    found = aligned(a, b)
    assert found.matches == sorted(found.matches)
    for side, clauses, issues, nearest in (
        (0, a, found.issues_a, found.nearest_a),
        (1, b, found.issues_b, found.nearest_b),
    ):
        cells = [match[side] for match in found.matches]
        matched = [at for cell in cells for at in cell]
        assert len(matched) == len(set(matched))
        assert all(cell == tuple(sorted(cell)) and len({clauses[at].article for at in cell}) == 1 for cell in cells)
        assert len(issues) == len(nearest) == len(clauses)
        assert set(issues) <= set(ISSUES)
        assert all(0 <= each <= 1 for each in nearest)


@given(articles)
def test_a_text_pairs_with_itself_in_place(texts):
    clauses = treaty(*texts)
    found = aligned(clauses, clauses)
    assert found.are_versions
    assert found.matches == in_place(len(clauses))


@given(articles.filter(bool), st.data())
def test_one_edit_leaves_every_sentence_in_place(texts, data):
    old = treaty(*texts)
    at = data.draw(st.integers(0, len(old) - 1))
    new = [*old[:at], old[at]._replace(text=f"{old[at].text} unless agreed"), *old[at + 1 :]]
    found = aligned(old, new)
    assert found.are_versions
    assert found.matches == in_place(len(old))


@pytest.mark.parametrize("a, b", [([], []), ([], treaty(AWARD)), (treaty(AWARD), [])])
def test_an_empty_text_has_no_pairs(a, b):
    found = aligned(a, b)
    assert (found.matches, len(found.issues_a), len(found.nearest_b)) == ([], len(a), len(b))


def test_values_swapped_between_lines_of_a_schedule_do_not_pair_with_themselves():
    old, new = (
        treaty(["Wheat", first, "Steel", second, "Timber", "Free", "Cotton", "5%"])
        for first, second in (("Free", "5%"), ("5%", "Free"))
    )
    assert aligned(old, new).matches == in_place(len(old))


def test_near_identical_items_pair_by_their_numbers():
    old, new = ([f"Goods of heading {n} bear {rate} per cent;" for n in range(1000, 1300)] for rate in (4, 5))
    expected = one_to_one((0, 0), *((at, at - 1) for at in range(2, 301)))
    assert aligned(treaty(old), treaty(new[1:])).matches == expected


@pytest.mark.parametrize("added", [[], ["The Secretariat keeps a register of notices."]])
@pytest.mark.parametrize(
    "old, new, is_rewrite",
    [
        (ADMISSION, "Entry of foreign capital is allowed as domestic legislation provides.", True),
        ("Each Party shall publish its laws.", "All legislation must be made publicly available.", True),
        ("For Ghana", "For Ghana, subject to the exclusion of the mining sector", True),
        ("Geneva", "Singapore", True),
        (ADMISSION, "Neither Party shall impose export quotas.", False),
        ("Each Party shall publish its laws.", "Investors shall not offer bribes to officials.", False),
    ],
)
def test_a_replaced_sentence_pairs_only_with_its_rewrite(old, new, is_rewrite, added):
    matches = aligned(treaty([AWARD, old, DURATION]), treaty([AWARD, new, *added, DURATION])).matches
    assert [match for match in matches if 2 in match.a] == one_to_one((2, 2)) * is_rewrite


def test_a_split_or_merged_sentence_is_one_match():
    whole, split = (
        treaty([f"{VALUE} and shall {INTEREST}", AWARD]),
        treaty([f"{VALUE}.", f"It shall {INTEREST}", AWARD]),
    )
    assert aligned(whole, split).matches[1:] == [Match((1,), (1, 2)), Match((2,), (3,))]
    assert aligned(split, whole).matches[1:] == [Match((1, 2), (1,)), Match((3,), (2,))]


def test_a_moved_sentence_pairs_with_itself():
    a, b = case("drafts/move_a.md"), case("drafts/move_b.md")
    pairs = [(a[i], b[j]) for (i,), (j,) in aligned(a, b).matches]
    assert len(pairs) == len(a)
    assert [old.text for old, new in pairs if old.text != new.text] == ["it has exhausted local remedies; or"]
    moved = [old.text for old, new in pairs if old.article != new.article]
    assert moved == ["This Article does not apply to taxation measures."]


def test_of_two_drafts_only_the_deleted_and_the_inserted_sentence_stand_alone():
    a, b = case("drafts/ours.docx"), case("drafts/theirs.docx")
    matches = aligned(a, b).matches
    (deleted,), (inserted,) = (
        [clause.text for at, clause in enumerate(clauses) if not any(at in match[side] for match in matches)]
        for side, clauses in enumerate((a, b))
    )
    assert deleted == "bonds, debentures and loans;"
    assert inserted.startswith("This paragraph does not require treatment beyond")


def test_counterparts_from_different_models_pair_in_any_order():
    a, b = case("treaties/align_a.md"), case("treaties/align_b.md")
    found = aligned(a, [b[0], *reversed(b[1:])])
    assert found.matches == one_to_one((0, 0), (1, 3), (2, 2), (3, 1))
    assert found.issues_a[1:] == ["Fair and equitable treatment", "Compensation for expropriation", "Subrogation"]
    assert found.further_issues_a[1] == ("Full protection and security",)


def test_the_only_clauses_on_an_issue_pair_without_common_words():
    other = treaty(DURATION, "Investors may repatriate capital and profits without restriction.", title=KENYA)
    assert aligned(treaty(TRANSFERS, AWARD), other).matches == one_to_one((0, 0), (1, 2))


def test_a_bare_word_makes_no_pair_between_treaties():
    a, b = treaty([ADMISSION, "and"], AWARD), treaty(TRANSFERS, [DURATION, "and"], title=KENYA)
    assert aligned(a, b).matches == in_place(1)


def test_the_two_kinds_of_arbitration_are_kept_apart():
    a = treaty([BY_INVESTOR, AWARD], [BY_STATES, AWARD])
    found = aligned(a, treaty([BY_STATES, AWARD], [BY_INVESTOR, AWARD], title=KENYA))
    assert found.matches == one_to_one((0, 0), (1, 3), (2, 4), (3, 1), (4, 2))
    assert found.issues_a[2::2] == ["Investor-State: awards and costs", "State-State: procedure, decision and costs"]


def test_the_costs_of_one_kind_of_arbitration_are_no_counterpart_of_the_others():
    costs = "The tribunal may in its decision direct that a higher proportion of costs be borne by one of the parties."
    a = treaty(BY_INVESTOR, [BY_STATES, costs], TRANSFERS)
    b = treaty([BY_INVESTOR, costs], BY_STATES, DURATION, title=KENYA)
    assert aligned(a, b).matches == one_to_one((0, 0), (1, 1), (2, 3))


def test_a_sentence_of_two_issues_pairs_on_the_first():
    ratified = "This Agreement shall be ratified and shall enter into force on the exchange of instruments."
    both = (
        "This Agreement shall enter into force one month after the Parties have notified each other that their "
        "constitutional requirements have been fulfilled, and shall remain in force for ten years."
    )
    a, b = treaty(ratified, DURATION), treaty(both, TRANSFERS, title=KENYA)
    assert aligned(a, b).matches == aligned(b, a).matches == in_place(2)


def test_a_definition_of_nationals_is_no_counterpart_of_one_of_companies(data):
    a, b = (clauses_of(read_treaty(next((data / "treaties/edit").glob(f"{n}-*")))) for n in ("t1994-118", "t2005-41"))
    (row,) = (match for match in aligned(a, b).matches if any("Germans within" in b[j].text for j in match.b))
    assert [a[i].text.split()[0] for i in row.a] == ['"national"']


def test_a_treaty_on_another_subject_has_no_investment_issue():
    tariffs = "Any dispute over tariffs shall be submitted to an arbitral tribunal."
    air = treaty("Each Party may designate an airline.", [tariffs, AWARD], title="Air Services Agreement")
    assert aligned(air, air).issues_a[1:] == [OTHER] * 3


@pytest.mark.parametrize(
    "item, article",
    [
        ("Ad Article 2", 2),
        ("With respect to Article III, the Parties agree as follows.", 3),
        ("Article 2(1) of the Agreement does not apply to land.", 2),
        ("Article 2(1) of the New York Convention applies.", None),
        ("Article 9 does not apply to land.", None),
    ],
)
def test_a_protocol_qualifies_the_article_that_it_last_named(item, article):
    protocol = [Clause(text, "", 4, "Protocol", "", "annex") for text in (item, "Nor to mines.")]
    found = qualified_articles([*treaty(ADMISSION, TRANSFERS, DURATION), *protocol])
    assert found == ({4: article, 5: article} if article else {})


def test_drafts_are_versions_however_they_are_edited():
    ours = case("drafts/ours.docx")
    thinned = [
        clause._replace(text=" ".join(word for at, word in enumerate(clause.text.split(), 1) if at % 3))
        for clause in ours
    ]
    assert aligned(ours, case("drafts/theirs.docx")).are_versions
    assert aligned(ours, thinned).are_versions
    assert aligned(ours, ours[::-3]).are_versions
    assert aligned(treaty(AWARD), treaty("No appeal lies.")).are_versions


@pytest.mark.parametrize(
    "name, other_name, expected",
    [
        ("Ghana", "Kenya", False),
        ("the Republic of Aldor", "the Republic of Borovia", False),
        ("Guinea", "Guinea-Bissau", False),
        ("the Netherlands", "the Kingdom of the Netherlands", True),
        ("[Country]", "Kenya", True),
    ],
)
def test_other_parties_make_other_treaties(name, other_name, expected):
    model = treaty(ADMISSION, TREATMENT, TRANSFERS, "This Agreement applies to the territory of Ghana.")
    assert aligned(renamed(model, "Ghana", name), renamed(model, "Ghana", other_name)).are_versions is expected


def test_a_name_changed_in_one_place_is_an_edit():
    assert aligned(treaty(ADMISSION, AWARD), treaty(ADMISSION, AWARD, title=KENYA)).are_versions


def test_treaties_from_other_models_are_not_versions_though_their_parties_are_the_same(data):
    old, new = (
        clauses_of(read_treaty(next((data / "treaties/edit").glob(f"*-egypt-switzerland-bit-{year}.xml"))))
        for year in (1973, 2010)
    )
    assert not aligned(old, new).are_versions


def test_the_labels_name_known_jobs_and_no_test_treaty():
    labels = pl.read_csv(JOB_LABELS)
    assert set(labels["jobs"].str.split(";").explode()) == set(JOBS)
    assert not any(map(is_test_treaty, labels["treaty"]))


def test_the_classifier_learns_its_labels():
    words = ["".join(chr(ord("a") + int(digit)) for digit in f"{n:03}") for n in range(len(JOBS))]
    clauses = treaty(*words)[1:]
    labelled = LabelledTreaty("", clauses, {at: [job] for at, job in enumerate(JOBS)}, set())
    margins = JobClassifier(fit_jobs([labelled, labelled])).margins(clauses)
    assert margins.argmax(axis=1).tolist() == list(range(len(JOBS)))
