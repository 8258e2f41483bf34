"""A Word file for a draft that has no formatting to keep."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from jurigraph.ingest.markup import Element
from jurigraph.ingest.treaties.records import Article, Treaty
from jurigraph.treaties.reports.redline.archive import Part, word_part
from jurigraph.treaties.reports.redline.elements import element, run, text_element

_HEADING_STYLE = "Heading1"
_HEADING = re.compile(r"(?i:article|chapter|section|part|annex|protocol)\b.{0,100}(?<![.,;:])")
_ENUMERATOR = re.compile(r"\([^()]*\)|[^(), ][^(),]*")  # `2(a), footnote 1` has three
_MOST_SENTENCES = 30  # in one paragraph; more with one reference are a list, and get a line each
_FONT, _HALF_POINTS = "Times New Roman", "22"
# Word measures in twentieths of a point.
_SPACE_AFTER, _SPACE_BEFORE_HEADING, _A4, _MARGIN = "120", "200", {"w": "11906", "h": "16838"}, "1440"
_CURRENT_WORD = {"name": "compatibilityMode", "uri": "http://schemas.microsoft.com/office/word", "val": "15"}


def laid_out(treaty: Treaty) -> list[str]:
    """A treaty's record as paragraphs, with its headings and enumerators."""
    has_title = any(article.part == "title" for article in treaty.articles)
    lines = [] if has_title or treaty.name == treaty.id else [treaty.name]  # an id is only the file's name
    for chapter, articles in groupby(treaty.articles, lambda article: article.chapter):
        lines += [f"Chapter {chapter}"] if chapter else []
        lines += [line for article in articles for line in _article_lines(article)]
    return lines


def plain_archive(lines: Sequence[str], treaties: Sequence[Treaty]) -> Part:
    """A paragraph for each line. Both treaties say what is a heading, so that a line looks the same in both."""
    titles = {article.title for treaty in treaties for article in treaty.articles} | {each.name for each in treaties}
    paragraphs = [_paragraph(line, line in titles or bool(_HEADING.fullmatch(line))) for line in lines]
    margins = dict.fromkeys(("top", "right", "bottom", "left"), _MARGIN) | dict.fromkeys(
        ("header", "footer", "gutter"), "0"
    )
    page = element("sectPr", element("pgSz", **_A4), element("pgMar", **margins))
    document = word_part("document", element("document", element("body", *paragraphs, page)))
    document.relate("styles", word_part("styles", _styles()))
    document.relate(
        "settings",
        word_part("settings", element("settings", element("compat", element("compatSetting", **_CURRENT_WORD)))),
    )
    archive = Part("")
    archive.relate("officeDocument", document)
    return archive


def _article_lines(article: Article) -> Iterator[str]:
    if heading := " ".join(filter(None, (article.number and f"Article {article.number}", article.title))):
        yield heading
    line: list[str] = []
    before: list[str] = []
    sizes = Counter(sentence.reference for sentence in article.sentences)
    for sentence in article.sentences:
        place = _ENUMERATOR.findall(sentence.reference)
        is_prose = article.part == "article" and sizes[sentence.reference] <= _MOST_SENTENCES
        if line and not (is_prose and place == before and line[-1].endswith(".")):
            yield " ".join(line)
            line = []
        opened = [label for depth, label in enumerate(place, 1) if place[:depth] != before[:depth]]
        line += [*map(_printed, opened), sentence.text]
        before = place
    if line:
        yield " ".join(line)


def _printed(label: str) -> str:
    if " " in label:
        return f"[{label}]"  # a note's name
    return label if label.endswith(")") else f"{label}."


def _paragraph(text: str, is_heading: bool) -> Element:
    properties = [element("pPr", element("pStyle", val=_HEADING_STYLE))] if is_heading else []
    return element("p", *properties, run(None, text_element(text)))


def _styles() -> Element:
    normal = element(
        "style",
        element("name", val="Normal"),
        element("pPr", element("spacing", after=_SPACE_AFTER)),
        element("rPr", element("rFonts", ascii=_FONT, hAnsi=_FONT), element("sz", val=_HALF_POINTS)),
        type="paragraph",
        default="1",
        styleId="Normal",
    )
    heading = element(
        "style",
        element("name", val="heading 1"),
        element("basedOn", val="Normal"),
        element(
            "pPr", element("keepNext"), element("spacing", before=_SPACE_BEFORE_HEADING), element("outlineLvl", val="0")
        ),
        element("rPr", element("b")),
        type="paragraph",
        styleId=_HEADING_STYLE,
    )
    return element("styles", normal, heading)
