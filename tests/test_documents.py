"""Decisions and treaties in the formats that people have, and files that must be refused."""

import io
import re
import zipfile
from collections import Counter

import polars as pl
import pytest
from conftest import cli, cli_json
from lxml import etree
from rapidfuzz import fuzz
from rendering import compared_fields, treaty_lines, write_docx, write_pdf

import jurigraph
from jurigraph import InputError
from jurigraph.ingest.documents import read_document, read_treaty
from jurigraph.ingest.files import clean

JUDGMENT = [
    "JUDGMENT OF THE COURT (Grand Chamber)",
    "13 May 2014",
    "In Case C-131/12,",
    "REQUEST for a preliminary ruling in the proceedings",
    "Alpha SL",
    "v",
    "Beta Agency,",
    "1 This request in Case C-131/12 concerns Directive 95/46, which provides:",
    "‘1. Member States shall protect the right to privacy.",
    "2. They shall not restrict the free flow of data.’",
    "The first question",
    "2 Loading data on a page is processing (Case C-101/01 Lindqvist EU:C:2003:596, paragraph 25).",
    "3 Costs are a matter for the national court.",
    "On those grounds, the Court hereby rules:",
    "1. The operator is a controller.",
]
OLD_HTML = """<html><head><title>EUR-Lex - 61962J0026 - EN</title>
<meta name="DC.description" content="Judgment of the Court of 5 February 1963. - Alpha v Beta. - Case 26-62."></head>
<body><h1>61962J0026</h1><div id="TexteOnly"><h2>Summary</h2><p>1 . A SUMMARY .</p><h2>Grounds</h2>
<p>1 THE FIRST GROUND .</p><p>2 SEE CASE 13/61 BOSCH ( 1962 ) ECR 45 .</p><h2>Decision on costs</h2><p>3 COSTS .</p>
<h2>Operative part</h2><p>THE COURT RULES .</p></div></body></html>"""
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(f"word/{name}.xml", content)
    return buffer.getvalue()


def letters(text):
    return re.sub(r"[\W_]", "", text)


@pytest.mark.parametrize("suffix", ["txt", "docx", "pdf"])
def test_a_decision_reads_alike_in_every_format(tmp_path, suffix):
    writers = {"txt": lambda path, lines: path.write_text("\n".join(lines)), "docx": write_docx, "pdf": write_pdf}
    writers[suffix](tmp_path / f"saved.{suffix}", JUDGMENT)
    (found,) = cli_json("inspect", tmp_path / f"saved.{suffix}")
    assert [found[key] for key in ("id", "name", "date", "language")] == [
        "62012CJ0131",
        "Alpha SL v Beta Agency",
        "2014-05-13",
        "en",
    ]
    assert [paragraph["number"] for paragraph in found["paragraphs"]] == [1, 2, 3]
    assert found["paragraphs"][0]["text"].endswith("flow of data.’")
    assert found["paragraphs"][2]["text"] == "Costs are a matter for the national court."
    assert [(c["target"], c["paragraph"], c["cited_paragraphs"]) for c in found["citations"]] == [
        ("62001CJ0101", 2, [25])
    ]


def test_the_old_markup(write):
    found = jurigraph.inspect(write("page.html", OLD_HTML))
    assert (found["id"], found["name"], str(found["date"])) == ("61962CJ0026", "Alpha v Beta", "1963-02-05")
    assert [paragraph["text"][:9] for paragraph in found["paragraphs"]] == ["THE FIRST", "SEE CASE ", "COSTS ."]
    assert [citation["target"] for citation in found["citations"]] == ["61961CJ0013"]


def test_citations_say_where_they_were_found(workspace, write):
    text = "\n".join([*JUDGMENT, "See Case 26/62."])
    workspace.ingest(
        write("saved.txt", text), write("links.csv", "source,target\nsaved,62001CJ0101\nsaved,61964CJ0006\n")
    )
    rows = workspace._snapshot().law.citations.select("target", "found_in", "paragraphs").rows()
    assert rows == [("61962CJ0026", "text", []), ("61964CJ0006", "table", []), ("62001CJ0101", "both", [2])]


def test_real_pages_are_decisions_or_notices(data):
    for path in (data / "cjeu/pages/eurlex-html").iterdir():
        if "CN" in path.stem:
            with pytest.raises(InputError, match="notice"):
                read_document(path)
        else:
            decision = read_document(path)
            assert (decision.id, decision.language) == (path.stem, "en")
            assert decision.date and decision.name
            assert [p.number for p in decision.paragraphs] == list(
                range(1, len(set(re.findall(r'"point\d+"', path.read_text()))) + 1)
            )


def test_formex_and_xhtml_agree_and_citations_match_the_tags(data):
    for formex in (data / "cjeu/pages/cellar").glob("*.fmx.xml"):
        expected = read_document(formex)
        for page in formex.parent.glob(formex.name.replace("fmx.xml", "*html")):
            found = read_document(page)
            texts = [
                [(n, letters(each.text[start:end])) for n, start, end in each.paragraphs] for each in (found, expected)
            ]
            assert texts[0] == texts[1]
            tagged = set(etree.parse(formex).xpath("//REF.DOC.ECR//NO.ECLI/@ECLI"))
            assert tagged <= {reference.ecli for reference, _ in found.citations}


def test_extraction_finds_the_listed_citations(data):
    listed = pl.read_csv(data / "cjeu/citations.csv").filter(pl.col("source") != pl.col("target"))
    found = total = 0
    for path in sorted((data / "cjeu/pages/xhtml-2017").iterdir()):
        if "OPINION OF ADVOCATE" not in path.read_text()[:600]:
            decision = read_document(path)
            expected = set(listed.filter(source=decision.id)["target"])
            found, total = found + len(expected & {r.target for r, _ in decision.citations}), total + len(expected)
    assert total > 2500
    assert found / total >= 0.98


def test_a_eurlex_export_is_metadata(data, workspace):
    workspace.ingest(data / "cjeu/pages/eurlex-search-export.csv")
    assert str(workspace.case("62015CJ0134").details["date"]) == "2016-06-30"
    assert not workspace._snapshot().law.cases["id"].str.contains("_").any()


def test_json_lines_of_texts(workspace, write):
    workspace.ingest(write("texts.jsonl", '{"celex": "62012CJ0131", "language": "ENG", "text": "1 See Case 26/62."}\n'))
    assert workspace.case("62012CJ0131").cites["id"].to_list() == ["61962CJ0026"]


def test_no_text_of_edit_is_lost(data):
    """Every word and number of a file is in the records as often; or at least once, where tails were doubled."""

    def words(texts):
        return Counter(re.findall(r"\d+|[^\W\d_]+", clean(" ".join(texts))))

    read = 0
    for path in (data / "treaties/edit").iterdir():
        try:
            treaty = read_treaty(path)
        except InputError as error:
            assert "none of its text" in str(error) or path.stat().st_size < 100
            continue
        main = etree.parse(path).find("main")
        etree.strip_tags(main, "b", "i", "u")
        fields = compared_fields(treaty)
        lost = words([*main.itertext(), *main.xpath(".//@title")]) - words(fields)
        whole = letters("".join(fields))  # a word that a hyphen broke is joined again
        assert all(word in whole for word in lost) or treaty.doubled_tails, (path.name, lost)
        read += 1
    assert read > 3100


def test_every_treaty_file_is_read_or_refused_for_a_true_reason(data):
    refused = {"1584": "not in English", "3667": "not in English", "1697": "two languages", "343": "two languages"}
    for path in (data / "treaties/files").rglob("*.*"):
        if reason := refused.get(path.stem.removeprefix("UNCTAD-IIA-")):
            with pytest.raises(InputError, match=reason):
                read_document(path)
            continue
        treaty = read_document(path)
        numbers = [article.number for article in treaty.articles if article.part == "article"]
        assert len(numbers) >= 12, path.name
        if path.suffix == ".md":
            assert len(numbers) == len(set(numbers))
            assert "Overeenkomstsluitende" not in treaty.text and "Verdragsluitende" not in treaty.text
    chapter = read_treaty(data / "treaties/files/AANZFTA.pdf").chapter("investment")
    assert [article.number for article in chapter.articles if article.number] == [str(n) for n in range(1, 29)]


@pytest.mark.parametrize(
    ("number", "name"),
    [
        (1010, "colombia-united-kingdom-bit-2010"),
        (1495, "ethiopia-united-kingdom"),
        (2621, "mozambique-united-kingdom"),
        (1733, "germany-pakistan-bit-2009"),
    ],
)
def test_pdf_text_has_the_articles_of_edit(data, number, name):
    (xml,) = (data / "treaties/edit").glob(f"*{name}*")
    found, expected = (
        [article for article in read_treaty(path).articles if article.part == "article"]
        for path in (data / f"treaties/files/pdf-text/UNCTAD-IIA-{number}.txt", xml)
    )
    assert [article.number for article in found] == [article.number for article in expected]
    assert sum(fuzz.ratio(a.text, b.text) for a, b in zip(found, expected, strict=True)) / len(found) > 90


@pytest.mark.parametrize("writer", [write_docx, write_pdf])
@pytest.mark.parametrize(
    "name",
    [
        "t1993-37-barbados-united-kingdom-bit-1993",
        "t1994-33-belarus-sweden-bit-1994",
        "t1992-28-latvia-switzerland-bit-1992",
    ],
)
def test_a_rendered_treaty_does_not_differ_from_its_xml(data, tmp_path, writer, name):
    xml = data / f"treaties/edit/{name}.xml"
    rendered = writer(tmp_path / f"treaty.{writer.__name__[6:]}", list(treaty_lines(xml)))
    assert jurigraph.compare(xml, rendered).differences.select("label", "a", "b").rows() == []


def test_headings_contents_and_hyphens(write):
    text = """Agreement on investment
Article IV Scope ........ 2
Article 4 bis Transfers ........ 3
ARTICLE IV
Scope
1. This Agreement shall apply to invest-
ments made under
Article 7.
2. It does not apply to:
(a) non-
commercial loans; or
(b) taxes.
Article 4 bis: Transfers
Transfers shall be free.
Article 11.4 (Duration)
It shall last ten years."""
    articles = read_treaty(write("treaty.txt", text)).own_articles[1:]
    assert [(a.number, a.title) for a in articles] == [("IV", "Scope"), ("4 bis", "Transfers"), ("11.4", "Duration")]
    assert articles[0].sentences == [
        ("This Agreement shall apply to investments made under Article 7.", "1", ""),
        ("It does not apply to:", "2", ""),
        ("non-commercial loans; or", "2(a)", "It does not apply to:"),
        ("taxes.", "2(b)", "It does not apply to:"),
    ]


def test_word_keeps_insertions_and_automatic_numbers(write):
    heading = (
        '<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr><w:r><w:t>{}</w:t></w:r></w:p>'
    )
    body = """<w:p><w:r><w:t>Each Party shall reply within </w:t></w:r><w:del><w:r><w:delText>six</w:delText></w:r></w:del>
    <w:ins><w:r><w:t>three</w:t></w:r></w:ins><w:r><w:t> months.</w:t></w:r></w:p>"""
    numbering = f"""<w:numbering {W}><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/>
    <w:numFmt w:val="upperRoman"/><w:lvlText w:val="Article %1"/></w:lvl></w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>"""
    document = (
        f"<w:document {W}><w:body>{heading.format('Notice')}{body}{heading.format('Reply')}{body}</w:body></w:document>"
    )
    articles = read_treaty(write("draft.docx", zipped(document=document, numbering=numbering))).articles
    assert [(a.number, a.title, a.text) for a in articles] == [
        (number, title, "Each Party shall reply within three months.")
        for number, title in (("I", "Notice"), ("II", "Reply"))
    ]


LAUGHS = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 11))
BAD = [
    ("empty.txt", b"", "empty"),
    ("blank.txt", b" \n\n", "no text"),
    ("binary.txt", b"\x00\x01\x02\x00", "not readable text"),
    ("cut.xml", b"<treaty><main><p>Each", "cut short"),
    ("cut.html", b"<html><body><p>JUDGMENT OF THE COURT</p><p>1 The", "cut short"),
    ("cut.pdf", b"%PDF-1.4\n1 0 obj", "cut short"),
    ("cut.docx", zipped(document="<a/>")[:40], "cut short"),
    ("challenge.html", b"<html><body><noscript>JavaScript is disabled</noscript></body></html>", "challenge page"),
    ("home.html", b"<html><body><p>Welcome to our site.</p></body></html>", "no decision and no treaty"),
    (
        "external.xml",
        b'<!DOCTYPE t [<!ENTITY x SYSTEM "secret.txt">]><treaty><main><p>&x;</p></main></treaty>',
        "entities",
    ),
    (
        "laughs.xml",
        f'<!DOCTYPE t [<!ENTITY e0 "ha">{LAUGHS}]><treaty><main><p>&e10;</p></main></treaty>'.encode(),
        "entities",
    ),
    ("deep.xml", b"<treaty>" + b"<div>" * 400 + b"</div>" * 400 + b"</treaty>", "nest deeper"),
    ("deep.html", b"<html><body>" + b"<div>" * 400 + b"x</body></html>", "nest deeper"),
    ("old.doc", b"text", "Save it as"),
]


@pytest.mark.parametrize(("name", "content", "cause"), BAD, ids=[name for name, _, _ in BAD])
def test_bad_files_are_refused_with_their_name_and_the_cause(write, name, content, cause):
    result = cli("inspect", write(name, content))
    assert result.exit_code == 1
    assert re.search(f"{name}: .*{cause}", result.stderr)


def test_scans_passwords_and_swelling_archives(tmp_path, write, monkeypatch):
    monkeypatch.setattr("jurigraph.ingest.files.MAX_UNPACKED_BYTES", 1 << 20)
    for path, cause in (
        (write_pdf(tmp_path / "scan.pdf", []), "OCR"),
        (write_pdf(tmp_path / "locked.pdf", JUDGMENT, password="secret"), "encrypted"),
        (write("swells.docx", zipped(document=" " * (2 << 20))), "unpacks to"),
    ):
        with pytest.raises(InputError, match=cause):
            read_document(path)
