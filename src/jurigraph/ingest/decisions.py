"""A decision: its text, who and when, its numbered paragraphs and what it cites."""

import datetime
import re
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from jurigraph.errors import InputError, NotWantedError
from jurigraph.ids import CELEX, id_from_name, id_problem, normal_id
from jurigraph.ingest.dates import parse_date
from jurigraph.ingest.language import language_of
from jurigraph.ingest.lines import Page
from jurigraph.ingest.paragraphs import Paragraph, numbered_paragraphs
from jurigraph.references import Reference, celex_number, find_references, has_lost_numbers

_HEAD_LINES = 12
_TITLE = re.compile(
    r"(?:(?P<judgment>judgment|arrêt)|order|ordonnance) "
    r"(?:of the (?:(?:vice-)?president|court|general court|civil service)|de la cour|du tribunal)",
    re.I,
)
_NOT_A_DECISION = re.compile(
    r"(?P<notice>Official Journal of the European Union$)|(?P<summary>Summary of the (?:Judgment|Order)$)"
    r"|(?P<opinion>(?:Opinion|View) of (?:\w+ )?Advocate General)",
    re.I,
)
_KINDS = {
    "notice": "an Official Journal notice",
    "summary": "a summary",
    "opinion": "an Advocate General's opinion",
}
_OWN_CASE = re.compile(r"^(?:In (?:Joined )?Cases?|Dans (?:l.affaire|les affaires)|Ve věci) ", re.I | re.M)
_DATE = re.compile(r"\b\d\d?(?:er)?\s[^\W\d]{3,9}\s\d{4}\b")
_VERSUS = re.compile(r"v\.?|contre|proti|the other part(?:y|ies) to the proceedings being:?", re.I)
_DESCRIPTION = re.compile(r", (?:established|residing|represented|having its|whose|se sídlem)\b.*|[,.]$")


@dataclass
class Decision:
    id: str
    text: str
    paragraphs: list[Paragraph] = field(default_factory=list)
    ecli: str | None = None
    name: str | None = None
    date: datetime.date | None = None
    case_numbers: tuple[str, ...] = ()

    @cached_property
    def language(self) -> str:
        return language_of(self.text)

    @cached_property
    def has_lost_numbers(self) -> bool:
        return has_lost_numbers(self.text)

    @cached_property
    def citations(self) -> list[tuple[Reference, int | None]]:
        """Each reference to another case, with the number of the paragraph that makes it."""
        if self.has_lost_numbers:
            return []
        starts = [paragraph.start for paragraph in self.paragraphs]
        found = []
        for reference in find_references(self.text):
            if not self._is_own(reference):
                index = bisect_right(starts, reference.start) - 1
                within = index >= 0 and reference.start < self.paragraphs[index].end
                found.append((reference, self.paragraphs[index].number if within else None))
        return found

    def _is_own(self, reference: Reference) -> bool:
        if self.id in (reference.celex, reference.ecli) or (self.ecli and reference.ecli == self.ecli):
            return True
        # With an ECLI of its own, the reference is to an earlier order in the same case.
        own_numbers = {celex_number(number, "judgment") for number in self.case_numbers}
        own_numbers.add(f"{self.id[:6]}J{self.id[7:11]}")
        named = {celex_number(number, "judgment") for number in reference.case_numbers} - {None}
        return not reference.ecli and bool(named & own_numbers)


def has_court_title(page: Page) -> bool:
    return "celex" in page.facts or any(_TITLE.match(line.text) for line in page.lines[:_HEAD_LINES])


def read_decision(page: Page, stem: str) -> Decision:
    text = "\n".join(line.text for line in page.lines)
    decision = Decision(id_from_name(stem), text)
    if not decision.has_lost_numbers:
        decision.paragraphs = numbered_paragraphs(page.lines, page.is_wrapped)
        _read_heading(decision, page)
    if problem := id_problem(decision.id):
        raise NotWantedError(f"{decision.id}: {problem}. Give the judgment or order, or rename the file.", problem)
    return decision


def _read_heading(decision: Decision, page: Page) -> None:
    head = [line.text for line in page.lines[:_HEAD_LINES]]
    title = next((match for line in head if (match := _TITLE.match(line) or _NOT_A_DECISION.match(line))), None)
    other = title if title and title.re is _NOT_A_DECISION else None
    if other and other.lastgroup:
        reason = f"{_KINDS[other.lastgroup]}, not a decision"
        raise NotWantedError(f"it is {reason}. Give the judgment or order itself.", reason)
    before_grounds = decision.text[: decision.paragraphs[0].start if decision.paragraphs else 5000]
    if own := _OWN_CASE.search(decision.text[:30_000]):
        references = find_references(decision.text[own.start() : own.start() + 1500])
        if references and references[0].start < 25:
            decision.case_numbers = references[0].case_numbers
    named_id = decision.id
    if "celex" in page.facts:
        decision.id = named_id if named_id.startswith(page.facts["celex"]) else page.facts["celex"]
    elif title and decision.case_numbers and not CELEX.fullmatch(named_id.partition("_")[0]):
        kind = "judgment" if title["judgment"] else "order"
        decision.id = celex_number(decision.case_numbers[0], kind) or named_id
    own_ecli = re.search(r"^ECLI:EU:[CTF]:\d{4}:\d+\b", before_grounds, re.M)
    ecli = page.facts.get("ecli") or (named_id if named_id.startswith("ECLI:") else own_ecli and own_ecli[0])
    decision.ecli = normal_id(ecli) if ecli else None
    long_title = page.facts.get("title", "")
    decision.name = page.facts.get("name") or name_in_title(long_title) or _parties(before_grounds)
    after_title = "\n".join(head[head.index(title.string) :][:3]) if title else ""
    written = _DATE.search(long_title[:120]) or _DATE.search(after_title)
    if day := page.facts.get("date") or (written and written[0]):
        with suppress(InputError):
            decision.date = parse_date(day)


def name_in_title(title: str) -> str | None:
    """EUR-Lex titles read `Judgment of the Court of 5 February 1963.#A v B.#Subject.#Case 26-62.`"""
    parts = re.split(r"\.\s+-\s+|\.?#", title)
    return parts[1].strip() if len(parts) > 1 and _TITLE.match(title) else None


def _parties(heading: str) -> str | None:
    own = _OWN_CASE.search(heading)
    lines = heading[own.start() :].split("\n") if own else []
    opening = next((i for i, line in enumerate(lines) if re.search(r"\b(?:proceedings|brought|lodged)\b", line)), 0)
    if len(lines) <= opening + 1:
        return None
    versus = next((index for index, line in enumerate(lines[:-1]) if _VERSUS.fullmatch(line)), None)
    first = lines[opening + 1 if versus is None or opening + 1 < versus else 1]
    sides = [first] if versus is None else [first, lines[versus + 1]]
    return " v ".join(_DESCRIPTION.sub("", side) for side in sides)[:300]
