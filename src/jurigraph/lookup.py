"""What the user means by an argument: a file, a stored decision or a stored treaty."""

import datetime
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from jurigraph import tables
from jurigraph.caselaw import CaseLaw
from jurigraph.errors import NotWantedError
from jurigraph.ids import CELEX
from jurigraph.ingest.decisions import Decision
from jurigraph.ingest.documents import DOCUMENT_SUFFIXES, read_document, read_text, read_treaty
from jurigraph.ingest.known_tables import read_sample
from jurigraph.ingest.treaties.records import Treaty
from jurigraph.options import PathLike
from jurigraph.snapshot import Snapshot
from jurigraph.store import Store
from jurigraph.treaties.reports.redline import Draft
from jurigraph.treaties.stored import find_treaty, matching_treaties, stored_treaties

_LONGEST_BIT = 70  # articles


@dataclass(frozen=True)
class QueryText:
    """What a search starts from. `id` is the workspace's document that it is, and which it must not find."""

    label: str
    text: str
    id: str | None = None
    is_treaty: bool = False
    is_stored: bool = False
    date: datetime.date | None = None


def query_text(snapshot: Snapshot, document: PathLike, treaties: bool = False) -> QueryText:
    store = snapshot.store
    if _is_file(document):
        path = Path(document)
        if treaties and tables.count(store, "treaties"):
            is_only_kind = not tables.count(store, "decisions")
            read = read_document(path, "treaty" if is_only_kind else None)
            return QueryText(path.stem, read.text, is_treaty=isinstance(read, Treaty))
        return QueryText(path.stem, read_text(path))
    if treaties and (matching_treaties(store, str(document)) or snapshot.law.cases.is_empty()):
        treaty = _treaty(store, document)
        return QueryText(treaty.id, treaty.text, treaty.id, is_treaty=True)
    case_id = snapshot.law.find(str(document))
    return QueryText(case_id, snapshot.text(case_id), case_id, is_stored=True)


def citing_text(snapshot: Snapshot, document: PathLike) -> QueryText:
    """As `query_text`; but a file that is a decision keeps its id and date, so that only earlier ones are found."""
    query = query_text(snapshot, document)
    if query.id is None:
        with suppress(NotWantedError):  # an opinion or a notice may ask for precedents too
            decision = read_document(Path(document), "decision")
            if isinstance(decision, Decision):
                known = snapshot.law.known_as(decision.id) or ""
                is_same = CELEX.fullmatch(known) or snapshot.texts([known]).get(known) == decision.text
                return replace(query, id=known if is_same else None, date=decision.date)
    return query


def chosen_cases(law: CaseLaw, cases: Sequence[str], sample: PathLike | None, subject: str | None) -> list[str]:
    named = [*([cases] if isinstance(cases, str) else cases), *(read_sample(Path(sample))["id"] if sample else ())]
    of_subject = law.subjects.filter(subject=law.find_subject(subject))["id"] if subject else ()
    return [*map(law.find, named), *of_subject]


def treaty_pair(
    store: Store, a: PathLike, b: PathLike, chapter: str | tuple[str | None, str | None] | None
) -> tuple[Draft, Draft]:
    first, second = _treaty(store, a), _treaty(store, b)
    if isinstance(chapter, str):
        # A trade agreement against a BIT needs a chapter of the first alone.
        is_long = [len(treaty.articles) > _LONGEST_BIT for treaty in (first, second)]
        chapter = (chapter if is_long[0] or not is_long[1] else None, chapter if is_long[1] or not is_long[0] else None)
    in_a, in_b = chapter or (None, None)
    return _draft(first, a, in_a), _draft(second, b, in_b)


def _draft(treaty: Treaty, document: PathLike, chapter: str | None) -> Draft:
    if chapter:
        return Draft.of(treaty.chapter(chapter))
    return Draft.of(treaty, Path(document) if _is_file(document) else None)


def _treaty(store: Store, document: PathLike) -> Treaty:
    if _is_file(document):
        return read_treaty(Path(document))
    return stored_treaties(store, [find_treaty(store, str(document))])[0]


def _is_file(document: PathLike) -> bool:
    path = Path(str(document)[:1000])
    return (
        not isinstance(document, str)
        or path.suffix.lower() in DOCUMENT_SUFFIXES
        or (len(path.name) < 100 and path.is_file())
    )
