"""The workspace's Parquet tables: the durable record from which all else derives.

Every row has an `origin`, the document or table file it came from. Ingesting an origin again replaces its rows.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

import polars as pl

from jurigraph.progress import blocks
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
DECISIONS_AT_ONCE = 1024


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


def replace_origins(store: Store, origins: Collection[str], rows: Mapping[str, Sequence[pl.LazyFrame]]) -> None:
    """Swap all that these origins gave for `rows`, in every table at once."""
    is_replaced = pl.col("origin").is_in(pl.Series(list(origins), dtype=pl.String).implode())
    writers: dict[str, Callable[[Path], object]] = {}
    for name, schema in SCHEMAS.items():
        parts = [scan(store, name).filter(~is_replaced), *rows.get(name, [])]
        old, new = scan(store, name).filter(is_replaced), pl.concat([schema.to_frame(eager=False), *parts[1:]])
        compared = ["id", "digest"] if name == "decisions" else schema.names()
        if not old.select(compared).collect().equals(new.select(compared).collect()):
            writers[name] = partial(_write_decisions, parts) if name == "decisions" else pl.concat(parts).sink_parquet
    if writers:
        store.put_tables(writers)


def write_by_id(path: Path, frames: Iterable[pl.DataFrame]) -> None:
    """Decisions, a run of ids at a time. Sorted, in small row groups, a lookup reads one text and not the corpus."""
    from pyarrow.parquet import ParquetWriter

    schema = SCHEMAS["decisions"].to_frame().to_arrow().schema
    with ParquetWriter(path, schema, compression="zstd", write_statistics=["id"], use_dictionary=False) as writer:
        for frame in frames:
            writer.write_table(frame.sort("id").to_arrow(), row_group_size=32)


def _write_decisions(parts: Sequence[pl.LazyFrame], path: Path) -> None:
    ids = [part.select("id").collect().to_series() for part in parts]
    ordered = pl.concat(ids).sort()

    def between(first: str, last: str) -> pl.DataFrame:
        holders = (part for part, own in zip(parts, ids, strict=True) if ((own >= first) & (own <= last)).any())
        return pl.concat(
            part.filter(pl.col("id").is_between(pl.lit(first), pl.lit(last))) for part in holders
        ).collect()

    runs = blocks(len(ordered), DECISIONS_AT_ONCE)
    write_by_id(path, (between(ordered[run.start], ordered[run.stop - 1]) for run in runs))


def count(store: Store, name: str) -> int:
    return int(scan(store, name).select(pl.len()).collect().item())


def content_fingerprint(store: Store, name: str) -> str:
    """Changes when a document of this table is added, changed or removed, and only then."""
    return fingerprint(read(store, name, "id", "digest").sort("id").rows())


def from_document() -> pl.Expr:
    return pl.col("origin").str.starts_with(DOCUMENT_ORIGIN)
