"""The public Python API."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from jurigraph import tables
from jurigraph.errors import JurigraphError
from jurigraph.options import DEFAULT_WORKSPACE, QUERY_TIMEOUT, PathLike, model_folder
from jurigraph.snapshot import Snapshot
from jurigraph.store import Store

if TYPE_CHECKING:
    from jurigraph.ingest.report import IngestReport
    from jurigraph.treaties.comparison import Comparison


class Workspace:
    """A folder of legal texts, with their indexes and their graph.

    Each method imports what it needs when it is called, so that no command waits for another's libraries.
    """

    def __init__(self, path: PathLike | None = None, neo4j: str | None = None) -> None:
        """`neo4j` is a Bolt URI, by default NEO4J_URI. An empty string asks for the embedded engine."""
        self.path = Path(path or os.environ.get("JURIGRAPH_WORKSPACE") or DEFAULT_WORKSPACE).expanduser().absolute()
        self.neo4j = os.environ.get("NEO4J_URI", "") if neo4j is None else neo4j
        self._last: Snapshot | None = None

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    def ingest(self, *paths: PathLike, kind: str | None = None, strict: bool = True) -> "IngestReport":
        """Read files and folders. Good files are stored even if others fail; then `strict` raises for those."""
        from jurigraph.ingest.batch import ingest

        with Store.writing(self.path) as store:
            report = ingest(store, [Path(path).expanduser() for path in paths], kind)
        if strict and report.errors:
            raise JurigraphError("\n".join([*report.errors, "All other files were stored."]))
        return report

    def remove(self, *names: PathLike) -> "IngestReport":
        """Take out documents, by id, or all that a table file gave, by its path."""
        from jurigraph.ingest.batch import remove

        with self._writing() as store:
            return remove(store, [str(name) for name in names])

    def build(
        self,
        methods: str | Sequence[str] = (),
        *,
        load: bool = True,
        neo4j: str | None = None,
        replace: bool = False,
        word_vectors: PathLike | None = None,
        encoder: PathLike | None = None,
        model: PathLike | None = None,
    ) -> pl.DataFrame:
        """Compute the edges that are out of date and load the graph. Returns a row for each step.

        `word_vectors`, `encoder` and `model` stay in use for later builds until others are named.
        """
        from jurigraph.build import Build

        self.neo4j = self.neo4j if neo4j is None else neo4j
        with self._writing() as store:
            if encoder:
                store.settings["encoder"] = str(Path(encoder).resolve() if Path(encoder).is_dir() else encoder)
            if model:
                store.settings["model"] = str(model_folder(model) or "")
            build = Build(store)
            names = [methods] if isinstance(methods, str) else methods
            build.similarity([name.lower() for name in names], str(word_vectors or ""))
            if tables.read(store, "treaties", "id").height:
                build.treaties()
            if load and self.neo4j:
                build.load_neo4j(self.neo4j, replace)
            elif load:
                build.load_embedded()
        return build.summary

    def query(
        self,
        query: PathLike,
        parameters: Mapping[str, object] | None = None,
        /,
        *,
        timeout: float = QUERY_TIMEOUT,
        **named: object,
    ) -> pl.DataFrame:
        """Run a named query, a .cypher file or Cypher itself, read-only."""
        from jurigraph.queries import find_query
        from jurigraph.querying import run_query

        snapshot = self._snapshot(required=not self.neo4j)
        found = find_query(query if isinstance(query, str) else Path(query))
        return run_query(snapshot, self.neo4j, found, {**(parameters or {}), **named}, timeout)

    def cypher(self, query: str, parameters: Mapping[str, object] | None = None) -> str:
        """A query's text with its parameters, ready to paste into Neo4j Browser."""
        from jurigraph.queries import find_query
        from jurigraph.querying import lookups

        found = find_query(query)
        return found.for_browser(found.bind(parameters or {}, lookups(self._snapshot(required=False))))

    def similar(self, document: PathLike, method: str | None = None, k: int = 20) -> pl.DataFrame:
        """The decisions or treaties nearest to a stored one or a file: `rank, id, score, name, date, passages`."""
        from jurigraph.lookup import query_text
        from jurigraph.similar import similar_decisions, similar_treaties

        _check_count(k)
        snapshot = self._snapshot()
        query = query_text(snapshot, document, treaties=True)
        if query.is_treaty:
            return similar_treaties(snapshot, query, (method or "tfidf").lower(), k)
        method = snapshot.find_method(method or next(iter(snapshot.built_methods), "tfidf"))
        if method not in snapshot.built_methods:
            raise JurigraphError(f"{method} was imported. See its lists with `query neighbourhood -p method={method}`.")
        return similar_decisions(snapshot, query, method, k)

    def compare(
        self,
        a: PathLike,
        b: PathLike,
        *,
        chapter: str | tuple[str | None, str | None] | None = None,
        model: PathLike | None = None,
    ) -> "Comparison":
        """Two treaties, by file or by id. `chapter` picks one of each that has chapters, or is one for each side."""
        from jurigraph.lookup import treaty_pair
        from jurigraph.treaties.categories import load_categoriser
        from jurigraph.treaties.comparison import compare_treaties
        from jurigraph.treaties.judge import load_judge
        from jurigraph.treaties.stored import own_titles

        store = Store.open(self.path)
        first, second = treaty_pair(store, a, b, chapter)
        folder = model_folder(model or store.settings.get("model"))
        return compare_treaties(first, second, load_judge(folder), load_categoriser(folder), own_titles(store))

    def evaluate_overlap(
        self,
        sample: PathLike | None = None,
        subjects: Sequence[str] = (),
        *,
        direction: str = "either",
        by_subject: bool = False,
        seed: int = 0,
    ) -> pl.DataFrame:
        """The study of Moodley et al., on a file of cases or on a sample drawn from each subject."""
        from jurigraph.analytics.overlap_study import given_sample, overlap_table, quantile_sample

        if sample and subjects:
            raise JurigraphError("Give a sample file or subjects to sample from, not both.")
        law = self._snapshot().law
        cases = given_sample(law, Path(sample)) if sample else quantile_sample(law, subjects, seed)
        return overlap_table(self.query, cases, direction, by_subject)

    def _snapshot(self, required: bool = True) -> Snapshot:
        """The current state. What was read from it is kept until another command changes the workspace."""
        store = Store.open(self.path)
        if required and not store.tables:
            raise JurigraphError(f"{self.path} holds no data. Run `jurigraph ingest`, or name a workspace with -w.")
        if self._last is None or self._last.store != store:
            self._last = Snapshot(store)
        return self._last

    @contextmanager
    def _writing(self) -> Iterator[Store]:
        self._snapshot()
        with Store.writing(self.path) as store:
            yield store


def named_queries() -> pl.DataFrame:
    """`name, description, parameters` of the queries that come with jurigraph."""
    from jurigraph import queries

    rows = [
        (
            name,
            query.description,
            [f"{p.name}={p.default}" if p.default else p.name for p in query.parameters],
        )
        for name, query in queries.named_queries().items()
    ]
    return pl.DataFrame(rows, ["name", "description", "parameters"], orient="row")


def _check_count(k: int) -> None:
    if k < 1:
        raise JurigraphError(f"k is {k}. Ask for one result or more.")
