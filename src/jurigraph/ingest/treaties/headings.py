"""Where the chapters, articles and annexes of a treaty start, in a text with no markup for them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from jurigraph.ingest.treaties.records import ORDINARY_NUMBERS, value_of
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
_VERB = re.compile(r"\b(?:shall|may|means?|is|are|will|must|agrees?|applies|undertakes?|have|has|includes?)\b")
_CONTINUES = re.compile(r"(?:[,&]|\b(?:of|in|to|and|or|with|under|the|by|an?|between|for|on|one|other|from))$", re.I)
# For the Government of Barbados:
SIGNATURE = re.compile(
    r"(?:(?i:for and )?(?i:on behalf of)|For|FOR|Signature of) (?:(?i:the) )?(?!(?i:purpose|avoidance|greater))"
    r"(?:[A-Z]\S*|of|the|and)(?: (?:[A-Z]\S*|of|the|and))*(?<![,;])$"
)
_LEADERS = re.compile(r"(?:\.\s?){4,}\s*\d*$")
_LONGEST_TITLE = 220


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


def find_headings(lines: Sequence[str]) -> list[Heading]:
    headings: list[Heading] = []
    last_article = 0
    for index, line in enumerate(lines):
        if headings and index < headings[-1].body:
            continue
        kind, match = _match(line)
        if not match or _LEADERS.search(line):
            continue
        rest = match["rest"]
        value = value_of(re.split(r"[.-](?=\d)", match["number"])[-1])
        is_next = kind == "article" and value == last_article + 1
        follows_heading = bool(headings) and headings[-1].body == index
        before = lines[index - 1] if index and not follows_heading else "."
        is_closed = before[-1] in '.:;”")]' or (len(before) < 60 and not _CONTINUES.search(before))
        is_title = not rest or (_could_be_title(rest) and rest[-1] not in ",;" and not _is_cross_reference(match))
        if _CONTINUES.search(before) or not (is_closed or is_next or line.isupper()):
            continue
        if is_title and not (rest and _runs_on(lines, index)):
            title, body = _title(lines, index + 1, rest) if kind != "annex" else (rest, index + 1)
            headings.append(Heading(kind, index, match["number"], title.strip(" .:–—-[]"), body))
        elif is_next and is_closed and (rest[0].isupper() or ENUMERATOR.match(rest)) and not _is_cross_reference(match):
            headings.append(Heading(kind, index, match["number"], "", index + 1, rest))
        else:
            continue
        last_article = value if kind == "article" else last_article
    return headings


def contents_end(headings: Sequence[Heading], lines: Sequence[str]) -> int:
    """How many of the headings belong to a table of contents: those before the numbering starts again."""
    numbered = [(index, h) for index, h in enumerate(headings) if h.kind in ("article", "chapter")]
    for index, heading in numbered[2:]:
        if (heading.kind, heading.number) == (numbered[0][1].kind, numbered[0][1].number):
            listing = lines[numbered[0][1].line : headings[index - 1].line]
            return index if sum(bool(_VERB.search(line)) for line in listing) <= index / 4 else 0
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
        and not _VERB.search(text)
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
        and bool(_VERB.search(" ".join(lines[index : index + 2])))
    )


def _title(lines: Sequence[str], start: int, title: str) -> tuple[str, int]:
    """A title takes up to three lines, and ends where a paragraph plainly begins."""
    best = title, start
    for index in range(start, min(start + 3, len(lines) - 1)):
        line, following = lines[index], lines[index + 1]
        if (
            _match(line)[1]
            or ENUMERATOR.match(line)
            or line[-1] in ";:"
            or line.startswith(("For the purpose", '"', "“"))
        ):
            break
        is_open = not title or _CONTINUES.search(title) or line[0].islower() or (line.isupper() and title.isupper())
        title = f"{title} {line}".strip()
        if not _could_be_title(title) or not (is_open or (len(lines[index - 1]) > 45 and line.istitle())):
            break
        if not _CONTINUES.search(title) and (
            not following[0].islower() or ENUMERATOR.match(following) or len(title) < 32
        ):
            best = title, index + 1
    return best[0].removeprefix("(").removesuffix(")") if best[0].startswith("(") else best[0], best[1]
