"""The readers hand on all of a treaty's text: only running heads and page numbers are left out."""

import random
import re
import time
from collections import Counter
from itertools import chain
from pathlib import Path
from textwrap import fill

import pytest
from conftest import cli
from fpdf import FPDF
from lxml import html
from PIL import Image
from rendering import FORMATS, RUNNING_HEAD, Block, compared_fields, mutated, render, treaty_blocks

from jurigraph import InputError, compare, standalone
from jurigraph.ingest.documents import read_treaty
from jurigraph.ingest.treaties.annexes import ITEM_HEADING
from jurigraph.ingest.treaties.sentences import split_sentences
from jurigraph.treaties.formalities import states_a_rule

CASES = Path(__file__).parent / "cases"
TREATIES = ["t1990-59-morocco-sweden-bit-1990", "t1992-74-finland-lithuania-bit-1992"]


def sentences(treaty):
    return [(each.reference, each.text) for article in treaty.articles for each in article.sentences]


def outline(treaty):
    return [(a.part, a.chapter, a.number, a.title, a.text) for a in treaty.articles]


def words(texts):
    return Counter(re.findall(r"\d+|[^\W\d_]+", " ".join(texts)))


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("name", TREATIES)
def test_any_changed_word_or_number_reaches_the_records(data, tmp_path, name, form):
    blocks, chance = treaty_blocks(data / f"treaties/edit/{name}.xml"), random.Random(name + form)
    fields = compared_fields(read_treaty(render(blocks, tmp_path, form)))
    assert not words(text for block in blocks for text in block.texts) - words(fields)
    assert not any(RUNNING_HEAD in field for field in fields[1:])
    for _ in range(10):
        changed, word = mutated(blocks, chance)
        found = compared_fields(read_treaty(render(changed, tmp_path, form)))
        assert found != fields and word in " ".join(found)


def marked_in_output(a, b, report):
    """What the terminal and the report each give as B's new words or new numbers, with nothing unfolded."""
    printed = " ".join(cli("compare", a, b, "--output", report).stdout.partition("══")[2].split())
    in_sight = html.parse(report).xpath("//div[contains(@class, 'pair')][not(ancestor::details)]")
    marks = [text for pair in in_sight for text in pair.xpath("div[@class='side b']//mark/text()")]
    # A number is no part of its sentence: it stands in a note, or in the place of a row that B alone has.
    notes = " • ".join(text for pair in in_sight for text in pair.xpath("ul/li/text()"))
    places = [
        text for pair in in_sight for text in pair.xpath("self::*[@class='pair only_b']//*[@class='place']/text()")
    ]
    new_number = r"— from [^•]*? to (.*?)(?= •| Relevant| Stylistic| Only in| ══|$)|→ ([^“ ]+)"
    in_terminal = re.findall(rf"{{\+(.*?)\+}}|Only in B (.*?) B:|{new_number}", printed)
    in_report = [marks, places, *re.findall(new_number, notes)]
    return [" ".join(chain.from_iterable(each)).lower() for each in (in_terminal, in_report)]


@pytest.mark.parametrize("form", FORMATS)
def test_any_changed_word_or_number_is_in_the_default_output(data, tmp_path, form):
    chance = random.Random(form)
    for name in TREATIES:
        blocks = treaty_blocks(data / f"treaties/edit/{name}.xml")
        original = render(blocks, tmp_path, form, "a")
        # Any word at all, and then one that is not in a paragraph.
        for kinds in (None, {"chapter", "section", "article", "annex", "row"}):
            changed, word = mutated(blocks, chance, kinds)
            for marked in marked_in_output(original, render(changed, tmp_path, form, "b"), tmp_path / "report.html"):
                assert word.lower() in marked


@pytest.mark.parametrize("form", ["md", "html", "pdf"])
def test_footnotes_stand_where_word_has_them(data, tmp_path, form):
    def notes(treaty):
        found = sentences(treaty)
        return [(found[n - 1][1][-20:], *each) for n, each in enumerate(found) if "footnote" in each[0]]

    blocks = treaty_blocks(data / f"treaties/edit/{TREATIES[1]}.xml")
    expected = notes(read_treaty(render(blocks, tmp_path, "docx")))
    assert len(expected) > 8
    assert notes(read_treaty(render(blocks, tmp_path, form))) == expected


@pytest.mark.parametrize(
    ("a", "b", "only_in_b"),
    [
        (
            "closing_a.md",
            "closing_b.md",
            "Done at Accra on 3 March 2024 in English and German, the German text prevailing.",
        ),
        ("parts_a.docx", "parts_b.docx", "Non-binding Guidelines"),
        ("parts_a.docx", "parts_b.docx", "For Ghana, subject to the exclusion of the mining sector"),
        ("parts_a.docx", "parts_b.docx", "The claim shall be brought within [two] [three] years."),
        ("parts_b.docx", "parts_a.docx", "Fisheries | Article 1"),
        ("table-a.docx", "table-b.docx", "Waiting period in days | 180"),
        ("table-b.docx", "table-a.docx", "Waiting period in days | 90"),
        ("strike-b.docx", "strike-a.docx", "This Article shall [struck out: not] apply to taxation measures."),
    ],
)
def test_the_differences_between_drafts_are_read(a, b, only_in_b):
    in_a, in_b = (compared_fields(read_treaty(CASES / "drafts" / name)) for name in (a, b))
    assert only_in_b in set(in_b) - set(in_a)


def test_a_drafts_footnote_stands_with_its_paragraph():
    (article,) = (each for each in read_treaty(CASES / "drafts/theirs.docx").articles if each.number == "3")
    assert [each.reference for each in article.sentences[:3]] == ["1", "1, footnote 1", "2"]


def test_doubled_tails_are_read_once_in_edit_alone(workspace, write):
    doubled, single = (CASES / f"treaties/dup_{name}.xml" for name in "ab")
    assert read_treaty(doubled).articles == read_treaty(single).articles
    assert workspace.ingest(doubled, single).count("paragraphs", "with their end written twice") == 1
    text = "It shall pay under Article 4.Article 4."
    assert read_treaty(write("a.txt", f"Article 1\n{text}")).text == text
    text = "For the Government of For the Government of"
    assert (
        read_treaty(write("a.xml", f"<treaty><main><conclusion><p>{text}</p></conclusion></main></treaty>")).text
        == text
    )


def test_a_number_at_a_paragraphs_end_does_not_take_the_next_paragraphs():
    article = read_treaty(CASES / "treaties/annex.xml").articles[3]
    assert [(each.reference, each.text[-7:]) for each in article.sentences[1:]] == [("2", "Annex 1"), ("3", "tments.")]


def test_a_protocol_is_an_annex_and_the_date_is_the_treatys():
    treaty = read_treaty(CASES / "treaties/protocol_date.md")
    assert str(treaty.signed) == "1996-12-11"
    assert [article.part for article in treaty.articles[-2:]] == ["closing", "annex"]
    assert treaty.articles[-1].title.startswith("Protocol to the Agreement")


@pytest.mark.parametrize("form", ["txt", "xml"])
def test_a_protocols_items_keep_their_headings(write, form):
    lines = [
        "Protocol",
        "(1) Ad Article 2",
        "(a) Taxes are excluded.",
        "2. With reference to Article 3, loans are included.",
        "3. Both texts are authentic.",
    ]
    attached = "".join(f"<p>{line}</p>" for line in lines)
    source = {
        "txt": "\n".join(["Article 1", "It shall apply.", *lines]),
        "xml": f"<treaty><main><attachments>{attached}</attachments></main></treaty>",
    }
    annex = [article for article in read_treaty(write(f"a.{form}", source[form])).articles if article.part == "annex"]
    assert [(article.title, article.text) for article in annex] == [
        ("Protocol", ""),
        ("(1) Ad Article 2", "Taxes are excluded."),
        (None, "With reference to Article 3, loans are included."),
        (None, "Both texts are authentic."),
    ]
    assert [ITEM_HEADING.match(article.title or article.text)["article"] for article in annex[1:3]] == ["2", "3"]


def test_headings_with_no_text_and_contents_are_kept(write, workspace):
    text = """Agreement on investment
Article 1 Scope ........ 2
Chapter I General
Section A: Rules
Article 1 Scope
It shall apply.
Article 2 [Deleted]
Article 3
Chapter II Reserved
Chapter III
Annex 4"""
    path = write("a.txt", text)
    treaty = read_treaty(path)
    assert outline(treaty)[1:] == [
        ("contents", None, None, None, "Article 1 Scope ........ 2"),
        ("heading", "I: General", None, "Section A: Rules", ""),
        ("article", "I: General", "1", "Scope", "It shall apply."),
        ("article", "I: General", "2", "[Deleted]", ""),
        ("article", "I: General", "3", None, ""),
        ("heading", "II: Reserved", None, None, ""),
        ("annex", "III", None, "Annex 4", ""),
    ]
    assert "Scope" not in treaty.text
    assert standalone.outline([standalone.inspect(path, "treaty")]).height == len(treaty.articles)


def test_edits_nested_headings_and_footnotes(write):
    source = """<treaty><main><body><div type="chapter" num="II" title="Disputes"><div type="section" num="1" title="Investors">
    <div type="article" num="9"><p>1. A claim (4) may be made.</p><p>2. It is final.</p><div type="foot_note">(4) Not for taxes.</div></div>
    </div></div></body><attachments><div type="annex" num="Annex B" title="Conduct"/></attachments></main></treaty>"""
    treaty = read_treaty(write("a.xml", source))
    assert [(a.chapter, a.number, a.title) for a in treaty.articles] == [
        ("II: Disputes", None, "Section 1: Investors"),
        ("II: Disputes", "9", None),
        (None, None, "Annex B: Conduct"),
    ]
    assert [reference for reference, _ in sentences(treaty)] == ["1", "1, footnote 4", "2"]


def test_a_translation_is_kept_but_states_no_rule(write):
    dutch = "De Partijen waarborgen de overmaking van het kapitaal en van de winsten."
    treaty = read_treaty(
        write("a.txt", f"Article 1\nThe Parties shall permit the transfer of capital.\nArtikel 1\n{dutch}")
    )
    assert outline(treaty)[1] == ("translation", None, "1", None, dutch)
    assert dutch not in treaty.text and not states_a_rule("translation", dutch)


def test_enumerators_with_no_text_are_kept():
    found = split_sentences(["1. It shall pay.", "2.", "3. (a) It may appeal:", "– once.", "(b)"], is_wrapped=False)
    assert [each[:2] for each in found] == [
        ("It shall pay.", "1"),
        ("2.", "2"),
        ("It may appeal:", "3(a)"),
        ("once.", "3(a)(–)"),
        ("(b)", "3(b)"),
    ]


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        ("md", "It shall pay <amount> at 2*3*4 to a_b_c.", ["It shall pay <amount> at 2*3*4 to a_b_c."]),
        ("md", "A Party* shall pay ____ under [3](a).", ["A Party* shall pay ____ under [3](a)."]),
        ("md", r"It ***shall*** _pay_ <b>the</b> [fee](http://x.org)\*.", ["It shall pay the fee*."]),
        ("md", "It shall ~~not~~ pay <del>twice</del>.", ["It shall [struck out: not] pay [struck out: twice]."]),
        ("md", "It is so. ~~One. Two. Three.~~", ["It is so.", "[struck out: One. Two. Three.]"]),
        ("md", "It shall pay.\n\n[^9]: Unless it is excused.", ["It shall pay.", "[^9]: Unless it is excused."]),
        ("md", "Sector | Days\n--|--\nMining | 90", ["Sector | Days", "Mining | 90"]),
        ("md", "The days are:\n\n90\n\nThat is all.", ["The days are:", "90", "That is all."]),
        ("txt", "The days are:\n90\nPage 2", ["The days are:", "90", "Page 2"]),
        ("html", "<p>It shall <s>not</s> pay.</p>", ["It shall [struck out: not] pay."]),
        (
            "html",
            "<del><p>One.</p><p>Two.</p></del><p>Three.</p>",
            ["[struck out: One.]", "[struck out: Two.]", "Three."],
        ),
        (
            "html",
            "<style>.x{text-decoration:line-through}</style><p>It is <i class=x>not</i> so.",
            ["It is [struck out: not] so."],
        ),
        ("html", "<p>Top</p><nav>Annex follows.</nav>", ["Top", "Annex follows."]),
    ],
)
def test_only_markup_is_taken_out(write, suffix, source, expected):
    assert [text for _, text in sentences(read_treaty(write(f"a.{suffix}", source)))] == expected


def test_html_lists_count_as_a_browser_does(write):
    source = "<ol start=4><li>It is:<ol type=a start=2><li>this;<li value=5>that.</ol><li>So it is.</ol>"
    assert [reference for reference, _ in sentences(read_treaty(write("a.html", source)))] == ["4", "4(b)", "4(e)", "5"]


def test_plain_text_has_pages_only_where_numbers_count_them(write):
    page = "and the Parties shall\n" * 20
    counted, uncounted = (write(f"{a}{b}.txt", f"{page}2\n{page}{a}\n{page}{b}\n{page}") for a, b in ("34", "97"))
    assert re.findall(r"\d", read_treaty(counted).text) == []
    assert re.findall(r"\d", read_treaty(uncounted).text) == ["2", "9", "7"]


def write_pages(path, pages):
    """Each line is its text, how far down it stands and its size."""
    pdf = FPDF()
    for page in pages:
        pdf.add_page()
        for text, down, size in page:
            pdf.set_font("times", size=size)
            pdf.text(20, down, text)
    pdf.output(path)
    return path


@pytest.mark.parametrize(
    "last_lines", [["Mining 10", "Mining 25", "Mining 40"], ["Phase-out: None"] * 3, ["90", "180", "45"]]
)
def test_text_at_a_pages_edge_is_not_a_running_head(tmp_path, last_lines):
    pages = [
        [
            (f"Treaty Series, page {number + 40}", 10, 12),
            *((f"The Parties shall review item {number}{line} of the list.", 30 + 6 * line, 12) for line in range(8)),
            (last, 78, 12),
        ]
        for number, last in enumerate(last_lines)
    ]
    treaty = read_treaty(write_pages(tmp_path / "a.pdf", pages))
    assert not words(last_lines) - words([treaty.text])
    assert "Series" not in treaty.text


def test_a_pdf_that_is_mostly_pictures_is_refused(tmp_path):
    page = [("The Parties shall review each of the items of the list.", 30 + 6 * line, 12) for line in range(8)]
    with pytest.raises(InputError, match="pages 2, 3 have no text"):
        read_treaty(write_pages(tmp_path / "a.pdf", [page, [], []]))


def test_a_scanned_page_among_the_others_is_named(tmp_path):
    pdf = FPDF()
    pdf.set_font("times")
    pdf.add_page()
    pdf.multi_cell(0, text="The Parties shall review each of the items of the list. " * 3)
    pdf.add_page()
    pdf.image(Image.new("L", (8, 8)))
    pdf.output(tmp_path / "a.pdf")
    assert read_treaty(tmp_path / "a.pdf").text.endswith("\n[Page 2 is a picture, and its text was not read.]")


def test_a_long_number_numbers_an_item_only_where_it_continues_the_list():
    lines = [f"{number}. Goods are admitted." for number in (*range(1, 1002), 1004, 1999)]
    found = split_sentences(lines, is_wrapped=False)
    assert [each[:2] for each in found[-3:]] == [
        ("Goods are admitted.", "1001"),
        ("Goods are admitted.", "1004"),
        ("1999. Goods are admitted.", "1004"),
    ]


def test_a_long_list_is_split_in_linear_time():
    def seconds(items):
        lines = [
            line for number in range(items) for line in (f"(a) invest{'m' * (number % 9)}-", f"ents of class {number};")
        ]
        started = time.process_time()
        assert len(split_sentences(lines, is_wrapped=True)) == items
        return time.process_time() - started

    assert seconds(8000) < 20 * seconds(800)


def one_article(*paragraphs, title="Losses"):
    annex = [Block("annex", ("1", "Periods")), Block("row", ("Sector", "Days", "Ceiling"))]
    return [Block("article", ("1", title)), *(Block("paragraph", (text,)) for text in paragraphs), *annex]


def first_article(path):
    return next(article for article in read_treaty(path).articles if article.number == "1").sentences


LOSSES = (
    "2. An investor of a Party that suffers a loss in the territory of the other Party, in time of war, from:",
    "(a) requisitioning of its property by the forces or the authorities of the other Party; or",
)
PROVISO = "which was not required by the necessity of the situation,"


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("mark", [",", ";", ""])
def test_the_words_that_close_a_list_belong_to_its_paragraph(tmp_path, form, mark):
    blocks = one_article(*LOSSES, f"(b) destruction of its property{mark}", f"{PROVISO} shall be compensated.")
    assert first_article(render(blocks, tmp_path, form))[2:] == [
        (f"destruction of its property{mark}", "2(b)", LOSSES[0][3:]),
        (f"{PROVISO} shall be compensated.", "2", ""),
    ]


@pytest.mark.parametrize("form", ["md", "docx"])
def test_a_proviso_pulled_into_the_last_item_is_a_difference(tmp_path, form):
    a = one_article(*LOSSES, "(b) destruction of its property,", f"{PROVISO} shall be compensated.")
    b = one_article(*LOSSES, f"(b) destruction of its property, {PROVISO}", "shall be compensated.")
    differences = compare(render(a, tmp_path, form, "a"), render(b, tmp_path, form, "b")).differences
    assert any(PROVISO in text for text in differences["b"].drop_nulls())


@pytest.mark.parametrize("form", ["txt", "md", "pdf"])
@pytest.mark.parametrize(("gap", "reference"), [("\n\n", "2"), ("\n", "2(b)")])
def test_after_a_full_line_only_space_shows_that_a_list_is_closed(tmp_path, write, form, gap, reference):
    last = "(b) destruction of its property by the forces of the other Party,"
    closing = fill(f"{PROVISO} shall be compensated without delay, in a freely usable currency.", len(last))
    text = "\n\n".join(["Article 1", *(fill(each, len(last)) for each in LOSSES), last]) + gap + closing
    printed = [(line, 30 + 6 * number, 12) for number, line in enumerate(text.split("\n")) if line]
    path = write_pages(tmp_path / "a.pdf", [printed]) if form == "pdf" else write(f"a.{form}", text)
    assert [place for place, text in sentences(read_treaty(path)) if PROVISO in text] == [reference]


@pytest.mark.parametrize(
    ("lines", "references"),
    [
        (["It covers:", "(a) shares,", "stocks and bonds; and", "(b) loans."], ["", "(a)", "(b)"]),
        (["It covers:", "(a) shares; and", "(b) loans made in", "Which a Party has a share."], ["", "(a)", "(b)"]),
        (["1. It applies.", "2. In time of war,", "which is declared, it does not."], ["1", "2"]),
        (["It covers:", "(a) in Ghana:", "Citizens;", "Companies."], ["", "(a)", "(a)", "(a)"]),
        (
            ["It covers:", "(a) a loan:", "(i) to a firm, or", "(ii) to a bank,", "But no gift; and", "(b) shares."],
            ["", "(a)", "(a)(i)", "(a)(ii)", "(a)", "(b)"],
        ),
        (["1, It applies.", "2, The term is:", "(a) long.", "3— It ends."], ["1", "2", "2(a)", "3"]),
        (["It applies under Articles 3,", "4, Annex B and the Protocol."], [""]),
    ],
)
def test_what_leaves_a_list_and_what_stays_in_it(lines, references):
    assert [each.reference for each in split_sentences(lines, is_wrapped=False)] == references


def test_an_unnumbered_definition_leaves_the_lists_of_the_one_before(tmp_path):
    def treaty(name, day):
        area = ("Area means:", "(a) for Japan, its land; and", "(b) for Australia:", "(i) its land; and")
        paragraphs = ("In this Agreement:", *area, "(ii) its sea;", day, "Loan means:", "(a) a credit.")
        *definitions, annex, row = one_article(*paragraphs, title="Definitions")
        use = [Block("article", ("2", "Notice")), Block("paragraph", ("Notice is given in the Area within a day.",))]
        return render([*definitions, *use, annex, row], tmp_path, "md", name)

    a, b = treaty("a", "Day means a calendar day;"), treaty("b", "Day means a business day;")
    assert first_article(a)[-3:] == [
        ("Day means a calendar day;", "", ""),
        ("Loan means:", "", ""),
        ("a credit.", "(a)", "Loan means:"),
    ]
    printed = cli("compare", a, b).stdout
    assert "“Day”" in printed and "Area" not in printed


def test_a_note_to_a_definition_defines_no_pronoun(write):
    text = "Article 1 Definitions\n\nLoan means a credit.[^1]\n\nArticle 2 Scope\n\nThis Agreement covers each loan."
    a, b = (write(f"{word}.md", f"{text}\n\n[^1]: This does not include {word}.") for word in ("bonds", "gifts"))
    printed = cli("compare", a, b).stdout
    assert "“Loan”" in printed and "“This”" not in printed


@pytest.mark.parametrize("form", ["docx", "pdf", "paged.txt"])
def test_a_list_opens_after_a_full_line_with_no_colon(tmp_path, form):
    lead_in = "If either Party makes a payment under an indemnity, the other Party shall recognise"
    blocks = one_article(lead_in, "(a) The assignment of any right or claim, and", "(b) The subrogation.")
    assert [(each.reference, each.text) for each in first_article(render(blocks, tmp_path, form))] == [
        ("", lead_in),
        ("(a)", "The assignment of any right or claim, and"),
        ("(b)", "The subrogation."),
    ]
