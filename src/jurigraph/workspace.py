"""The public Python API."""

import datetime
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import polars as pl

from jurigraph import tables
from jurigraph.errors import JurigraphError, find_name
from jurigraph.memory import require, within
from jurigraph.options import (
    ALL_METHODS,
    CELLAR_URL,
    DEFAULT_MEMORY,
    DEFAULT_METHODS,
    DEFAULT_WORKSPACE,
    GITHUB_URL,
    PathLike,
    Slice,
    model_folder,
)
from jurigraph.progress import log
from jurigraph.snapshot import PRECEDENT, WORD_VECTORS, Snapshot
from jurigraph.store import Store

if TYPE_CHECKING:
    from jurigraph.browse import Case, Contents
    from jurigraph.ingest.report import IngestReport
    from jurigraph.ingest.treaties.records import Treaty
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

    def ingest(
        self, *paths: PathLike, kind: str | None = None, strict: bool = True, memory: float | str = DEFAULT_MEMORY
    ) -> IngestReport:
        """Read files and folders. Good files are stored even if others fail; then `strict` raises for those."""
        from jurigraph.ingest.batch import ingest

        with within(memory), Store.writing(self.path) as store:
            report = ingest(store, [Path(path).expanduser() for path in paths], kind)
        if strict and report.errors:
            raise JurigraphError("\n".join([*report.errors, "All other files were stored."]))
        return report

    def fetch(
        self,
        source: str,
        *celex: str,
        subject: str | None = None,
        since: str | datetime.date | None = None,
        until: str | datetime.date | None = None,
        url: str | None = None,
        pause: float = 0.5,
    ) -> pl.DataFrame:
        """Download into the workspace: `cellar`, with a status for each decision; or `cjeu-2019` or `edit`."""
        from jurigraph.ingest.batch import ingest
        from jurigraph.ingest.fetch import cellar, papers

        source = find_name("source", source, ["cellar", *papers.DATA_SETS])
        if source != "cellar" and (celex or subject or since or until):
            raise JurigraphError(f"{source} comes whole. Numbers, subjects and dates are for `fetch cellar`.")
        with Store.writing(self.path) as store:
            if source == "cellar":
                start, end = (_as_date(day) if day else None for day in (since, until))
                with store.scratch() as scratch:
                    return cellar.Cellar(store, scratch, url or CELLAR_URL, pause).fetch(celex, subject, start, end)
            paths = papers.download(papers.DATA_SETS[source], self.path / "downloads" / source, url or GITHUB_URL)
            report = ingest(store, paths)
        for error in report.errors:
            log.warning("%s", error)
        return report.summary

    def remove(self, *names: PathLike) -> IngestReport:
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
        cases: Sequence[str] = (),
        sample: PathLike | None = None,
        subject: str | None = None,
        full: bool = False,
        memory: float | str = DEFAULT_MEMORY,
        scheduler: str | None = None,
    ) -> pl.DataFrame:
        """Compute the edges that are out of date and load the graph. Returns a row for each step.

        `word_vectors`, `encoder` and `model` stay in use for later builds until others are named.
        `cases`, `sample` and `subject` choose the decisions that get a list by `wmd`.
        `full` learns anew what a slight change would carry over. `scheduler` is the address of a Dask cluster.
        """
        from jurigraph.building.cases import build_cases
        from jurigraph.building.loading import load_embedded, load_neo4j
        from jurigraph.building.steps import Steps
        from jurigraph.building.treaties import build_treaties, choose_models
        from jurigraph.cluster import connected
        from jurigraph.lookup import chosen_cases

        self.neo4j = self.neo4j if neo4j is None else neo4j
        names = [name.lower() for name in ([methods] if isinstance(methods, str) else methods)]
        with within(memory), self._writing() as store, connected(scheduler, store) if scheduler else nullcontext():
            treaties = tables.count(store, "treaties")
            require(tables.count(store, "decisions"), treaties)
            choose_models(store, encoder, model)
            steps = Steps(store)
            chosen = chosen_cases(steps.snapshot.law, cases, sample, subject)
            build_cases(steps, names, str(word_vectors or ""), chosen, full)
            if treaties:
                build_treaties(steps)
            if load and self.neo4j:
                load_neo4j(steps, self.neo4j, replace)
            elif load:
                load_embedded(steps)
        return steps.summary

    def query(
        self,
        query: PathLike,
        parameters: Mapping[str, object] | None = None,
        /,
        *,
        timeout: float | None = None,
        **named: object,
    ) -> pl.DataFrame:
        """Run a named query, a .cypher file or Cypher, read-only. The default time limit grows with the corpus."""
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
        if method == PRECEDENT:
            return self.recommend(document, k=k).drop("query")
        if method not in snapshot.built_methods:
            raise JurigraphError(f"{method} was imported. See its lists with `query neighbourhood -p method={method}`.")
        return similar_decisions(snapshot, query, method, k)

    def recommend(self, *documents: PathLike, before: str | datetime.date | None = None, k: int = 20) -> pl.DataFrame:
        """The earlier decisions that each case or file should cite, with the reasons."""
        from jurigraph.lookup import citing_text
        from jurigraph.precedents.recommending import Recommender

        _check_count(k)
        if not documents:
            raise JurigraphError("Name at least one case or file to recommend precedents for.")
        snapshot = self._snapshot()
        queries, day = [citing_text(snapshot, document) for document in documents], _as_date(before) if before else None
        return pl.concat([snapshot.once(Recommender).recommend(query, day, k) for query in queries])

    def compare(
        self,
        a: PathLike,
        b: PathLike,
        *,
        chapter: str | tuple[str | None, str | None] | None = None,
        model: PathLike | None = None,
        output: PathLike | None = None,
    ) -> Comparison:
        """Two treaties, by file or by id. `chapter` picks one of each that has chapters, or is one for each side.

        `output` is a file to write as well: `.docx` for a redline, or `.html` for the report.
        """
        from jurigraph.lookup import treaty_pair
        from jurigraph.treaties.categories import load_categoriser
        from jurigraph.treaties.comparison import compare_treaties
        from jurigraph.treaties.judge import load_judge
        from jurigraph.treaties.reports.saving import check_output
        from jurigraph.treaties.stored import own_titles

        files = Path(a).absolute(), Path(b).absolute()
        if output is not None:
            check_output(Path(output), files)
        store = Store.open(self.path)
        first, second = treaty_pair(store, a, b, chapter)
        folder = model_folder(model or store.settings.get("model"))
        comparison = compare_treaties(first, second, load_judge(folder), load_categoriser(folder), own_titles(store))
        comparison = replace(comparison, files=files)
        if output is not None:
            comparison.save(output)
        return comparison

    def contents(self) -> Contents:
        """What the workspace holds: counts, methods, subjects, categories and countries."""
        from jurigraph import browse

        return self._snapshot().once(browse.contents)

    def search(self, text: str, limit: int = 20) -> pl.DataFrame:
        """Cases and treaties by number, ECLI, name or words in the text: `kind, id, name, date, match`."""
        from jurigraph import browse

        return browse.search(self._snapshot(), text, limit)

    def case(self, reference: str) -> Case:
        """One case by id, ECLI or number, with its text and citations."""
        from jurigraph import browse

        return browse.case(self._snapshot(), reference)

    def treaty(self, reference: str) -> Treaty:
        """One stored treaty by id or name."""
        from jurigraph.treaties.stored import find_treaty, stored_treaties

        store = self._snapshot().store
        return stored_treaties(store, [find_treaty(store, reference)])[0]

    def treaty_similarity(self, country: str) -> pl.DataFrame:
        """The TF-IDF cosine between every two treaties of a country."""
        from jurigraph import browse

        return browse.treaty_similarity(self._snapshot(), country)

    def to_networkx(self, **narrowing: Unpack[Slice]) -> Any:
        """The graph as a `MultiDiGraph`. Nodes have a `kind`, and edges a `relationship`."""
        from jurigraph.analytics import export

        return export.to_networkx(export.graph_slice(self._snapshot(), **narrowing))

    def to_igraph(self, **narrowing: Unpack[Slice]) -> Any:
        """The same as a directed igraph `Graph`. A vertex's `name` is its id, and `label` its name."""
        from jurigraph.analytics import export

        return export.to_igraph(export.graph_slice(self._snapshot(), **narrowing))

    def export(
        self, path: PathLike, format: str | None = None, *, overwrite: bool = False, **narrowing: Unpack[Slice]
    ) -> list[Path]:
        """Write GraphML or GEXF to a file; or Parquet, CSV or Neo4j's import files to a folder."""
        from jurigraph.analytics import export

        snapshot = self._snapshot()
        return export.write_graph(snapshot, export.graph_slice(snapshot, **narrowing), Path(path), format, overwrite)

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

    def evaluate_precedents(
        self,
        since: str | datetime.date = "2016-01-01",
        methods: Sequence[str] = (),
        *,
        sample: PathLike | None = None,
        queries: int | None = None,
        ablate: bool = False,
        trec: PathLike | None = None,
    ) -> pl.DataFrame:
        """Recall@20, nDCG@10, MAP and candidate recall, leak-free. With `sample`, under the paper's protocol."""
        from jurigraph.analytics.precedent_study import Study, measures, write_trec
        from jurigraph.lookup import chosen_cases

        snapshot, start = self._snapshot(), _as_date(since)
        has_vectors = WORD_VECTORS in snapshot.store.artifacts
        names = [find_name("method", name, ALL_METHODS) for name in methods]
        names = names or [name for name in DEFAULT_METHODS if has_vectors or name != "word2vec"]
        if {"word2vec", "wmd"} & set(names) and not has_vectors:
            raise JurigraphError("That needs word vectors. Run `jurigraph build --method word2vec` first.")
        cases = chosen_cases(snapshot.law, (), sample, None)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            study = Study(snapshot, Path(scratch))
            runs = study.either_way(cases, names, ablate) if sample else study.forward(start, names, queries, ablate)
        if trec:
            write_trec(runs, Path(trec))
        return measures(runs)

    def automatic_labels(
        self, similar: float = 0.8, far: float = 0.5, overlap: float = 1 / 3, count: int = 5000, seed: int = 0
    ) -> pl.DataFrame:
        """Sentence pairs labelled as Li et al. did: by cosine and by shared topics, not by legal effect."""
        from jurigraph.replication.labeller import automatic_labels

        return automatic_labels(self._snapshot(), similar, far, overlap, count, seed)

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
    """`name, description, parameters, cypher` of the queries that come with jurigraph."""
    from jurigraph import queries

    rows = [
        (
            name,
            query.description,
            [f"{p.name}={p.default}" if p.default else p.name for p in query.parameters],
            query.cypher,
        )
        for name, query in queries.named_queries().items()
    ]
    return pl.DataFrame(rows, ["name", "description", "parameters", "cypher"], orient="row")


def _as_date(day: str | datetime.date) -> datetime.date:
    from jurigraph.ingest.dates import parse_date

    return parse_date(str(day))


def _check_count(k: int) -> None:
    if k < 1:
        raise JurigraphError(f"k is {k}. Ask for one result or more.")
