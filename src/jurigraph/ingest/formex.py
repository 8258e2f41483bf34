"""Formex, the Publications Office's XML for judgments and orders."""

from lxml import etree

from jurigraph.ingest.lines import BREAK, HEADING, NUMBERED, Page, marked_page
from jurigraph.ingest.markup import Element, set_apart, text_of

FORMEX_ROOTS = ("JUDGMENT", "ORDER")
_BLOCKS = (
    "P",
    "NP",
    "ITEM",
    "PARAG",
    "ALINEA",
    "VISA",
    "INDEX",
    "AGAINST",
    "PARTY.STATUS",
    "PREAMBLE.FINAL",
    "CELL",
)
_DASHES = {"DASH": "— ", "NDASH": "– "}


def read_formex(root: Element) -> Page:
    facts = _facts(root)
    etree.strip_elements(root, "BIB.JUDGMENT", "BIB.ORDER", "CURR.TITLE", "NOTE", with_tail=False)
    for quote in root.iter("QUOT.START", "QUOT.END"):
        code = quote.get("CODE", "")
        quote.text = {"2018": "‘", "2019": "’", "201C": "“", "201D": "”", "201E": "„"}.get(code, '"')
    for listing in root.iter("LIST"):
        for item in listing.findall("ITEM"):
            item.text = _DASHES.get(listing.get("TYPE", ""), "")
    for label in root.iter("NO.P", "NO.PARAG"):
        label.tail = f" {label.tail or ''}"
    for keyword in root.iter("KEYWORD"):
        keyword.tail = " – " if keyword.getnext() is not None else ""
    for element in root.iter(*_BLOCKS):
        set_apart(element)
    for paragraph in root.iter("NP.ECR"):
        set_apart(paragraph, NUMBERED)
    for heading in [*root.iterfind(".//GR.SEQ/TITLE/TI/*"), *root.iterfind(".//JURISDICTION/INTRO")]:
        first = next((each for each in heading.iter() if (each.text or "").strip(BREAK + " ")), heading)
        first.text = (first.text or "") + HEADING
    return Page(marked_page(text_of(root)).lines, facts)


def _facts(root: Element) -> dict[str, str]:
    def first(path: str, attribute: str = "") -> str:
        element = root.find(path)
        return "" if element is None else element.get(attribute, "") if attribute else text_of(element).strip()

    facts = {
        "celex": first("*/NO.CELEX"),
        "ecli": first("*/NO.ECLI", "ECLI"),
        "date": first("TITLE//DATE", "ISO"),
        "name": " ".join(first("CURR.TITLE/PAGE.HEADER/P[2]").split()),
    }
    return {name: value for name, value in facts.items() if value}
