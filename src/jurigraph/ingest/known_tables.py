"""Tables, recognised by their columns: citations, subjects, metadata, similarity lists, texts and taxonomies."""

from collections import defaultdict
from pathlib import Path

import polars as pl

from jurigraph.errors import InputError
from jurigraph.ids import id_problem, normal_id
from jurigraph.ingest.dates import parse_dates
from jurigraph.ingest.decisions import name_in_title
from jurigraph.ingest.files import reading
from jurigraph.ingest.report import IngestReport
from jurigraph.ingest.sheets import ROW, Header, read_sheets

_CASE = "celex celex_number celex_id id case_id case source citing_celex citing_case citing from ecli"
_NAMES = {
    "id": _CASE,
    "source": "source source_id source_case source_celex citing_celex citing_case citing_id citing_ecli citing from",
    "target": "target target_id target_case target_celex cited_celex cited_case cited_id cited_ecli cited to",
    "method": "method",
    "rank": "rank",
    "score": "score similarity_score",
    "subject": "subject subject_label",
    "subject_list": "subjects subject_matter",
    "cites": "cites citing",
    "cited_by": "cited_by",
    "ecli": "ecli ecli_identifier",
    "name": "name case_name title",
    "case_number": "case_number case_no",
    "date": "date date_of_document date_document decision_date judgment_date date_publication",
    "country": "country",
    "text": "text full_text",
    "keyword": "keyword",
    "topic": "topic category_3",
    "article_title": "article_title",
    "category": "category category_2",
}
_DETAILS = ["ecli", "name", "case_number", "date", "country"]
_ABOUT_A_CASE = {*_DETAILS, "subject", "subject_list", "cites", "cited_by", "text"}
_PAIRS = ({"source", "target"}, {"keyword", "topic"}, {"article_title", "category"})
_HEADER = Header(
    _NAMES,
    lambda found: any(pair <= found for pair in _PAIRS) or ("id" in found and found & _ABOUT_A_CASE),
    "Use source,target for citations; id,subject for subjects; id with any of ecli, name, date and "
    "case_number for metadata; source,target,method,rank for similarity lists; or keyword,topic for a taxonomy.",
)
_SAMPLE_HEADER = Header(
    {"id": _CASE, "subject": "subject source_case_topic topic"},
    lambda found: "id" in found,
    "Name the column of cases id, and the optional column of their subjects subject.",
)


def read_known_tables(path: Path, report: IngestReport) -> dict[str, pl.DataFrame]:
    """The rows that a file gives to each table. Decisions come as `texts`."""
    parts = defaultdict(list)
    for sheet in read_sheets(path, _HEADER):
        for name, rows in _by_table(sheet).items():
            parts[name].append(rows)
    joined = {name: pl.concat(rows, how="diagonal").drop(ROW) for name, rows in parts.items()}
    if not any(rows.height for rows in joined.values()):
        raise InputError("it has a header but no rows. Export it again.")
    return {name: _usable(rows, name, report) for name, rows in joined.items()}


def read_sample(path: Path) -> pl.DataFrame:
    """A list of cases: `id`, and `subject` if the file has it."""
    with reading(path):
        return pl.concat(read_sheets(path, _SAMPLE_HEADER), how="diagonal").drop(ROW).drop_nulls("id")


def _by_table(sheet: pl.DataFrame) -> dict[str, pl.DataFrame]:
    columns = set(sheet.columns)
    if {"keyword", "topic"} <= columns:
        return {"keywords": sheet.select(ROW, "^keyword|topic|category$").drop_nulls(["keyword", "topic"])}
    if {"article_title", "category"} <= columns:
        return {"titles": sheet.select(ROW, "category", title="article_title").drop_nulls()}
    return _links(sheet) if {"source", "target"} <= columns else _about_cases(sheet)


def _links(sheet: pl.DataFrame) -> dict[str, pl.DataFrame]:
    if not {"method", "rank", "score"} & set(sheet.columns):
        return {"citations": _each(sheet, "target").select(ROW, "source", "target")}
    if missing := sorted({"method", "rank"} - set(sheet.columns)):
        raise InputError(
            f"it looks like similarity lists but has no {' or '.join(missing)} column. Add that; or, if "
            "these are citations, keep only source and target."
        )
    if "score" not in sheet.columns:
        sheet = sheet.with_columns(score=pl.lit(None, pl.String))
    rank, score = (pl.col(name).str.replace(",", ".").cast(pl.Float64, strict=False) for name in ("rank", "score"))
    _require(sheet, "method", pl.col("method").is_not_null(), "a name")
    _require(sheet, "rank", (rank >= 1) & (rank < 1e9) & (rank % 1 == 0), "a whole number from 1")
    _require(sheet, "score", pl.col("score").is_null() | score.is_finite(), "a number")
    return {"lists": sheet.select(ROW, "source", "target", "method", rank.cast(pl.Int64), score)}


def _about_cases(sheet: pl.DataFrame) -> dict[str, pl.DataFrame]:
    columns, parts = set(sheet.columns), {}
    if "date" in columns:
        dates = parse_dates(sheet["date"].drop_nulls().unique(maintain_order=True))
        sheet = sheet.with_columns(pl.col("date").replace_strict(dates, default=None, return_dtype=pl.Date))
    if "name" in columns:
        names = {title: name_in_title(title) or title for title in sheet["name"].drop_nulls().unique()}
        sheet = sheet.with_columns(pl.col("name").replace(names))
    if "ecli" in columns:
        sheet = _normalised(sheet, "ecli")
    if details := [name for name in _DETAILS if name in columns]:
        parts["metadata"] = sheet.select(ROW, "id", *details)
    if "subject" in columns:
        # Not split: "Agreements; decisions and concerted practices" is one subject.
        parts["subjects"] = sheet.select(ROW, "id", "subject").drop_nulls("subject")
    elif "subject_list" in columns:
        parts["subjects"] = _each(sheet, "subject_list").select(ROW, "id", subject="subject_list").drop_nulls("subject")
    links = [
        _each(sheet.drop_nulls(other), other).select(ROW, source=source, target=target)
        for other, source, target in (("cites", "id", "cites"), ("cited_by", "cited_by", "id"))
        if other in columns
    ]
    if links:
        parts["citations"] = pl.concat(links)
    if "text" in columns:
        parts["texts"] = sheet.select(ROW, "id", "text").drop_nulls("text")
    return parts


def _each(sheet: pl.DataFrame, column: str) -> pl.DataFrame:
    """One row for each of a cell's values, which semicolons divide."""
    values = sheet.with_columns(pl.col(column).str.split(";")).explode(column)
    return values.with_columns(pl.col(column).str.strip_chars()).filter(pl.col(column).ne_missing(""))


def _require(sheet: pl.DataFrame, column: str, valid: pl.Expr, expected: str) -> None:
    wrong = sheet.filter(~valid.fill_null(False))
    if wrong.height:
        raise InputError(f"row {wrong[ROW][0]} has the {column} {wrong[column][0] or ''!r}. Make it {expected}.")


def _normalised(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    spellings = {raw: normal_id(raw) for raw in rows[column].drop_nulls().unique()}
    return rows.with_columns(pl.col(column).replace(spellings))


def _usable(rows: pl.DataFrame, name: str, report: IngestReport) -> pl.DataFrame:
    def leave_out(rows: pl.DataFrame, unusable: pl.Expr, why: str, shown: str) -> pl.DataFrame:
        dropped = rows.filter(unusable)
        report.note(name, f"left out: {why}", dropped.height, dropped[shown].drop_nulls().head())
        return rows.filter(~unusable)

    report.note(name, "rows read", rows.height)
    if name in ("keywords", "titles"):
        return rows
    id_columns = ["id"] if "id" in rows.columns else ["source", "target"]
    rows = leave_out(rows, pl.any_horizontal(pl.col(id_columns).is_null()), "missing id", id_columns[0])
    for column in id_columns:
        rows = _normalised(rows, column)
        problems = defaultdict(list)
        for case_id in rows[column].unique(maintain_order=True):
            if problem := id_problem(case_id):
                problems[problem].append(case_id)
        for problem, case_ids in problems.items():
            rows = leave_out(rows, pl.col(column).is_in(case_ids), problem, column)
    if "target" in id_columns:
        why = "self-citation" if name == "citations" else "a case in its own list"
        rows = leave_out(rows, pl.col("source") == pl.col("target"), why, "source")
    distinct = rows.unique(maintain_order=True)
    report.note(name, "merged: repeated row", rows.height - distinct.height)
    return distinct
