"""A document in each format, with what real ones have: running heads, page numbers, wrapped lines, notes and tables."""

import re
import string
from html import escape
from textwrap import wrap
from typing import NamedTuple

import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from fpdf import FPDF
from lxml import etree

RUNNING_HEAD = "Treaty Series No. 12"


def treaty_lines(xml_path):
    """Straight from the XML, with no help from the readers under test."""
    for element in etree.parse(xml_path).find("main").iter("p", "div"):
        if element.tag == "p":
            text = " ".join("".join(element.itertext()).split())
            yield re.sub(r"(\S.{9,})\1$", r"\1", text)  # EDIT writes some tails twice
        else:
            yield from filter(None, (element.get("num") and f"Article {element.get('num')}", element.get("title")))


def write_docx(path, lines):
    document = docx.Document()
    for line in lines:
        document.add_paragraph(line)
    document.save(path)
    return path


class _Paged(FPDF):
    def header(self):
        self.set_font("times", size=9)
        self.cell(text=RUNNING_HEAD, new_x="LMARGIN", new_y="NEXT", h=12)

    def footer(self):
        self.set_y(-15)
        self.cell(text=f"- {self.page_no()} -")


def write_pdf(path, lines, password=None):
    pdf = _Paged()
    pdf.core_fonts_encoding = "cp1252"
    if password:
        pdf.set_encryption(owner_password=password, user_password=password)
    pdf.add_page()
    pdf.set_font("times", size=12)
    for line in lines:
        pdf.multi_cell(0, 7, line.encode("cp1252", "replace").decode("cp1252"), new_x="LMARGIN", new_y="NEXT")
    pdf.output(path)
    return path


class Block(NamedTuple):
    kind: str
    texts: tuple[str, ...]
    """A `row` has its cells; a `paragraph` its text and perhaps a footnote; a heading its number and its title."""


def treaty_blocks(xml_path):
    """A real treaty of EDIT, given chapters, a section, a deleted article, footnotes and an annex with a table."""
    blocks, articles = [], 0
    for element in etree.parse(xml_path).find("main").iter("p", "div"):
        if element.tag == "p" and (text := " ".join("".join(element.itertext()).split())):
            note = (
                f"For greater certainty, this is without prejudice to Law {len(blocks)} of 1988. It binds both Parties."
            )
            has_note = articles and len(blocks) % 9 == 0
            blocks.append(Block("paragraph", (text, note) if has_note else (text,)))
        elif element.get("num"):
            articles += 1
            if articles in (1, 5):
                blocks.append(Block("chapter", ("1", "General Rules") if articles == 1 else ("2", "Further Rules")))
            if articles == 5:
                blocks += [Block("section", ("1", "Guarantees")), Block("article", ("4 bis", "[Deleted]"))]
            blocks.append(Block("article", (element.get("num"), element.get("title", ""))))
    rows = [("Sector", "Days", "Ceiling"), ("Mining", "90", "49"), ("Fisheries", "180", "25"), ("Energy", "7", "100")]
    return [*blocks, Block("annex", ("1", "Reserved Sectors")), *(Block("row", row) for row in rows)]


def mutated(blocks, chance, kinds=None):
    """The blocks with one word or number changed, and the new one.

    Only blocks of these `kinds` are changed. By default, headings, cells and notes get a fifth of the changes.
    """
    rare = [index for index, block in enumerate(blocks) if block.kind != "paragraph" or len(block.texts) > 1]
    allowed = [index for index, block in enumerate(blocks) if not kinds or block.kind in kinds]
    while True:
        index = chance.choice(rare if not kinds and chance.random() < 0.2 else allowed)
        texts = list(blocks[index].texts)
        which = chance.randrange(len(texts))
        if words := list(re.finditer(r"\d+|[^\W\d_]+", texts[which])):
            break
    word = chance.choice(words)
    new = old = word[0]
    while new == old:
        if old.isdecimal():
            new = str(chance.randrange(10 ** (len(old) - 1), 10 ** len(old)))
        else:
            new = "".join(chance.choices(string.ascii_lowercase, k=1 if len(old) == 1 else 7))
            new = new.upper() if old.isupper() else new.capitalize() if old.istitle() else new
    texts[which] = texts[which][: word.start()] + new + texts[which][word.end() :]
    return [*blocks[:index], blocks[index]._replace(texts=tuple(texts)), *blocks[index + 1 :]], new


def render(blocks, folder, form, name="treaty"):
    """Write the blocks as a file in one of the `FORMATS`, and give its path."""
    path = folder / f"{name}.{form}"
    if (text := FORMATS[form](blocks, path)) is not None:
        path.write_text(text, encoding="utf-8")
    return path


def _heading(block):
    return f"{block.kind.title()} {block.texts[0]} {block.texts[1]}".strip()


def _as_lines(blocks, mark, row=" | ".join, heading=_heading, text=str):
    """Each block's kind, its line and its footnote; `mark` formats the footnote's number."""
    notes = 0
    for block in blocks:
        if block.kind == "paragraph":
            note = block.texts[1] if len(block.texts) > 1 else None
            notes += bool(note)
            yield block.kind, text(block.texts[0]) + (mark.format(notes) if note else ""), note and (notes, text(note))
        else:
            yield block.kind, row(block.texts) if block.kind == "row" else heading(block), None


def _text(blocks, _):
    lines = list(_as_lines(blocks, "[{}]"))
    return "\n".join([line for _, line, _ in lines] + ["[{}] {}".format(*note) for _, _, note in lines if note])


def _paged_text(blocks, _):
    lines = [piece for line in _text(blocks, None).split("\n") for piece in wrap(line, 90, break_on_hyphens=False)]
    pages = [lines[start : start + 40] for start in range(0, len(lines), 40)]
    return "\f".join("\n".join([RUNNING_HEAD, *page, str(number)]) for number, page in enumerate(pages, 1))


def _markdown(blocks, _):
    lines = list(_as_lines(blocks, "[^{}]", lambda cells: f"| {' | '.join(cells)} |", lambda b: f"## {_heading(b)}"))
    rows = [line for kind, line, _ in lines if kind == "row"]
    table = "\n".join([*rows[:1], "|---|---|---|", *rows[1:]])
    notes = ["[^{}]: {}".format(*note) for _, _, note in lines if note]
    return "\n\n".join([*(line for kind, line, _ in lines if kind != "row"), table, *notes])


def _html(blocks, _):
    def row(cells):
        return "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in cells) + "</tr>"

    lines = list(_as_lines(blocks, '<a href="#fn{0}"><sup>{0}</sup></a>', row, lambda b: escape(_heading(b)), escape))
    text = "".join(
        f"<p>{line}</p>" if kind == "paragraph" else f"<h2>{line}</h2>" for kind, line, _ in lines if kind != "row"
    )
    table = "".join(line for kind, line, _ in lines if kind == "row")
    notes = "".join('<li id="fn{}">{}</li>'.format(*note) for _, _, note in lines if note)
    return f"<html><body>{text}<table>{table}</table><ol>{notes}</ol></body></html>"


def _word(blocks, path):
    document, table, notes = docx.Document(), None, ""
    document.sections[0].header.paragraphs[0].text = RUNNING_HEAD
    for kind, line, note in _as_lines(blocks, "", row=tuple):
        if kind == "row":
            table = table or document.add_table(0, len(line))
            for cell, text in zip(table.add_row().cells, line, strict=True):
                cell.text = text
            continue
        paragraph = document.add_paragraph(line)._p
        if kind != "paragraph":
            paragraph.style = "Heading2"
        if note:
            paragraph.append(parse_xml(f'<w:r {nsdecls("w")}><w:footnoteReference w:id="{note[0]}"/></w:r>'))
            notes += f'<w:footnote w:id="{note[0]}"><w:p><w:r><w:t>{escape(note[1])}</w:t></w:r></w:p></w:footnote>'
    notes = f"<w:footnotes {nsdecls('w')}>{notes}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes, document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(path)


def _pdf(blocks, path):
    pages = [([], [])]
    for _, line, note in _as_lines(blocks, "", row="      ".join):
        pieces = wrap(line.encode("cp1252", "replace").decode("cp1252"), 85, break_on_hyphens=False)
        for index, piece in enumerate(pieces, 1):
            if len(pages[-1][0]) + len(pages[-1][1]) >= 38:
                pages.append(([], []))
            mark = str(note[0]) if note and index == len(pieces) else ""
            pages[-1][0].append((piece, mark))
            pages[-1][1].extend(wrap(f"{mark} {note[1]}", 85) if mark else ())
    pdf = FPDF()
    pdf.core_fonts_encoding = "cp1252"

    def put(x, y, size, text):
        pdf.set_font("times", size=size)
        pdf.text(x, y, text)
        return x + pdf.get_string_width(text)

    for number, (body, foot) in enumerate(pages, 1):
        pdf.add_page()
        put(20, 12, 9, RUNNING_HEAD)
        for index, (piece, mark) in enumerate(body):
            put(put(20, 25 + 6 * index, 12, piece), 23.5 + 6 * index, 8, mark)
        for index, piece in enumerate(foot):
            put(20, 275 - 4 * (len(foot) - index), 9, piece)
        put(100, 287, 12, str(number))
    pdf.output(path)


def _edit(blocks, _):
    root = etree.fromstring("<treaty><main><preamble/><body/><attachments/></main></treaty>")
    preamble, body, attachments = root[0]
    inside = {"paragraph": preamble, "annex": attachments} | dict.fromkeys(("chapter", "section", "article"), body)
    for block, (kind, line, note) in zip(blocks, _as_lines(blocks, "({})"), strict=True):
        if kind in ("paragraph", "row"):
            etree.SubElement(inside["paragraph"], "p").text = line
            if note:
                etree.SubElement(inside["paragraph"], "div", type="foot_note").text = "({}) {}".format(*note)
        else:
            division = etree.SubElement(inside[kind], "div", type=kind, num=block.texts[0], title=block.texts[1])
            holds = {"chapter": ("section", "article"), "section": ("article",)}.get(kind, ())
            inside |= dict.fromkeys(("paragraph", *holds), division)
    return etree.tostring(root, encoding="unicode")


def _tota(blocks, _):
    root = etree.fromstring('<treaty><body><chapter name="Preamble"><article/></chapter></body></treaty>')
    chapter, article = root[0][0], root[0][0][0]
    for block, (kind, line, note) in zip(blocks, _as_lines(blocks, "({})"), strict=True):
        if kind in ("chapter", "annex"):
            chapter = etree.SubElement(
                root[0], "chapter", number=f"{kind.title()} {block.texts[0]}", name=block.texts[1]
            )
            article = etree.SubElement(chapter, "article")
        elif kind == "article":
            article = etree.SubElement(chapter, "article", number=f"Article {block.texts[0]}", name=block.texts[1])
        else:
            article.text = f"{article.text or ''}{line}\n" + ("({}) {}\n".format(*note) if note else "")
    return etree.tostring(root, encoding="unicode")


FORMATS = {
    "edit.xml": _edit,
    "tota.xml": _tota,
    "txt": _text,
    "paged.txt": _paged_text,
    "md": _markdown,
    "html": _html,
    "docx": _word,
    "pdf": _pdf,
}


def compared_fields(treaty):
    """All that `compare` is given of a treaty."""
    return [
        field
        for article in treaty.articles
        for field in (
            article.chapter,
            article.number,
            article.title,
            *(f for each in article.sentences for f in each[:2]),
        )
        if field
    ]
