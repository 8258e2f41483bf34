"""What a lawyer sees of a comparison. No test here rests on the edit model's opinion."""

import io
import re
import shutil
import zipfile
from pathlib import Path

import docx
import pytest
from conftest import cli, cli_json
from lxml import etree, html
from rendering import write_docx

import jurigraph
from jurigraph.ingest.word.package import W

CASES = Path(__file__).parent / "cases"
OURS, THEIRS = CASES / "drafts/ours.docx", CASES / "drafts/theirs.docx"
MOVES = CASES / "drafts/move_a.md", CASES / "drafts/move_b.md"
ALIGNED = CASES / "treaties/align_a.md", CASES / "treaties/align_b.md"
RULES = [
    "Each Party shall admit investments in accordance with its laws.",
    "Each Party shall accord fair and equitable treatment.",
    "Neither Party shall expropriate an investment without compensation.",
    "Each Party shall permit the free transfer of returns.",
    "A dispute may be submitted to arbitration after six months.",
    "This Agreement shall remain in force for ten years.",
]


def terminal(*arguments):
    """The output with its lines joined again."""
    result = cli("compare", *arguments)
    assert result.exit_code == 0, result.output
    return " ".join(result.stdout.split())


def articles(rules, first=1):
    return "".join(f"Article {number}\n{rule}\n" for number, rule in enumerate(rules, first))


def comments_of(content):
    """Each comment of a redline, with the text that it stands around."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    open_ranges, anchors = set(), {}
    for node in etree.fromstring(archive.read("word/document.xml")).iter():
        if node.tag in (f"{W}commentRangeStart", f"{W}commentRangeEnd"):
            open_ranges ^= {int(node.get(f"{W}id"))}
        elif node.tag in (f"{W}t", f"{W}delText"):
            anchors |= {number: anchors.get(number, "") + node.text for number in open_ranges}
    return [(each.text, anchors.get(each.comment_id, "")) for each in docx.Document(io.BytesIO(content)).comments]


@pytest.fixture(scope="module")
def drafts():
    return jurigraph.compare(OURS, THEIRS)


@pytest.fixture(scope="module")
def us_and_dutch(data):
    names = "t2005-90-united-states-of-america-uruguay-bit-2005", "t1989-32-ghana-netherlands-bit-1989"
    return jurigraph.compare(*(data / f"treaties/edit/{name}.xml" for name in names))


def test_every_change_between_versions_is_shown_whole_and_the_weightiest_first(drafts):
    unmarked, place = re.sub(r"\[-|-]|{\+|\+}", "", terminal(OURS, THEIRS)), 0
    page = html.fromstring(drafts.to_html())
    in_sight = page.xpath("//div[contains(@class, 'pair')][not(ancestor::details)]")
    for row, pair in zip(drafts.changes.to_dicts(), in_sight, strict=True):
        for text in filter(None, (row["a"], row["b"])):
            place = unmarked.index(text, place)
            assert text in pair.text_content()
        assert pair.xpath(".//mark") or row["a"] == row["b"]
    assert len(in_sight) > 20
    unchanged = drafts.rows.filter(label="identical")["a"][-1]
    assert unchanged not in unmarked
    assert unchanged in terminal(OURS, THEIRS, "--all")


@pytest.mark.parametrize(
    ("a", "b", "shown", "relevant"),
    [
        ("move_a.md", "move_b.md", "from Article 2, paragraph 2 to Article 3, paragraph 2", "This Article does not"),
        ("move_a.md", "move_b.md", "Relevant (scope): moved to another list", "government bonds"),
        ("closing_a.md", "closing_b.md", "the German text prevailing+}", None),
        ("parts_a.docx", "parts_b.docx", "{+Non-binding Guidelines+}", None),
        ("parts_a.docx", "parts_b.docx", "subject to the exclusion of the mining sector+}", None),
        ("parts_a.docx", "parts_b.docx", "[-Fisheries-] | Article 1", None),
        ("parts_a.docx", "parts_b.docx", "{+[two] [three] years+}", "[two] [three]"),
        ("table-a.docx", "table-b.docx", "days | [-90-] B: Waiting period in days | {+180+}", "| 180"),
        ("strike-a.docx", "strike-b.docx", "[-[struck out:", "[struck out: not]"),
    ],
)
def test_the_hard_drafts(a, b, shown, relevant):
    """`relevant` is in a row that a rule flags, whatever the model says."""
    files = CASES / "drafts" / a, CASES / "drafts" / b
    assert shown in terminal(*files)
    if relevant:
        assert any(relevant in f"{row['a']} {row['b']}" for row in jurigraph.compare(*files).differences.to_dicts())


def test_a_doubled_tail_is_reported_and_is_no_difference():
    shown = terminal(CASES / "treaties/dup_a.xml", CASES / "treaties/dup_b.xml")
    assert "Nothing differs" in shown
    assert re.findall(r"The file of (.) has the end of 1 paragraph written twice", shown) == ["A"]


def test_a_protocols_item_names_the_article_that_it_qualifies(write):
    original = CASES / "treaties/protocol_date.md"
    shown = terminal(original, write("b.md", original.read_text().replace("1993", "1995")))
    assert re.search(r"{\+[^+]*1995\+}.*Qualifies Article 2\b", shown)


def test_a_changed_definition_names_the_articles_that_use_it(write):
    text = articles(['"Returns" means amounts yielded within six months.', *RULES])
    shown = terminal(write("a.txt", text), write("b.txt", text.replace("within six", "within two")))
    assert "The term “Returns” is used in Article 5" in shown
    assert "Relevant (quantity): a period differs — “six months” → “two months”" in shown


def test_inserted_words_and_sentences_are_marked(write):
    changed = [RULES[0].replace("admit", "admit lawful"), *RULES[1:], "Taxes are outside this Agreement."]
    files = write("a.txt", articles(RULES)), write("b.txt", articles(changed))
    assert re.findall(r"{\+(.*?)\+}", terminal(*files))[1:] == ["Taxes are outside this Agreement.", "lawful"]
    page = html.fromstring(jurigraph.compare(*files).to_html())
    assert page.xpath("//mark/text()") == ["Taxes are outside this Agreement.", "lawful"]
    assert page.xpath("//span[@class='gap']/parent::*/text()")[0] == "Each Party shall admit"


@pytest.mark.parametrize("title", ["", " Rule {}"])
def test_a_long_run_of_new_numbers_is_one_line(write, title):
    rules = [f"{title.format(name)}\n{rule}" for name, rule in zip("ABCDEF", RULES, strict=True)]
    a, b = ("".join(f"Article {n}{rule}\n" for n, rule in enumerate(each, 1)) for each in (rules, rules[1:]))
    assert "Articles: 2 → 1, 3 → 2, 4 → 3, 5 → 4, 6 → 5" in terminal(write("a.txt", a), write("b.txt", b))


def test_a_guessed_kind_is_not_stated_as_a_fact():
    edit = {"a": "all", "b": "any", "label": "relevant", "kind": "scope", "start_a": 0}
    assert jurigraph.describe_edits([edit | {"reason": "not found harmless"}, edit | {"reason": "who is covered"}]) == [
        "Relevant (scope): who is covered — “all” → “any”",
        "Relevant (perhaps scope): not found harmless — “all” → “any”",
    ]


def test_counterparts_of_different_treaties_stand_side_by_side(monkeypatch):
    rows = jurigraph.compare(*ALIGNED).rows
    assert rows.select("article_a", "article_b").rows()[-3:] == [("1", "1"), ("2", "2"), ("3", "3")]
    monkeypatch.setenv("COLUMNS", "100")
    shown = cli("compare", *ALIGNED, "--all").stdout
    assert max(map(len, shown.splitlines())) == 100
    assert shown.index("Summary by issue") < shown.index("══ Subrogation")
    assert re.search(r"A: Article 3 · Subrogation +│ B: Article 3 · Subrogation", shown)


def test_the_summary_says_who_deals_with_each_issue(us_and_dutch):
    issues = {row["issue"]: row for row in us_and_dutch.issues.to_dicts()}
    assert [issues["Denial of benefits"][name] for name in ("label", "articles_a", "articles_b")] == [
        "only_a",
        ["17"],
        [],
    ]
    assert issues["Umbrella clause"]["label"] == "only_b"
    # The Dutch treaty grants both in the sentence that grants most-favoured-nation treatment.
    assert all("3" in issues[name]["articles_b"] for name in ("National treatment", "Full protection and security"))
    assert any("“ten years” → “fifteen years”" in row["differs_in"] for row in issues.values())


def compared(write, rules_a, rules_b):
    """Two short treaties with other parties."""
    return jurigraph.compare(
        *(
            write(f"{party}.txt", f"Agreement between Germany and {party} on Investment\n{articles(rules)}")
            for party, rules in (("Ghana", rules_a), ("Kenya", rules_b))
        )
    )


def findings(comparison):
    return {line.issue: (line.verdict, line.detail) for line in comparison.view().issues}


def test_the_summary_points_to_an_issue_covered_in_passing_and_else_says_that_none_was_found(write):
    taxes = "Nothing in this Agreement shall impose obligations with respect to taxation measures."
    limit = "No claim may be submitted to arbitration if more than three years have elapsed since the breach."
    denial = "A Party may deny the benefits of this Agreement to a company with no substantial business activities."
    transfers = "Each Party shall permit the free transfer of returns after payment of taxes."
    claims = "An investor may submit a dispute to arbitration after six months."
    found = findings(compared(write, [RULES[3], claims, limit, taxes, denial], [transfers, claims, RULES[5]]))
    assert found["Taxation"] == ("Check", "B may cover it in Article 1")
    assert found["Investor-State: conditions and time limits"] == ("Check", "B may cover it in Article 2")
    assert found["Denial of benefits"] == ("None found in B", "")


@pytest.mark.parametrize(
    "opening, has_issue",
    [("For the purposes of this Agreement:", False), ('"Measure" means any law, regulation or procedure.', True)],
)
def test_a_bare_lead_in_gives_no_issue(write, opening, has_issue):
    definition = '"Investment" means every kind of asset.'
    comparison = compared(write, [f"{opening}\n{definition}", RULES[2]], [definition, RULES[3]])
    assert ("Other definitions" in findings(comparison)) is has_issue


def test_a_sentence_in_another_issues_row_is_no_addition_and_is_shown_beside_its_counterpart(write):
    both = "Each Party shall accord fair and equitable treatment and full protection and security."
    protection = "Investments shall enjoy full protection and security."
    comparison = compared(write, [both, RULES[2]], [RULES[1], RULES[3], protection])
    assert findings(comparison)["Full protection and security"] == ("Check", "in both, but not all compared")
    (section,) = (each for each in comparison.view().sections if each.title == "Full protection and security")
    (entry,) = (entry for block in section.blocks for entry in block.entries)
    assert (entry.a.pieces, entry.b.pieces) == ([(both, None)], [(protection, None)])


def test_different_treaties_fold_but_lose_nothing(us_and_dutch):
    page = html.fromstring(us_and_dutch.to_html())
    assert len(page.xpath("//div[contains(@class, 'pair')][not(ancestor::details)]")) < us_and_dutch.rows.height / 4
    text = page.text_content()
    assert all(row[side] in text for row in us_and_dutch.rows.to_dicts() for side in "ab" if row[side])
    assert {link[1:] for link in page.xpath("//a/@href")} <= set(page.xpath("//@id"))
    folds = page.xpath("//details[@class='folded']")
    assert {len(set(fold.xpath("div/@class"))) for fold in folds} == {1}
    reworded = page.xpath("//details/div[@class='pair stylistic' or @class='pair formality']")
    assert reworded and all(pair.xpath(".//mark") or pair.xpath(".//li") for pair in reworded)


def test_the_redline_comments_on_each_relevant_edit_at_its_words(drafts):
    comments = comments_of(drafts.to_docx())
    edits = [edit for edits in drafts.relevant["edits"] for edit in edits if edit["label"] == "relevant"]
    lone = drafts.differences.height - drafts.relevant.height
    assert len(comments) == len(edits) + lone
    assert any("Only in A" in text and "bonds, debentures and loans" in anchor for text, anchor in comments)
    assert any("only one text names the State" in text and "Republic of Aldor" in anchor for text, anchor in comments)


def test_a_comment_on_a_move_stands_at_the_moved_sentence():
    moves = [anchor for text, anchor in comments_of(jurigraph.compare(*MOVES).to_docx()) if "moved" in text]
    assert moves == ["government bonds;", "This Article does not apply to taxation measures."]


def test_output_writes_a_file_and_still_prints(tmp_path):
    result = cli("compare", *MOVES, "--output", tmp_path / "redline.docx")
    assert "moved to another article" in result.stdout
    assert f"Wrote {tmp_path / 'redline.docx'}" in result.stderr
    assert comments_of((tmp_path / "redline.docx").read_bytes())
    assert cli_json("compare", *MOVES, "--output", tmp_path / "report.HTML")
    assert (tmp_path / "report.HTML").read_text() == jurigraph.compare(*MOVES).to_html()


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("redline.pdf", "end its name in .docx"),
        ("missing/redline.docx", "there is no folder"),
        ("folder.docx", "it is a folder"),
        ("folder.docx/../ours.docx", "one of the two treaties"),
    ],
)
def test_a_wrong_output_is_refused_before_the_treaties_are_read(tmp_path, name, why):
    (tmp_path / "folder.docx").mkdir()
    result = cli("compare", shutil.copy(OURS, tmp_path), tmp_path / "absent.docx", "--output", tmp_path / name)
    assert result.exit_code == 1
    assert why in result.stderr


def test_save_does_not_overwrite_a_treaty(tmp_path):
    a = write_docx(tmp_path / "a.docx", articles(RULES).splitlines())
    with pytest.raises(jurigraph.JurigraphError, match="one of the two treaties"):
        jurigraph.compare(a, a).save(a)


def test_text_stays_text(write):
    text = articles([*RULES, "It is <b>so</b> \x1b[31m{{ 7 * 7 }} [bold] for six months."])
    files = write("<i>.txt", text), write("b.txt", text.replace("for six", "<img src=x> for two"))
    assert "\x1b" not in terminal(*files)
    page = html.fromstring(jurigraph.compare(*files).to_html())
    assert not page.xpath("//i | //img | //*[@class='text']/b")
    assert "{{ 7 * 7 }} [bold] <img src=x>" in page.text_content()


def test_judge_tells_its_edits_in_words(write):
    pairs = write("pairs.csv", "a,b\nIt shall be paid within six months.,It shall be paid within two months.\n")
    assert "Relevant (quantity): a period differs — “six months” → “two months”" in cli("judge", pairs).stdout
    assert cli_json("judge", pairs)[0]["edits"][0]["b"] == "two months"
