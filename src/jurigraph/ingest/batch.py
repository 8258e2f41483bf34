"""One ingest: read every file, then change the tables in one step."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from jurigraph import tables
from jurigraph.errors import InputError, NotWantedError
from jurigraph.ids import CELEX, normal_id
from jurigraph.ingest.decisions import Decision, read_decision
from jurigraph.ingest.documents import DOCUMENT_SUFFIXES, read_document, text_page
from jurigraph.ingest.files import reading, walk
from jurigraph.ingest.known_tables import read_known_tables
from jurigraph.ingest.lines import HIDDEN_TEXT
from jurigraph.ingest.report import IngestReport
from jurigraph.ingest.sheets import TABLE_SUFFIXES
from jurigraph.ingest.treaties.records import Treaty
from jurigraph.progress import blocks, track
from jurigraph.store import Store, fingerprint
from jurigraph.workers import in_processes

Row = dict[str, Any]
Found = Decision | Treaty | InputError | None
"""What a file holds; None for a table."""
_WORTH_PROCESSES, _FILES_PER_BLOCK = 500, 50


def ingest(store: Store, paths: Sequence[Path], kind: str | None = None) -> IngestReport:
    named = set(paths)
    with store.scratch() as scratch:
        batch = Batch(store, scratch)
        files = list(_files(paths, batch.report))
        for path, found in zip(files, _documents(files, kind), strict=True):
            try:
                batch.add(found, path)
            except InputError as error:
                if isinstance(error, NotWantedError) and path not in named:
                    batch.report.note("files", f"left out: {error.reason}", 1, [path.name])
                else:
                    batch.report.fail(error)
        batch.commit()
    return batch.report


def _documents(files: Sequence[Path], kind: str | None) -> Iterable[Found]:
    if len(files) < _WORTH_PROCESSES:
        return (_document(path, kind) for path in track(files, "Reading"))
    parts = [files[part] for part in blocks(len(files), _FILES_PER_BLOCK)]
    return chain.from_iterable(in_processes(partial(_read_block, kind), parts, "Reading"))


def _read_block(kind: str | None, paths: Sequence[Path]) -> list[Found]:
    found = [_document(path, kind) for path in paths]
    for decision in (each for each in found if isinstance(each, Decision)):
        _ = decision.language, decision.citations  # worked out here, in parallel, and sent along
    return found


def _document(path: Path, kind: str | None) -> Found:
    try:
        return None if path.suffix.lower() in TABLE_SUFFIXES else read_document(path, kind)
    except InputError as error:
        return error


def _files(paths: Iterable[Path], report: IngestReport) -> Iterator[Path]:
    for path in dict.fromkeys(paths):
        try:
            with reading(path):
                if not path.is_dir():
                    yield path
                    continue
                inside = list(walk(path))
                others = [file.name for file in inside if file.suffix.lower() not in DOCUMENT_SUFFIXES | TABLE_SUFFIXES]
                report.note("files", "left out: not a document or a table", len(others), others)
                if len(others) == len(inside):
                    raise InputError("the folder holds no documents or tables. Check the path.")
                yield from (file for file in inside if file.suffix.lower() in DOCUMENT_SUFFIXES | TABLE_SUFFIXES)
        except InputError as error:
            report.fail(error)


class Batch:
    def __init__(self, store: Store, scratch: Path) -> None:
        self.report = IngestReport()
        self._store, self._scratch = store, scratch
        self._rows: dict[str, list[Row]] = defaultdict(list)
        self._frames: dict[str, list[pl.LazyFrame]] = defaultdict(list)
        self._origins: set[str] = set()
        self._stored = {
            document_id: (digest, path)
            for table in ("decisions", "treaties")
            for document_id, digest, path in tables.read(store, table, "id", "digest", "path").rows()
        }
        self._seen: dict[str, tuple[str, str]] = {}

    def add(self, found: Found, path: Path) -> None:
        if isinstance(found, InputError):
            raise found
        if isinstance(found, Treaty):
            self._add_treaty(found, path)
        elif found:
            self.add_decision(found, path)
        else:
            self._add_table_file(path)

    def _add_table_file(self, path: Path) -> None:
        with reading(path):
            found = read_known_tables(path, self.report)
        for case_id, text in found.pop("texts", pl.DataFrame()).rows():
            decision = read_decision(text_page(text), case_id)
            decision.id = case_id
            self.add_decision(decision, path)
        self.add_tables(found, str(path.resolve()))

    def add_tables(self, frames: dict[str, pl.DataFrame], origin: str) -> None:
        if origin not in self._origins:
            self._origins.add(origin)
            for name, frame in frames.items():
                self._frames[name].append(tables.conform(frame.with_columns(origin=pl.lit(origin)), name).lazy())

    def add_decision(self, decision: Decision, path: Path) -> None:
        details = {"ecli": decision.ecli, "name": decision.name, "date": decision.date}
        digest = fingerprint(decision.text, details)
        if not self._admit("decisions", decision.id, digest, path):
            return
        add = partial(self._add_row, decision.id)
        paragraphs = [paragraph._asdict() for paragraph in decision.paragraphs]
        add(
            "decisions",
            id=decision.id,
            text=decision.text,
            language=decision.language,
            paragraphs=paragraphs,
            digest=digest,
            path=str(path.absolute()),
        )
        add("metadata", id=decision.id, case_number=next(iter(decision.case_numbers), None), **details)
        for reference, paragraph in decision.citations:
            if reference.target:
                add(
                    "citations",
                    source=decision.id,
                    target=reference.target,
                    target_ecli=reference.ecli,
                    paragraphs=[paragraph] if paragraph else [],
                    cited_paragraphs=list(reference.cited_paragraphs),
                )
            self.report.note("citations", "found in texts" if reference.target else "left out: cites no decision")
        if decision.language != "en":
            why = "in another language than English: kept, but similar mainly to texts in that language"
            self.report.note("decisions", why, 1, [f"{decision.id} ({decision.language})"])
        if decision.has_lost_numbers:
            self.report.note("decisions", "with damaged numbers: kept, but no citations read from them")

    def _add_treaty(self, treaty: Treaty, path: Path) -> None:
        digest = fingerprint(repr(treaty))
        if self._admit("treaties", treaty.id, digest, path):
            add = partial(self._add_row, treaty.id)
            hidden = sum(HIDDEN_TEXT in each.reference for article in treaty.articles for each in article.sentences)
            self.report.note("treaties", "with hidden text: kept apart from its sentence", bool(hidden), [treaty.id])
            doubled = "with their end written twice in EDIT's XML: read once"
            self.report.note("paragraphs", doubled, treaty.doubled_tails, [treaty.id])
            details = {"name": treaty.name, "signed": treaty.signed, "parties": treaty.parties}
            add("treaties", id=treaty.id, digest=digest, path=str(path.absolute()), **details)
            for position, article in enumerate(treaty.articles):
                sentences = [sentence._asdict() for sentence in article.sentences]
                add("articles", treaty=treaty.id, position=position, **{**vars(article), "sentences": sentences})

    def _add_row(self, document_id: str, table: str, **row: Any) -> None:
        origin = f"{tables.DOCUMENT_ORIGIN}{document_id}"
        self._origins.add(origin)
        self._rows[table].append({**row, "origin": origin})
        if len(self._rows[table]) >= tables.DECISIONS_AT_ONCE:
            self._set_aside(table)

    def _set_aside(self, table: str) -> None:
        """Rows become a frame, which is far smaller; and texts a file."""
        frame = pl.DataFrame(self._rows.pop(table), schema=tables.SCHEMAS[table])
        if table == "decisions":
            tables.write_by_id(path := self._scratch / f"{uuid.uuid4().hex}.parquet", [frame])
        self._frames[table].append(pl.scan_parquet(path, glob=False) if table == "decisions" else frame.lazy())

    def _admit(self, kind: str, document_id: str, digest: str, path: Path) -> bool:
        """Whether a document is new or changed. Refuses one that would overwrite a different document."""
        here = str(path.absolute())
        if document_id in self._seen:
            first_digest, first_path = self._seen[document_id]
            if first_digest != digest and not CELEX.fullmatch(document_id):
                raise InputError(f"{path}: it has the same id, {document_id}, as {first_path}. Rename one.")
            why = "repeated file" if first_digest == digest else "another copy of a decision; the first was kept"
            self.report.note(kind, f"merged: {why}", 1, [path.name])
            return False
        old_digest, old_path = self._stored.get(document_id, (None, here))
        is_namesake = not CELEX.fullmatch(document_id) and Path(old_path).exists() and not path.samefile(old_path)
        if old_digest not in (None, digest) and is_namesake:
            raise InputError(
                f"{path}: the id {document_id} belongs to {old_path}. Rename this file, or run "
                f"`jurigraph remove {document_id}` to replace that one."
            )
        self._seen[document_id] = digest, here
        self.report.note(kind, "unchanged" if old_digest == digest else "replaced" if old_digest else "added")
        return bool(old_digest != digest)

    def commit(self) -> None:
        for table in list(self._rows):
            self._set_aside(table)
        tables.replace_origins(self._store, self._origins, self._frames)
        self._frames.clear()
        self._origins.clear()


def remove(store: Store, names: Iterable[str]) -> IngestReport:
    report = IngestReport()
    known = set(pl.concat([tables.read(store, table, "origin").unique() for table in tables.SCHEMAS])["origin"])
    origins = set()
    for name in names:
        document, table = f"{tables.DOCUMENT_ORIGIN}{normal_id(name)}", str(Path(name).resolve())
        if document not in known and table not in known:
            raise InputError(
                f"{name} is neither a document's id nor the path of an ingested table. Nothing was removed."
            )
        origins.add(document if document in known else table)
        report.note("documents" if document in known else "tables", "removed", 1, [name])
    tables.replace_origins(store, origins, {})
    return report
