"""Word files, as drafts come: any dialect, with automatic numbers, tracked changes, notes, boxes and tables."""

from pathlib import Path

import pytest
from test_documents import W, zipped

import jurigraph
from jurigraph import InputError
from jurigraph.ingest.documents import read_text, read_treaty
from jurigraph.ingest.numerals import spelled

CASES = Path(__file__).parent / "cases"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


@pytest.fixture
def word(write):
    def write_word(*body, **parts):
        parts["document"] = f"<w:body>{''.join(body)}</w:body>"
        return write("draft.docx", zipped(**{name: f"<w:{name} {W}>{xml}</w:{name}>" for name, xml in parts.items()}))

    return write_word


def sentences(path):
    return [(each.reference, each.text) for article in read_treaty(path).articles for each in article.sentences]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("document2", "A Party shall pay."),
        ("strict", "A Party shall pay."),
        ("hidden", "A Party shall pay.\n[hidden text: not]"),
        ("endnotes", "Direct effect.\nCase 26/62 Van Gend en Loos."),
        ("textbox", "Before.\nA Party shall pay."),
        ("level-override", "Article 1 Scope\nArticle 2 Treatment"),
        ("list-style", "Article 1 Scope\nArticle 2 Treatment"),
        (
            "no-restart",
            "Chapter I General\nArticle 1 Scope\nArticle 2 Terms\nChapter II Protection\nArticle 3 Treatment",
        ),
        ("legal-numbering", "Article I. Scope\nSection 1.01 A Party shall pay."),
        ("moved-item", "Article 1 Scope\nArticle 2 Transfers"),
        ("merged-item", "1. A Party shall pay."),
        ("localised-styles", "Article 1 Scope"),
    ],
)
def test_a_file_reads_as_word_prints_it(name, text):
    assert read_text(CASES / f"word/{name}.docx") == text


def test_an_endnote_keeps_its_citation():
    assert [each["target"] for each in jurigraph.inspect(CASES / "word/endnotes.docx")["citations"]] == ["61962CJ0026"]


def test_hidden_text_is_apart_from_its_sentence_and_reported(workspace):
    path = CASES / "word/hidden.docx"
    assert sentences(path) == [("", "A Party shall pay."), ("hidden text", "not")]
    assert workspace.ingest(path, kind="treaty").count("treaties", "with hidden text") == 1


def test_notes_follow_the_sentence_with_their_mark(word):
    def mark(kind, number):
        return f'<w:r><w:{kind}Reference w:id="{number}"/></w:r>'

    def note(kind, number, text):
        return f'<w:{kind} w:id="{number}">{paragraph(text)}</w:{kind}>'

    path = word(
        paragraph(run("Article 1 Scope") + mark("footnote", 7)),
        paragraph(run("2. A Party") + mark("footnote", 3) + run(" shall pay. It may appeal.") + mark("endnote", 3)),
        paragraph(f"<w:del>{mark('footnote', 4)}</w:del>{run('3. That is all.')}"),
        footnotes=note("footnote", 3, "Or its agency.")
        + note("footnote", 4, "Gone.")
        + note("footnote", 7, "Not taxes."),
        endnotes=note("endnote", 3, "Only once."),
    )
    assert sentences(path) == [
        ("footnote 1", "Not taxes."),
        ("2", "A Party shall pay."),
        ("2, footnote 2", "Or its agency."),
        ("2", "It may appeal."),
        ("2, endnote 1", "Only once."),
        ("3", "That is all."),
    ]


@pytest.mark.parametrize(
    ("properties", "is_struck"),
    [
        ("<w:strike/>", True),
        ("<w:dstrike/>", True),
        ('<w:rStyle w:val="Dropped"/>', True),
        ('<w:rStyle w:val="Dropped"/><w:strike w:val="0"/>', False),
        ("<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>", False),
    ],
)
def test_struck_words_are_marked(word, properties, is_struck):
    styles = '<w:style w:styleId="Struck"><w:rPr><w:strike/></w:rPr></w:style><w:style w:styleId="Dropped"><w:basedOn w:val="Struck"/></w:style>'
    path = word(
        paragraph(run("It shall ") + run("no", properties) + run("t ", properties) + run("pay.")), styles=styles
    )
    assert sentences(path) == [("", "It shall [struck out: not] pay." if is_struck else "It shall not pay.")]


def test_a_text_box_is_read_once(word):
    box = f"<w:txbxContent>{paragraph('It shall pay.')}</w:txbxContent>"
    both = f'<c:AlternateContent xmlns:c="http://schemas.openxmlformats.org/markup-compatibility/2006"><c:Choice>{box}</c:Choice><c:Fallback>{box}</c:Fallback></c:AlternateContent>'
    assert (
        read_text(word(paragraph(f"{run('Before')}<w:r>{both}</w:r>{run(' and after.')}")))
        == "Before and after.\nIt shall pay."
    )


def test_rows_are_units_and_layout_is_text(word):
    path = word(
        paragraph("Article 1 Scope"),
        table(("1.", "It shall apply to:"), ("", "(a)", "loans. It may apply to bonds.")),
        table(("No.", "Sector", "Days"), ("1.", "Mining. Oil.", "90"), ("2.", "Article 2", "")),
        table(("Article 3", "reserved"), ("", "Article 4")),
    )
    assert [text for _, text in sentences(path)] == [
        "It shall apply to:",
        "loans.",
        "It may apply to bonds.",
        "No. | Sector | Days",
        "1. | Mining. Oil. | 90",
        "2. | Article 2 |",
        "Article 3 | reserved",
        "| Article 4",
    ]


def test_a_treaty_laid_out_in_a_table_has_its_articles(word):
    path = word(table(("Article 1 Scope", "It shall apply."), ("Article 2 Term", "It shall last.")))
    assert [(a.number, a.title, a.text) for a in read_treaty(path).articles] == [
        ("1", "Scope", "It shall apply."),
        ("2", "Term", "It shall last."),
    ]


def test_a_list_starts_again_where_it_says_so(word):
    numbering = """<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%1)"/></w:lvl></w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
    <w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>"""
    items = (paragraph("item", f'<w:numPr><w:numId w:val="{number}"/></w:numPr>') for number in "1122")
    assert read_text(word(*items, numbering=numbering)).split()[::2] == ["(a)", "(b)", "(a)", "(b)"]


def test_the_forms_of_numbers():
    forms = ("upperRoman", "lowerLetter", "ordinal", "cardinalText", "ordinalText")
    assert [spelled(42, form) for form in forms] == ["XLII", "pp", "42nd", "Forty-two", "Forty-second"]


def test_text_that_is_not_in_the_document_itself_is_refused(word):
    with pytest.raises(InputError, match="embedded"):
        read_text(word(paragraph("It shall pay."), "<w:altChunk/>"))
