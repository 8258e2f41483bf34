"""The workspace's Parquet tables: the durable record from which all else derives.

Every row has an `origin`, the document or table file it came from. Ingesting an origin again replaces its rows.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

import polars as pl

from jurigraph.store import Store, fingerprint

_TEXT = pl.String()
_COLUMNS: dict[str, dict[str, pl.DataType]] = {
    "decisions": {
        "id": _TEXT,
        "text": _TEXT,
        "language": _TEXT,
        "paragraphs": pl.List(pl.Struct({"number": pl.Int32, "start": pl.Int32, "end": pl.Int32})),
        "digest": _TEXT,
        "path": _TEXT,
    },
    "metadata": {
        "id": _TEXT,
        "ecli": _TEXT,
        "name": _TEXT,
        "case_number": _TEXT,
        "date": pl.Date(),
        "country": _TEXT,
    },
    "citations": {
        "source": _TEXT,
        "target": _TEXT,
        "target_ecli": _TEXT,
        "paragraphs": pl.List(pl.Int32),
        "cited_paragraphs": pl.List(pl.Int32),
    },
    "treaties": {
        "id": _TEXT,
        "name": _TEXT,
        "signed": pl.Date(),
        "parties": pl.List(_TEXT),
        "digest": _TEXT,
        "path": _TEXT,
    },
    "articles": {
        "treaty": _TEXT,
        "position": pl.Int32(),
        "number": _TEXT,
        "title": _TEXT,
        "part": _TEXT,
        "chapter": _TEXT,
        "sentences": pl.List(pl.Struct({"text": _TEXT, "reference": _TEXT, "lead_in": _TEXT})),
    },
    "keywords": {"keyword": _TEXT, "topic": _TEXT, "category": _TEXT},
    "titles": {"title": _TEXT, "category": _TEXT},
    "subjects": {"id": _TEXT, "subject": _TEXT},
    "lists": {"source": _TEXT, "target": _TEXT, "method": _TEXT, "rank": pl.Int64(), "score": pl.Float64()},
}
SCHEMAS = {name: pl.Schema({**columns, "origin": _TEXT}) for name, columns in _COLUMNS.items()}
DOCUMENT_ORIGIN = "document:"


def scan(store: Store, name: str) -> pl.LazyFrame:
    path = store.table_path(name)
    return pl.scan_parquet(path, glob=False) if path else pl.LazyFrame(schema=SCHEMAS[name])


def read(store: Store, name: str, *columns: str) -> pl.DataFrame:
    return scan(store, name).select(columns or pl.all()).collect()


def conform(frame: pl.DataFrame, name: str) -> pl.DataFrame:
    """Give a frame exactly the table's columns, with nulls for those it lacks."""
    return frame.with_columns(
        (pl.col(column) if column in frame.columns else pl.lit(None)).cast(dtype).alias(column)
        for column, dtype in SCHEMAS[name].items()
    ).select(SCHEMAS[name].names())


def replace_origins(store: Store, origins: Collection[str], rows: Mapping[str, Sequence[pl.DataFrame]]) -> None:
    """Swap all that these origins gave for `rows`, in every table at once."""
    is_replaced = pl.col("origin").is_in(list(origins))
    writers = {}
    for name, schema in SCHEMAS.items():
        new = pl.concat([schema.to_frame(), *rows.get(name, [])])
        old = scan(store, name).filter(is_replaced)
        if old.select(pl.len()).collect().item() == new.height and old.collect().equals(new):
            continue
        frame = pl.concat([scan(store, name).filter(~is_replaced).collect(), new])
        if name == "decisions":
            # Sorted, in small row groups, a lookup by id reads one text and not the corpus.
            writers[name] = partial(frame.sort("id").write_parquet, row_group_size=32)
        else:
            writers[name] = partial(frame.write_parquet)
    if writers:
        store.put_tables(writers)


def content_fingerprint(store: Store, name: str) -> str:
    """Changes when a document of this table is added, changed or removed, and only then."""
    return fingerprint(read(store, name, "id", "digest").sort("id").rows())


def from_document() -> pl.Expr:
    return pl.col("origin").str.starts_with(DOCUMENT_ORIGIN)
