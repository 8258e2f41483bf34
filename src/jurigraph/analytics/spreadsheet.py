"""CSV that is safe to open in a spreadsheet."""

import json

import polars as pl
import polars.selectors as cs


def flattened(frame: pl.DataFrame) -> pl.DataFrame:
    """Lists of plain values joined by semicolons; anything else that is nested, as JSON."""

    def flat(column: pl.Series) -> pl.Series:
        if isinstance(column.dtype, pl.List) and not column.dtype.inner.is_nested():
            return column.cast(pl.List(pl.String)).list.join(";")
        if column.dtype.is_nested() or column.dtype == pl.Object:
            texts = [
                None if value is None else json.dumps(value, ensure_ascii=False, default=str)
                for value in column.to_list()
            ]
            return pl.Series(column.name, texts, pl.String)
        return column

    return pl.DataFrame([flat(column) for column in frame])


def safe_csv(frame: pl.DataFrame) -> str:
    """An apostrophe keeps text that starts like a formula from being run as one."""
    formula = r"^(\s*[=+\-@]|[\t\r])"
    names = pl.Series(frame.columns, dtype=pl.String).str.replace(formula, "'$1")
    safe = flattened(frame).with_columns(cs.string().str.replace(formula, "'$1"))
    return safe.rename(dict(zip(frame.columns, names, strict=True))).write_csv()
