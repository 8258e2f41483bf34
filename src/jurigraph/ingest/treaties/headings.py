"""Where the chapters, articles and annexes of a treaty start, in a text with no markup for them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from jurigraph.ingest.lines import Line
from jurigraph.ingest.treaties.records import ORDINARY_NUMBERS, value_of
from jurigraph.ingest.treaties.rows import is_row
from jurigraph.ingest.treaties.sentences import ENUMERATOR

# 4, 11.4, IV, Four; then perhaps bis or a letter
_NUMBER = (
    rf"(?P<number>(?:\d{{1,4}}(?:[.-]\d{{1,3}})?(?:er)?|(?-i:[IVXLC]{{1,7}})|{'|'.join(ORDINARY_NUMBERS)}|first)"
    r"(?:[ -]?(?:bis|ter|quater)|(?<=\d)[a-e])?)\b"
)
_REST = r"\)?\s*(?P<mark>[.:–—-]*)\s*(?P<rest>.*)"
_PATTERNS = {
    "article": re.compile(rf"(?:Article|Art\.|Artikel|Art[ií]culo|Artigo|Articolo)\s*\(?{_NUMBER}{_REST}", re.I),
    "chapter": re.compile(rf"(?:Chapter|Title|Part)\s+{_NUMBER}{_REST}", re.I),
    "section": re.compile(rf"(?:Sub-?)?Section\s+(?P<number>[A-Z]|\d+|[IVX]+)\b{_REST}", re.I),
    "annex": re.compile(
        r"(?P<rest>(?:(?:Additional )?Protocol|Annex|Appendix|Schedule|Exchange of (?:Letters|Notes))\b.*)"
        r"(?P<number>)(?P<mark>)",
        re.I,
    ),
}
VERB = re.compile(r"\b(?:shall|may|means?|is|are|will|must|agrees?|applies|undertakes?|have|has|includes?)\b")
CONTINUES = re.compile(r"(?:[,&]|\b(?:of|in|to|and|or|with|under|the|by|an?|between|for|on|one|other|from))$", re.I)
# For the Government of Barbados:
SIGNATURE = re.compile(
    r"(?:(?i:for and )?(?i:on behalf of)|For|FOR|Signature of) (?:(?i:the) )?(?!(?i:purpose|avoidance|greater))"
    r"(?:[A-Z]\S*|of|the|and)(?: (?:[A-Z]\S*|of|the|and))*(?<![,;])$"
)
_LEADERS = re.compile(r"(?:\.\s?){4,}\s*\d*$")
_LONGEST_TITLE = 220
_LISTED = re.compile(r"(?:\.\s?){4,}\s*\d+$|\| \d+$")  # an entry in a table of contents ends with its page


@dataclass
class Heading:
    kind: str
    line: int
    number: str
    title: str
    body: int
    """The first line after the heading."""
    run_in: str = ""
    """Text that follows on the heading's own line."""


def find_headings(page: Sequence[Line]) -> list[Heading]:
    """Each heading with its number and title, and with nothing of its lines left out but the marks between."""
    lines = [line.text for line in page]
    headings: list[Heading] = []
    last_article = 0
    for index, line in enumerate(lines):
        if headings and index < headings[-1].body:
            continue
        kind, match = _match(line)
        if not match or _LEADERS.search(line[-40:]) or is_row(line):
            continue
        rest = match["rest"]
        value = value_of(re.split(r"[.-](?=\d)", match["number"])[-1])
        is_next = kind == "article" and value == last_article + 1
        follows_heading = bool(headings) and headings[-1].body == index
        is_marked = page[index].is_heading
        before = "." if not index or follows_heading or is_marked or is_row(lines[index - 1]) else lines[index - 1]
        is_closed = before[-1] in '.:;”")]' or (len(before) < 60 and not CONTINUES.search(before))
        is_title = not rest or (_could_be_title(rest) and rest[-1] not in ",;" and not _is_cross_reference(match))
        is_title = is_title or (is_marked and rest[0].isupper() and not VERB.search(rest))
        if CONTINUES.search(before[-20:]) or not (is_closed or is_next or line.isupper()):
            continue
        if is_title and (is_marked or not rest or not _runs_on(lines, index)):
            title, body = (
                (rest, index + 1) if kind == "annex" or (is_marked and rest) else _title(lines, index + 1, rest)
            )
            headings.append(Heading(kind, index, match["number"], _unbracketed(title), body))
        elif is_next and is_closed and (rest[0].isupper() or ENUMERATOR.match(rest)) and not _is_cross_reference(match):
            headings.append(Heading(kind, index, match["number"], "", index + 1, rest))
        else:
            continue
        last_article = value if kind == "article" else last_article
    return headings


def is_annex_title(text: str) -> bool:
    """Whether a paragraph is the title of a protocol, an annex or an exchange of letters."""
    match = _PATTERNS["annex"].fullmatch(text)
    return bool(
        match and _could_be_title(text) and not (text[-1] in ",;" or _is_cross_reference(match) or is_row(text))
    )


def with_contents_marked(lines: Sequence[Line]) -> list[Line]:
    """Mark a table of contents that the markup did not: entries with their pages, or headings that start again."""
    places = [index for index, line in enumerate(lines) if not line.is_contents]
    unmarked = [lines[index] for index in places]
    headings = find_headings(unmarked)
    listed = _contents_end(headings, [line.text for line in unmarked])
    contents = set(places[headings[0].line : headings[listed - 1].line + 1] if listed else ())
    body = next((heading.line for heading in headings[listed:] if heading.kind != "annex"), 0)
    contents |= {index for index in places[:body] if _LISTED.search(lines[index].text[-40:])}
    return [line._replace(is_contents=True) if index in contents else line for index, line in enumerate(lines)]


def _contents_end(headings: Sequence[Heading], lines: Sequence[str]) -> int:
    """How many of the headings belong to a table of contents: those before the numbering starts again."""
    numbered = [(index, h) for index, h in enumerate(headings) if h.kind in ("article", "chapter")]
    for index, heading in numbered[2:]:
        if (heading.kind, heading.number) == (numbered[0][1].kind, numbered[0][1].number):
            listing = lines[numbered[0][1].line : headings[index - 1].line]
            return index if sum(bool(VERB.search(line)) for line in listing) <= index / 4 else 0
    return 0


def _match(line: str) -> tuple[str, re.Match[str] | None]:
    if line[0].isupper():
        for kind, pattern in _PATTERNS.items():
            if match := pattern.fullmatch(line):
                return kind, match
    return "", None


def _could_be_title(text: str) -> bool:
    common_words = len(re.findall(r"\b[a-z]{4,}", text))
    is_sentence = common_words > 5 and (
        text.endswith(".") or (len(text) > 90 and not re.search("isputes?|rotocol", text[:45]))
    )
    return (
        not is_sentence
        and len(text) <= _LONGEST_TITLE
        and not VERB.search(text)
        and not text[0].islower()
        and text[0] not in ",;"
    )


def _is_cross_reference(match: re.Match[str]) -> bool:
    """`Article 4 (National Treatment) and`, `Article 4(2)`, `Annex 1A to the WTO Agreement.`"""
    rest = match["rest"]
    if match.re is _PATTERNS["annex"]:
        return rest.endswith(".") or "(" in rest or (len(rest) > 100 and not rest.lower().startswith("protocol to"))
    return not match["mark"] and rest.startswith("(") and not re.fullmatch(r"\([^()]{4,}\)", rest)


def _runs_on(lines: Sequence[str], index: int) -> bool:
    following = lines[index + 1] if index + 1 < len(lines) else "."
    return (
        following[0].islower()
        and not ENUMERATOR.match(following)
        and bool(VERB.search(" ".join(lines[index : index + 2])))
    )


def _title(lines: Sequence[str], start: int, title: str) -> tuple[str, int]:
    """A title takes up to three lines, and ends where a paragraph plainly begins."""
    best = title, start
    for index in range(start, min(start + 3, len(lines) - 1)):
        line, following = lines[index], lines[index + 1]
        if (
            _match(line)[1]
            or is_row(line)
            or ENUMERATOR.match(line)
            or line[-1] in ";:"
            or line.startswith(("For the purpose", '"', "“"))
        ):
            break
        is_open = not title or CONTINUES.search(title) or line[0].islower() or (line.isupper() and title.isupper())
        title = f"{title} {line}".strip()
        if not _could_be_title(title) or not (is_open or (len(lines[index - 1]) > 45 and line.istitle())):
            break
        if not CONTINUES.search(title) and (
            not following[0].islower() or ENUMERATOR.match(following) or len(title) < 32
        ):
            best = title, index + 1
    return best


def _unbracketed(title: str) -> str:
    """`Article 4 (Duration)` has the title `Duration`. Square brackets stay: they mark what is not agreed."""
    return title[1:-1] if re.fullmatch(r"\([^()]+\)", title) else title
