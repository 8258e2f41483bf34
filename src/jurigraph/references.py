"""References to decisions of the EU courts: finding them in a text, and masking them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import polars as pl

_DASH = r"[-‐‑‒–—−]"
_GAP = r"[\s\u00ad]*"
_DIGITS = rf"\d{{1,4}}{_GAP}/{_GAP}\d\d(?![\d/])"
# C-402/05 P, C-562/21 PPU, C-78/14 P(R), C-39/03 P-DEP
_SUFFIX = rf"(?:(?:\s|{_DASH})?(?:PPU|P|R|DEP|REV|REC|RENV|RX|INT|OST|TO|SA|AJ)\b(?:\s?\([RI]\))?){{0,3}}"
# C-131/12, T‑201/04, C 131/12 after the word "Case"
_NEW = rf"[CTF](?:{_GAP}{_DASH}|\u00ad){_GAP}{_DIGITS}"
# 26/62, 120-78: only after the word "Case"
_OLD = rf"(?:[CTF]\s?)?(?:{_DIGITS}|\d{{1,4}}{_DASH}[5-8]\d(?![\d/]))"
_JOIN = r"(?:\s*,\s*(?:and\s+)?|\s+(?:and|to|et|à|&)\s+)"
# 56 and 58/64, 40 to 48, 50 and 114/73: numbers that borrow the year of the next
_YEARLESS = rf"(?:\d{{1,3}}{_JOIN}){{0,20}}"
_OLD_LIST = rf"{_YEARLESS}{_DIGITS}{_SUFFIX}(?:{_JOIN}{_YEARLESS}{_DIGITS}{_SUFFIX})*"
_OLD_LIST += r"(?=,\s+(?:not published,\s+)?(?:ECLI:)?EU:)"
_CASES = (
    rf"(?:(?:Joined|JOINED|joined)\s+)?(?:[Cc]ases?|CASES?|[Aa]ffaires?(?:\s+jointes)?)\s+(?:Nos?\.?\s+)?"
    rf"(?P<worded>(?:{_NEW}|{_YEARLESS}{_OLD}){_SUFFIX}(?:{_JOIN}(?:{_NEW}|{_YEARLESS}{_OLD}){_SUFFIX})*)"
    rf"|(?P<bare>{_NEW}{_SUFFIX}(?:{_JOIN}{_NEW}{_SUFFIX})*"
    # Simmenthal, 106/77, EU:C:1978:49: with no "Case", only its ECLI shows an old number to be one
    rf"|(?<=[,(]\s){_OLD_LIST}|(?<=\(){_OLD_LIST})"
)
_ECLI = rf"(?:ECLI{_GAP}:{_GAP})?EU{_GAP}:{_GAP}([CTF]){_GAP}:{_GAP}(\d{{4}}){_GAP}:{_GAP}(\d+)"
_REFERENCE = re.compile(rf"(?<!\w)(?:{_CASES}|(?P<ecli>{_ECLI}))")
_ECLI_PARTS = re.compile(_ECLI)
# Every reference holds one of these. Finding them first spares the full pattern nearly all of the text.
_ANCHOR = re.compile(r"[/:][\s\u00ad]*\d|[-‐‑‒–—−][5-8]\d")
_MEMBER = re.compile(
    rf"(?P<range>\b(?:to|à)\s+)?(?:(?P<court>[CTF])[^\d,]*?)?(?P<number>\d+)"
    rf"(?:{_GAP}(?:/|{_DASH}){_GAP}(?P<year>\d\d))?"
)
# [1963] ECR 1, [2003] ECR I-1007, (1964) ECR 585
_REPORT = re.compile(rf"[\[(]+\s?\d{{4}}\s?[\])\s]+ECR\b|\bECR(?:{_DASH}SC)?\s+(?:I|\d)|\bRec\.")
_PINPOINT = re.compile(
    rf"\b(?:paragraphs?|paras?\.?|points?)\s+(\d+(?:(?:{_JOIN}|\s*{_DASH}\s*)\d+(?![\d/]))*)(?!\d)", re.I
)
_PIN_PART = re.compile(rf"(\bto\s+|{_DASH}\s*)?(\d+)")
_CLAUSE_END = re.compile(r";|\)[.,]|\b(?:judgments?|orders?|and of)\b|(?<=[a-z\d]{2})\.\s+[A-Z]|\n\d+\s")
_CUE = re.compile(
    r"(?P<J>\b(?:judge?ments?|arrêts?)\b)"
    r"|(?P<O>(?<!\bin )(?<!public )(?<!legal )\b(?:orders?|ordonnances?)\b(?!\s+(?:to|that|for)\b))"
    r"|(?P<opinion>\b(?:opinions?|conclusions|view)\s+(?:of\s+(?:\w+\s+)?Advocate|de l|in\b|delivered)"
    r"|\bOpinion\s+\d|\bAdvocate\s+General(?:[’']s\s+Opinion|\s+in\b))"
    r"|(?P<proceedings>\b(?:registered|pending|lodged|stayed|joined with|joined to|brought|actions?|applications?)\b)",
    re.I,
)
_SENTENCE_START = re.compile(r"(?<=[a-z\d)’]{2})\.\s+(?=[A-Z\d])|[.:;]\s*\n")
_AS_AUTHORITY = re.compile(r"\b(?:[Ss]ee|cf|held|ruled|decided|stated|following|case-law|relie[sd] on)\b[^.]{0,60}$")
_PENDING = re.compile(r"[^;.]{0,60}?\b(?:pending|removed from the [Rr]egister)\b")
_NUMBER_AND_SPACE = re.compile(r" (?<=\d )")
_SCAR = re.compile(
    r"\d/[^\d\s]|\d/ \D|Articles? (?:of|and|du|EC|TFEU|\))|\d{5}[JO][A-Z\d]|ECR I-\)|^\w+ \(\s?\*"
    r"|of (?:Jan|Feb|Mar|Apr|May|Ju|Aug|Sep|Oct|Nov|Dec)[a-z]*\s*[–—(]",
    re.M,
)
# Masking must catch fragments too (C-221/Commission, ECR I-), so it is looser than finding.
_ANY_NUMBER = (
    rf"(?:\b[CTF]\s?{_DASH}\s?\d+/\d*|\b(?:Cases?|CASES?|[Aa]ffaires?) (?:\d+[/-]\d*)|(?:ECLI:)?EU:[CTF]:[\d:]*)"
)
_ANY_REPORT = rf"(?:[\[(]?\d{{4}}[\])]? )?(?:ECR|Rec\.)(?:{_DASH}SC)? ?(?:p\. ?)?(?:I+{_DASH})?\d*"
_ANY_PINPOINT = r"(?:,? (?:paragraphs?|paras?\.|points?)(?:[ ,]*(?:(?:and|to|et) )?\d+)*)?"
_INSIDE = r"(?:[^()]|\([^()]*\))"
_CITED = r"ECR |cited above|case-law cited|précité|(?:judgments?|arrêts?) (?:in|of|du) "
_CLAUSE = r"(?:[^.;]|\.[^\s])"
ANY_REFERENCE = "|".join(
    (
        rf"\((?:see |see,|voir |{_INSIDE}*(?:{_ANY_NUMBER}|{_CITED})){_INSIDE}*\)",
        rf"{_ANY_NUMBER}{_CLAUSE}*?{_ANY_REPORT}{_ANY_PINPOINT}",
        r"(?:[Jj]udgments?|[Oo]rders?|[Aa]rrêts?) (?:of|du) (?:\d\d? )?\p{L}+ \d{4}",
        rf"(?:{_ANY_NUMBER}|{_ANY_REPORT}|\d+/\d\d, EU:[CTF]:[\d:]*|cited above|précité){_ANY_PINPOINT}",
    )
).replace(r"\b", r"(?-u:\b)")  # an ASCII boundary keeps the pattern on the fast automaton
_NAME = r"\p{Lu}[\p{L}0-9]+"
_NOT_NAMES = """
    Article Directive Regulation Decision Treaty Member State Community Union
    Court Commission Council Parliament Annex Convention Charter Protocol Agreement Code Rules Procedure Statute Title
    Chapter Framework Sixth Customs Tariff Nomenclature Staff Guidelines Board Appeal Office Fund Association Law TFEU
    TEU VAT EEC ECSC
""".split()
_LOOK_AROUND = 320
_LONGEST_RANGE = 400


@dataclass(frozen=True)
class Reference:
    start: int
    end: int
    kind: str
    """`judgment`, `order`, `opinion` (of an Advocate General), or `proceedings` for a case named as such."""
    case_numbers: tuple[str, ...] = ()
    ecli: str | None = None
    celex: str | None = None
    """Joined cases end in one decision, which bears the number of the first."""
    cited_paragraphs: tuple[int, ...] = ()

    @property
    def target(self) -> str | None:
        """The cited decision, or None where the text does not clearly cite one."""
        return self.celex or self.ecli if self.kind in ("judgment", "order") else None


def find_references(text: str) -> list[Reference]:
    matches = list(_matches(text))
    references: list[Reference] = []
    index = 0
    while index < len(matches):
        first = last = matches[index]
        index += 1
        if not first["ecli"] and index < len(matches) and _is_its_ecli(text, first, matches[index]):
            last = matches[index]
            index += 1
        limit = matches[index].start() if index < len(matches) else len(text)
        tail = _CLAUSE_END.split(text[last.end() : min(limit, last.end() + _LOOK_AROUND)], maxsplit=1)[0]
        references.append(_reference(text, first, last, tail, references[-1] if references else None))
    # A later mention by ECLI alone means the decision that was first cited in full.
    celex_of = {found.ecli: found.celex for found in references if found.ecli and found.celex}
    return [found if found.celex else replace(found, celex=celex_of.get(found.ecli or "")) for found in references]


def masked(text: pl.Expr) -> pl.Expr:
    """A text without its references: case numbers, ECLIs, reports, their dates and pinpoints, and proper names.

    Every name goes, not just those of cited cases, so what is masked never depends on what the text cites.
    """
    text = text.str.replace_all(ANY_REFERENCE, " , ")
    kept = text.str.replace_many(_NOT_NAMES, [word.lower() for word in _NOT_NAMES], leftmost=True)
    # Early decisions are printed in capitals, which there say nothing about names.
    is_capitals = text.str.count_matches(" THE ", literal=True) > text.str.count_matches(" the ", literal=True)
    return pl.when(is_capitals).then(text).otherwise(kept.str.replace_all(_NAME, ""))


def celex_number(case_number: str, kind: str) -> str | None:
    """`C-131/12` and `judgment` give `62012CJ0131`."""
    match = re.match(r"(?:([CTF])-)?(\d+)/(\d\d)", case_number)
    if not match or kind not in ("judgment", "order"):
        return None
    year = int(match[3]) + (1900 if int(match[3]) >= 53 else 2000)
    # The prefix came in 1989. A later number without it belongs to another court.
    if not match[1] and year > 1989:
        return None
    return f"6{year}{match[1] or 'C'}{kind[0].upper()}{int(match[2]):04}"


def has_lost_numbers(text: str) -> bool:
    """Whether a scraper deleted every number that a space followed: `Case 26/Van Gend`, `of May (`."""
    intact = sum(1 for _ in islice(_NUMBER_AND_SPACE.finditer(text), 10))
    return intact < 10 and any(islice(_SCAR.finditer(text), 3 * intact, None))


def _matches(text: str) -> Iterator[re.Match[str]]:
    done = 0
    for anchor in _ANCHOR.finditer(text):
        position = max(done, anchor.start() - 150)
        while anchor.start() >= done and (nearby := _REFERENCE.search(text, position, anchor.end() + 120)):
            if nearby.start() > anchor.start():
                break
            # The window may have cut it short.
            if match := _REFERENCE.match(text, nearby.start()):
                yield match
                done = match.end()
            position = max(done, nearby.start() + 1)


def _is_its_ecli(text: str, number: re.Match[str], following: re.Match[str]) -> bool:
    # T-527/13, not published, ‘the judgment under appeal’, EU:T:2015:429
    between = re.sub(r"‘[^‘’]{0,60}[’,]", "", text[number.end() : following.start()][:200])
    is_apart = _CLAUSE_END.search(between) or _PINPOINT.search(between) or " and " in between[:6]
    return bool(following["ecli"]) and len(between) < 120 and not is_apart


def _reference(
    text: str, first: re.Match[str], last: re.Match[str], tail: str, previous: Reference | None
) -> Reference:
    numbers = _case_numbers(first["worded"] or first["bare"] or "")
    parts = _ECLI_PARTS.fullmatch(last["ecli"] or "")
    ecli = "ECLI:EU:{}:{}:{}".format(*parts.groups()) if parts else None
    is_reported = bool(ecli or _REPORT.search(tail))
    kind = _kind(text, first.start(), previous, is_reported)
    if not is_reported and _PENDING.match(tail):
        kind = "proceedings"
    pinpoint = _PINPOINT.search(tail)
    return Reference(
        first.start(),
        last.end(),
        kind,
        numbers,
        ecli,
        celex_number(numbers[0], kind) if numbers else None,
        _pinpoints(pinpoint[1]) if pinpoint else (),
    )


def _kind(text: str, start: int, previous: Reference | None, is_reported: bool) -> str:
    """The nearest word in the sentence that says what is cited. `Orders of A; of B` carries on to B."""
    begin = max(start - _LOOK_AROUND, previous.end if previous else 0)
    sentences = _SENTENCE_START.split(text[begin:start].replace(";\n", "; "))
    cues = list(_CUE.finditer(sentences[-1]))
    if is_reported or _AS_AUTHORITY.search(sentences[-1]):
        cues = [cue for cue in cues if cue.lastgroup != "proceedings"]
    if cues:
        return {"J": "judgment", "O": "order"}.get(cues[-1].lastgroup or "", cues[-1].lastgroup or "")
    follows_on = previous and previous.end == begin and len(sentences) == 1
    if previous and follows_on and (re.search(r"\bof\s+\d", sentences[0]) or _in_plural(text, previous)):
        return previous.kind
    if previous and follows_on and previous.kind == "proceedings" and not is_reported:
        return previous.kind
    return "judgment"


def _in_plural(text: str, previous: Reference) -> bool:
    cues = _CUE.findall(text[max(0, previous.start - _LOOK_AROUND) : previous.start])
    return bool(cues) and "".join(cues[-1]).lower().startswith(("orders", "opinions", "ordonnances"))


def _case_numbers(listing: str) -> tuple[str, ...]:
    members = list(_MEMBER.finditer(re.sub(r"\bP\b|[A-Z]{2,}", "", listing)))
    numbers: list[str] = []
    for index, member in enumerate(members):
        year = next(later["year"] for later in members[index:] if later["year"])
        prefix = f"{member['court']}-" if member["court"] else ""
        first = last = int(member["number"])
        if member["range"] and index and numbers[-1].endswith(f"/{year}"):
            first = min(last, max(int(members[index - 1]["number"]) + 1, last - _LONGEST_RANGE))
        numbers += [f"{prefix}{number}/{year}" for number in range(first, last + 1)]
    return tuple(numbers)


def _pinpoints(listing: str) -> tuple[int, ...]:
    numbers: list[int] = []
    for is_range, digits in _PIN_PART.findall(listing):
        last = int(digits[:6])
        first = numbers[-1] + 1 if is_range and numbers and 0 < last - numbers[-1] <= _LONGEST_RANGE else last
        numbers += range(first, last + 1)
    return tuple(numbers)
