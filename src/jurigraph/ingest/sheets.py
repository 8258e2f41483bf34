"""Table files as frames of strings, with the header found wherever it stands."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path

import polars as pl

from jurigraph.errors import InputError
from jurigraph.ingest.files import MAX_DOCUMENT_BYTES, MAX_TABLE_BYTES, check_archive, check_size, decode

TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".jsonl", ".ndjson", ".json"}
ROW = "_row"
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30
_NO_VALUE = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "-", "```", "Provisional data"]

csv.field_size_limit(MAX_DOCUMENT_BYTES)


class Header:
    """Finds a header row by the names that the wanted columns go by."""

    def __init__(self, names: Mapping[str, str], enough: Callable[[set[str]], object], expected: str) -> None:
        """`names` maps each column to its spellings, best first, between spaces."""
        self._names = {column: spellings.split() for column, spellings in names.items()}
        self._enough = enough
        self.expected = expected

    def positions(self, row: Sequence[object]) -> dict[str, int]:
        """Where each wanted column stands, or nothing if this row is not the header."""
        cells = [re.sub(r"[\W_]+", "_", str(cell or "").lower()).strip("_") for cell in row]
        found = {}
        for column, spellings in self._names.items():
            if spelling := next((name for name in spellings if name in cells), None):
                found[column] = cells.index(spelling)
        if not self._enough(set(found)):
            return {}
        if twice := [cells[position] for position in found.values() if cells.count(cells[position]) > 1]:
            raise InputError(f"two columns are named {twice[0]!r}. Rename or delete one.")
        return found


def read_sheets(path: Path, header: Header) -> list[pl.DataFrame]:
    """Each sheet that has the header: its wanted columns, trimmed, and `ROW`, the row's number in the file."""
    check_size(path, MAX_TABLE_BYTES)
    suffix = path.suffix.lower()
    try:
        if suffix in (".parquet", ".jsonl", ".ndjson", ".json"):
            sheets = [_from_frame(_read_frame(path, suffix), header)]
        elif suffix in (".xlsx", ".xlsm", ".xls", ".ods"):
            sheets = [_from_rows(rows, header) for rows in _read_workbook(path)]
        else:
            sheets = [_from_delimited(decode(path.read_bytes()), header)]
    except pl.exceptions.PolarsError as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"it is not a readable {suffix} file ({cause}). Export it again.") from error
    found = [_tidy(sheet) for sheet in sheets if sheet is not None]
    if not found:
        raise InputError(f"no row names the columns of a known table. {header.expected}")
    return found


def _read_frame(path: Path, suffix: str) -> pl.DataFrame:
    if suffix == ".parquet":
        return pl.read_parquet(path, glob=False)
    read = pl.read_json if suffix == ".json" else pl.read_ndjson
    return read(decode(path.read_bytes()).encode(), infer_schema_length=None)


def _read_workbook(path: Path) -> list[list[Sequence[str | None]]]:
    import fastexcel

    if zipfile.is_zipfile(path):  # whatever its name says, an older workbook is no archive
        check_archive(path)
    try:
        book = fastexcel.read_excel(path.read_bytes())
        sheets = [book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in book.sheet_names]
    except fastexcel.FastExcelError as error:
        raise InputError("it is damaged or protected by a password. Save it again without one.") from error
    return [list(sheet.to_polars().rows()) for sheet in sheets]


def _from_frame(frame: pl.DataFrame, header: Header) -> pl.DataFrame | None:
    def as_text(position: int) -> pl.Expr:
        column = pl.nth(position)
        is_list = isinstance(frame.dtypes[position], pl.List)
        return column.cast(pl.List(pl.String)).list.join(";") if is_list else column.cast(pl.String)

    positions = header.positions(frame.columns)
    columns = {name: as_text(position) for name, position in positions.items()}
    return frame.select(**columns).with_row_index(ROW, 1) if positions else None


def _from_delimited(text: str, header: Header) -> pl.DataFrame | None:
    def reader(separator: str, strict: bool) -> csv._reader:  # type: ignore[name-defined]
        return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)

    def columns_found(separator: str) -> int:
        rows = islice(reader(separator, strict=False), _HEADER_WITHIN)
        return max((len(header.positions(row)) for row in rows), default=0)

    rows = reader(max(_SEPARATORS, key=columns_found), strict=True)
    try:
        return _from_rows(list(rows), header)
    except csv.Error as error:
        raise InputError(
            f"a quotation mark at or before line {rows.line_num} is unmatched ({error}). Close it, or double it."
        ) from error


def _from_rows(rows: Sequence[Sequence[str | None]], header: Header) -> pl.DataFrame | None:
    found = [header.positions(row) for row in rows[:_HEADER_WITHIN]]
    if not any(found):
        return None
    top = max(range(len(found)), key=lambda index: len(found[index]))
    names = rows[top]
    body = [(number, row) for number, row in enumerate(rows[top + 1 :], top + 2) if row != names]
    for number, row in body:
        if any(cell and cell.strip() for cell in row[len(names) :]):
            raise InputError(f"row {number} has more cells than the header. Quote values that hold the separator.")
    columns = {
        name: pl.Series([row[position] if position < len(row) else None for _, row in body], dtype=pl.String)
        for name, position in found[top].items()
    }
    return pl.DataFrame({ROW: pl.Series([number for number, _ in body], dtype=pl.UInt32), **columns})


def _tidy(sheet: pl.DataFrame) -> pl.DataFrame:
    values = pl.exclude(ROW)
    if "article_title" in sheet.columns:
        # EDIT's workbook lists some titles again with stray spaces and another category. The exact one must win.
        sheet = sheet.sort(pl.col("article_title").str.strip_chars() == pl.col("article_title"), maintain_order=True)
    return sheet.with_columns(
        values.str.replace_all("\xa0", " ").str.strip_chars().str.normalize("NFC").replace(_NO_VALUE, [None])
    ).filter(pl.any_horizontal(values.is_not_null()))
