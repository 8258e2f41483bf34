"""A document as Word and PDF files, with what real ones have: running heads, page numbers, wrapped lines."""

import docx
from fpdf import FPDF


def treaty_lines(xml_path):
    """Straight from the XML, with no help from the readers under test."""
    from lxml import etree

    for element in etree.parse(xml_path).find("main").iter("p", "div"):
        if element.tag == "p":
            yield " ".join("".join(element.itertext()).split())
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
        self.cell(text="Treaty Series No. 12", new_x="LMARGIN", new_y="NEXT", h=12)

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
