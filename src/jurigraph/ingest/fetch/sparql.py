"""CELLAR's catalogue: which decisions there are, and their metadata, subjects and citations."""

import datetime
import json
from collections.abc import Sequence

import polars as pl

from jurigraph.ids import CELEX, id_problem
from jurigraph.ingest.decisions import name_in_title
from jurigraph.ingest.fetch.client import Client, ServiceError

PAGE = 10_000  # the most rows that the service returns
_FIRST_DECISION = datetime.date(1953, 1, 1)
_PREFIXES = """PREFIX cdm: <http://publications.europa.eu/ontology/cdm#>
PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
"""
_SUBJECT = """?work cdm:resource_legal_is_about_subject-matter ?matter . ?matter skos:prefLabel ?subject .
FILTER(LANG(?subject) = "en")"""
_DETAILS = {
    "metadata": (
        "?ecli ?date ?title",
        """OPTIONAL { ?work cdm:case-law_ecli ?ecli } OPTIONAL { ?work cdm:work_date_document ?date }
        OPTIONAL { ?version cdm:expression_belongs_to_work ?work ; cdm:expression_title ?title ;
        cdm:expression_uses_language <http://publications.europa.eu/resource/authority/language/ENG> }""",
    ),
    "subjects": ("?subject", _SUBJECT),
    "citations": (
        "?target",
        """?work cdm:work_cites_work ?cited . ?cited cdm:resource_legal_id_celex ?target .
        FILTER(STRSTARTS(STR(?target), "6"))""",
    ),
}


def is_decision(celex: str) -> bool:
    """A judgment or an order, and not an opinion, a notice or a summary."""
    return bool(CELEX.fullmatch(celex)) and celex[6] in "JO" and not id_problem(celex)


class Catalogue:
    def __init__(self, client: Client, base: str) -> None:
        self._client, self._url = client, f"{base}/webapi/rdf/sparql"

    def listing(self, subject: str | None, start: datetime.date | None, end: datetime.date | None) -> list[str]:
        conditions = ['?work cdm:resource_legal_id_celex ?id . FILTER(REGEX(STR(?id), "^6[0-9]{4}[CTF][JO]"))']
        conditions.append('?work cdm:resource_legal_id_sector "6"^^xsd:string .')
        if subject:
            conditions.append(
                f"{_SUBJECT} FILTER(LCASE(STR(?subject)) = {json.dumps(subject.lower(), ensure_ascii=False)})"
            )
        is_dated = start or end
        start, end = start or _FIRST_DECISION, end or datetime.date.today()
        if is_dated:
            dates = f'?date >= "{start}"^^xsd:date && ?date <= "{end}"^^xsd:date'
            conditions.append(f"?work cdm:work_date_document ?date . FILTER({dates})")
        found = self._select("?id", "\n".join(conditions))["id"].to_list()
        # A full page is cut off, and the service cannot page past it.
        if len(found) >= PAGE and start < end:
            middle = start + (end - start) // 2
            found += self.listing(subject, start, middle) + self.listing(subject, middle + datetime.timedelta(1), end)
        return sorted(set(filter(is_decision, found)))

    def details(self, ids: Sequence[str]) -> dict[str, pl.DataFrame]:
        """Rows for the workspace's tables, each with the `id` that it is about."""
        values = " ".join(f'"{celex}"^^xsd:string' for celex in ids)
        works = f"VALUES ?id {{ {values} }} ?work cdm:resource_legal_id_celex ?id .\n"
        found = {name: self._select(f"?id {columns}", works + pattern) for name, (columns, pattern) in _DETAILS.items()}
        metadata = found["metadata"].group_by("id", maintain_order=True).agg(pl.all().drop_nulls().min())
        names = pl.Series([name_in_title(title or "") for title in metadata["title"]], dtype=pl.String)
        citations = found["citations"].filter(pl.col("id") != pl.col("target"))
        return {
            "metadata": metadata.with_columns(pl.col("date").str.head(10).str.to_date("%F", strict=False), name=names),
            "subjects": found["subjects"].drop_nulls(),
            "citations": citations.filter(
                pl.Series(map(is_decision, citations["target"]), dtype=pl.Boolean)
            ).with_columns(source="id"),
        }

    def _select(self, columns: str, pattern: str) -> pl.DataFrame:
        status, body = self._client.request(
            "POST",
            self._url,
            lambda body: body.lstrip().startswith(b"{"),  # errors also come as HTTP 200
            data={"query": f"{_PREFIXES}SELECT DISTINCT {columns} WHERE {{\n{pattern}\n}} LIMIT {PAGE}"},
            headers={"Accept": "application/sparql-results+json"},
        )
        try:
            bindings = json.loads(body)["results"]["bindings"]
        except (ValueError, KeyError) as error:
            raise ServiceError(f"{self._url} answered HTTP {status} with no results. Check the address.") from error
        names = columns.replace("?", "").split()
        rows = [[binding.get(name, {}).get("value") for name in names] for binding in bindings]
        frame = pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row")
        return frame.with_columns(pl.all().replace("Provisional data", None)).sort(names)
