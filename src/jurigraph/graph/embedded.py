"""The embedded engine, ArcadeDB. Each load makes a new folder, which is only ever opened read-only."""

import atexit
import os
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from threading import RLock
from typing import Any
from weakref import WeakValueDictionary, finalize

import polars as pl

from jurigraph import memory
from jurigraph.errors import JurigraphError
from jurigraph.graph.engine import MAX_ROWS, Answer, Rows, path_steps, refusal, too_many_rows, too_slow
from jurigraph.graph.schema import KEYS, RELATIONSHIPS, Edges, Graph, without_nulls
from jurigraph.progress import track

_ROWS_PER_BATCH = 50_000
_HEAP_PER_EDGE = 5500  # bytes, for each edge that waits to be written
_JVM_FLAGS = (
    "-Xrs",  # signals stay Python's: the JVM's handler crashes on SIGTERM
    "-XX:+UseParallelGC",
    "--enable-native-access=ALL-UNNAMED",
    "--add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED",
    "--add-opens=java.base/java.nio.channels.spi=ALL-UNNAMED",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
)
_SETTINGS = {
    "arcadedb.opencypher.loadCsv.allowFileUrls": False,
    "arcadedb.opencypher.loadCsv.allowRemoteUrls": False,
    "arcadedb.queryMaxHeapElementsAllowedPerOp": "-1",  # its budget in bytes still holds
}
_open_engines: WeakValueDictionary[Path, EmbeddedEngine] = WeakValueDictionary()
# Held apart from the engines: collected with one, a database could lose its Java side before it is closed.
_open_databases: dict[Path, Any] = {}
_opening = RLock()


@cache
def _arcadedb() -> Any:
    """Start the JVM, which commands that need no graph never wait for."""
    import arcadedb_embedded
    import jpype
    import jpype.config
    from arcadedb_embedded.jvm import get_bundled_jre_lib_path, get_jar_path

    if not jpype.isJVMStarted():
        jpype.config.destroy_jvm = False  # it would wait for ever for the server thread that started it
        # Not the package's own start_jvm, whose vector module prints a warning at every start.
        heap = f"-Xmx{os.environ.get('JURIGRAPH_GRAPH_MEMORY', f'{memory.budget() * 3 // 8 // memory.MB}m')}"
        classpath = f"{get_jar_path()}/*"
        jpype.startJVM(get_bundled_jre_lib_path(), heap, *_JVM_FLAGS, classpath=[classpath], interrupt=False)
    # Its default logger writes to the console and to ./log. Failures reach us as exceptions anyway.
    jpype.JClass("java.util.logging.LogManager").getLogManager().reset()
    jpype.JClass("com.arcadedb.log.LogManager").instance().setLogger(jpype.JClass("com.arcadedb.log.Slf4jLogger")())
    for key, value in _SETTINGS.items():
        jpype.JClass("com.arcadedb.GlobalConfiguration").findByKey(key).setValue(value)
    atexit.register(_wind_down)
    return arcadedb_embedded


def load(graph: Graph, folder: Path) -> None:
    import jpype

    arcadedb = _arcadedb()
    try:
        with arcadedb.create_database(str(folder / "db")) as database:
            _fill(database, graph)
    except (arcadedb.ArcadeDBError, jpype.JException) as error:
        raise JurigraphError(
            f"The graph could not be loaded: {error}. The last one still answers. Check the free disk space, or "
            "raise --memory, and build again."
        ) from error


def _fill(database: Any, graph: Graph) -> None:
    import jpype

    for label, key in KEYS.items():
        database.command("sql", f"CREATE VERTEX TYPE `{label}`")
        database.command("sql", f"CREATE PROPERTY `{label}`.`{key}` STRING")
    for name in RELATIONSHIPS:
        database.command("sql", f"CREATE EDGE TYPE `{name}`")
    heap = int(jpype.JClass("java.lang.Runtime").getRuntime().maxMemory())
    waiting = min(heap // _HEAP_PER_EDGE, 500_000)
    with database.graph_batch(batch_size=waiting, light_edges=False, use_wal=False) as batch:
        addresses = {label: _add_nodes(batch, label, rows) for label, rows in graph.nodes.items()}
        parts = [(edges, rows) for edges in graph.edges for rows in edges.rows.iter_slices(_ROWS_PER_BATCH)]
        for edges, rows in track(parts, "Loading"):
            _add_edges(batch, edges, rows, addresses)
    for label, key in KEYS.items():
        database.command("sql", f"CREATE INDEX ON `{label}` (`{key}`) UNIQUE")


def _add_nodes(batch: Any, label: str, rows: pl.DataFrame) -> pl.DataFrame:
    """Returns `key, address`."""
    parts = rows.iter_slices(_ROWS_PER_BATCH)
    addresses = [address for part in parts for address in batch.create_vertices(label, without_nulls(part))]
    return rows.select(key=KEYS[label], address=pl.Series(addresses, dtype=pl.String))


def _add_edges(batch: Any, edges: Edges, rows: pl.DataFrame, addresses: Mapping[str, pl.DataFrame]) -> None:
    """Straight to the package's Java side, as JSON. Its `new_edges` spends most of a load on checking each value."""
    import jpype

    for end, label, name in (("source", edges.source, "_src"), ("target", edges.target, "_dst")):
        known = addresses[label].select(pl.col("key").alias(end), pl.col("address").alias(name))
        rows = rows.join(known, on=end, how="left", maintain_order="left").drop(end)
    has_values = [pl.col(name).is_not_null().alias(f"has {name}") for name in rows.columns]
    for _, alike in rows.group_by(has_values, maintain_order=True):
        present = alike.select(name for name in rows.columns if not alike[name].has_nulls())
        batcher = jpype.JClass("com.arcadedb.python.EdgeBatcher")
        batcher.newEdgesJson(batch._java_graph_batch, edges.type, present.write_json())


def open_embedded(folder: Path) -> EmbeddedEngine:
    """A process can open a database only once, so all its users share one engine. It closes when the last is gone."""
    folder = folder.resolve()
    with _opening:
        if not (engine := _open_engines.get(folder)):
            _close_unused(folder)
            engine = _open_engines[folder] = EmbeddedEngine(database := _open_read_only(folder))
            _open_databases[folder] = database
            finalize(engine, _close_unused, folder).atexit = False
        return engine


def _open_read_only(folder: Path) -> Any:
    import jpype

    arcadedb = _arcadedb()
    factory = jpype.JClass("com.arcadedb.database.DatabaseFactory")(str(folder / "db"))
    try:
        return arcadedb.Database(factory.open(jpype.JClass("com.arcadedb.engine.ComponentFile$MODE").READ_ONLY))
    except jpype.JException as error:
        raise JurigraphError(f"The graph in {folder} does not open ({error}). Delete it and build again.") from error


def _close_unused(folder: Path) -> None:
    with _opening:
        if folder not in _open_engines and folder in _open_databases:
            _open_databases.pop(folder).close()


class EmbeddedEngine:
    def __init__(self, database: Any) -> None:
        self._database = database

    def run(self, cypher: str, parameters: Mapping[str, Any], timeout: float) -> Answer:
        import jpype

        settings = self._database.get_java_database().getConfiguration()
        settings.setValue("arcadedb.command.timeout", jpype.JObject(max(1, int(timeout * 1000)), jpype.JLong))
        rows: Rows = []
        try:
            with self._database.query("opencypher", cypher, dict(parameters)) as result:
                for row in result.iter_dicts():
                    rows.append({name: _plain(value) for name, value in row.items()})
                    if len(rows) > MAX_ROWS:
                        raise too_many_rows()
        except (_arcadedb().ArcadeDBError, jpype.JException) as error:
            message = re.sub(r"^.*?(?:Exception|failed): (?:[\w.]+Exception: )?| \(caused by .*", "", str(error))
            if "TimeoutException" in str(error):
                raise too_slow(timeout) from error
            if "heap" in message.lower():
                raise JurigraphError(
                    "The query holds too many rows in memory. Narrow it, or set JURIGRAPH_GRAPH_MEMORY, such as to 8g."
                ) from error
            if "idempotent" in str(error).lower():
                raise refusal("a query that writes") from error
            raise JurigraphError(f"The query failed: {message}") from error
        return Answer(rows)


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if hasattr(value, "getPropertyNames"):
        convert = _arcadedb().convert_java_to_python
        return {name: _plain(convert(value.get(name))) for name in sorted(map(str, value.getPropertyNames()))}
    if hasattr(value, "getVertices"):
        return _plain(path_steps(list(value.getVertices()), list(value.getEdges())))
    return str(value)


def _wind_down() -> None:
    import jpype

    # The JVM's own shutdown would wait 30 s for an open database.
    for database in list(jpype.JClass("com.arcadedb.database.DatabaseFactory").getActiveDatabaseInstances()):
        database.close()
    # This thread calls into Python after each of Java's collections, which aborts a Python that is exiting.
    jpype.JClass("org.jpype.ref.JPypeReferenceQueue").getInstance().stop()
