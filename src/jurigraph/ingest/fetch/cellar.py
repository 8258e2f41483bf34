"""`fetch cellar`: decisions from the EU Publications Office."""

import datetime
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, urljoin, urlsplit

import polars as pl

from jurigraph import tables
from jurigraph.errors import InputError, JurigraphError
from jurigraph.ids import normal_id
from jurigraph.ingest.batch import Batch
from jurigraph.ingest.decisions import Decision, read_decision
from jurigraph.ingest.fetch.client import Client, ServiceError
from jurigraph.ingest.fetch.sparql import Catalogue, is_decision
from jurigraph.ingest.files import decode
from jurigraph.ingest.html import read_html
from jurigraph.ingest.lines import Page, running_text
from jurigraph.progress import blocks, log, track
from jurigraph.store import Store

ORIGIN = "cellar:"
FAILED = "failed"
_PER_BATCH = 50
_FAILURES_IN_A_ROW = 5
_SHORTEST_DECISION = 300


class Cellar:
    def __init__(self, store: Store, scratch: Path, base: str, pause: float) -> None:
        self._store, self._scratch, self._base = store, scratch, base.rstrip("/")
        self._client = Client(pause)
        self._catalogue = Catalogue(self._client, self._base)
        self._failures = 0

    def fetch(
        self, celex: Sequence[str], subject: str | None, start: datetime.date | None, end: datetime.date | None
    ) -> pl.DataFrame:
        """`id, status, detail` for each decision asked for."""
        ids = [normal_id(number) for number in celex]
        if wrong := [number for number in ids if not is_decision(number)]:
            raise JurigraphError(f"{wrong[0]} is not the CELEX number of a judgment or order, such as 62012CJ0131.")
        if subject or start or end:
            ids += self._catalogue.listing(subject, start, end)
        if not ids:
            raise JurigraphError("Nothing to fetch. Give CELEX numbers, dates, or a subject as EUR-Lex spells it.")
        with_text = set(tables.read(self._store, "decisions", "id")["id"])
        origins = set(tables.read(self._store, "metadata", "origin")["origin"])
        statuses = dict.fromkeys(ids, ("already stored", ""))
        new = [number for number in statuses if number not in with_text or ORIGIN + number not in origins]
        log.info("%d decisions, of which %d are new", len(statuses), len(new))
        batch = Batch(self._store, self._scratch)
        for part in track(blocks(len(new), _PER_BATCH), "Fetching"):
            details = self._catalogue.details(new[part])
            try:
                for number in new[part]:
                    own = {name: rows.filter(id=number) for name, rows in details.items()}
                    if not own["metadata"].height:
                        statuses[number] = "not found", "CELLAR has no such decision"
                        continue
                    batch.add_tables(own, ORIGIN + number)
                    statuses[number] = ("metadata added", "") if number in with_text else self._add_text(batch, number)
            finally:
                batch.commit()  # also on an interruption, so that the next run resumes here
        return pl.DataFrame(
            [(number, *status) for number, status in statuses.items()], ["id", "status", "detail"], orient="row"
        )

    def _add_text(self, batch: Batch, celex: str) -> tuple[str, str]:
        try:
            decision = self._decision(celex)
        except (ServiceError, InputError) as error:
            self._failures += 1
            if self._failures >= _FAILURES_IN_A_ROW:
                raise ServiceError(
                    f"Stopped after {self._failures} failures in a row; the rest is stored. {error}"
                ) from error
            return FAILED, str(error)
        self._failures = 0
        if decision is None:
            return "no English text", "its metadata, subjects and citations are stored"
        batch.add_decision(decision, Path(f"/cellar/{celex}.html"))
        return "fetched", ""

    def _decision(self, celex: str) -> Decision | None:
        url = f"{self._base}/resource/celex/{quote(celex, safe='')}"
        for form in ("application/xhtml+xml", "text/html"):
            headers = {"Accept": form, "Accept-Language": "eng"}
            replies = [self._client.request("GET", url, headers=headers)]
            if replies[0][0] in (404, 406):
                continue
            if replies[0][0] == 300:
                replies = [self._client.request("GET", part, headers=headers) for part in _parts(url, replies[0][1])]
            if not replies or any(status != 200 for status, _ in replies):
                raise ServiceError(f"{url} answered HTTP {max((status for status, _ in replies), default=300)}.")
            pages = [running_text(read_html(decode(body), is_treaty=False)) for _, body in replies]
            decision = read_decision(Page([line for page in pages for line in page.lines], pages[0].facts), celex)
            if decision.id != celex or len(decision.text) < _SHORTEST_DECISION:
                raise InputError(f"{url} sent a page that is not this decision.")
            return decision
        return None


def _parts(url: str, listing: bytes) -> list[str]:
    """The documents in a "multiple choices" reply. Links to other hosts are not followed."""
    links = (urljoin(url, link) for link in re.findall(r'href="([^"]+)"', decode(listing)))
    return list(dict.fromkeys(link for link in links if urlsplit(link).hostname == urlsplit(url).hostname))
