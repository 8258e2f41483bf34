"""`build`: compute what is out of date, then load the graph."""

import time
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from jurigraph import tables
from jurigraph.embeddings import ranking
from jurigraph.embeddings.corpus import Corpus, write_vocabulary
from jurigraph.embeddings.encoder import encoder_identity, load_transformer
from jurigraph.embeddings.methods import METHODS, WHOLE_CORPUS
from jurigraph.embeddings.wmd import SHORTLIST
from jurigraph.embeddings.word_vectors import WordVectors, trained_vectors
from jurigraph.errors import JurigraphError, suggestion
from jurigraph.graph import embedded
from jurigraph.graph.assembly import assemble
from jurigraph.graph.schema import Graph
from jurigraph.options import ALL_METHODS, DEFAULT_ENCODER, DEFAULT_METHODS, TRAINED, model_folder
from jurigraph.precedents.training import Material, write_precedents
from jurigraph.progress import CORES, log, track
from jurigraph.references import masked
from jurigraph.snapshot import (
    DIFFERENCES,
    GRAPH,
    PRECEDENT,
    SENTENCE_VECTORS,
    STRUCTURE,
    TREATY_LISTS,
    VOCABULARY,
    WORD_VECTORS,
    Snapshot,
    read_lists,
)
from jurigraph.store import Store, file_digest, fingerprint

_SMALL_CORPUS = 100
_WMD_CORE_SECONDS = 5  # for one decision of usual length
Make = Callable[[Path], dict[str, Any] | None]


def _wmd_cost(cases: int) -> str:
    minutes = cases * _WMD_CORE_SECONDS / CORES / 60
    return f"roughly {minutes / 60:.0f} hours" if minutes > 120 else f"up to {minutes + 1:.0f} min"


class Build:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._snapshot = Snapshot(store)
        self._steps: list[tuple[str, str, float]] = []

    @cached_property
    def _corpus(self) -> Corpus:
        return Corpus(self._store)

    @property
    def summary(self) -> pl.DataFrame:
        return pl.DataFrame(self._steps, {"step": pl.String, "outcome": pl.String, "seconds": pl.Float64}, orient="row")

    def similarity(self, methods: Sequence[str], word_vectors: str, cases: Sequence[str]) -> None:
        """With no methods named: the default ones, and any that were built before. `cases` are for `wmd`."""
        if unknown := [method for method in methods if method not in ALL_METHODS]:
            raise JurigraphError(f"No method is named {unknown[0]!r}. {suggestion(unknown[0], ALL_METHODS)}")
        if self._corpus.ids.is_empty():
            return
        if cases and "wmd" not in methods:
            raise JurigraphError("Only wmd runs for chosen cases. Add --method wmd, or leave the choice out.")
        wanted = methods or [*DEFAULT_METHODS, *self._snapshot.built_methods]
        self._step(
            VOCABULARY,
            self._snapshot.texts_fingerprint,
            lambda folder: write_vocabulary(folder, self._corpus.tokens, self._corpus.postings(1)),
        )
        if word_vectors or {"word2vec", "wmd"} & set(wanted):
            self._word_vectors(word_vectors)
        for method in (method for method in ALL_METHODS if method in wanted):
            self._method(method, cases)

    def treaties(self) -> None:
        from jurigraph.treaties import indexing
        from jurigraph.treaties.categories import load_categoriser
        from jurigraph.treaties.judge import load_judge
        from jurigraph.treaties.stored import own_titles, stored_treaties

        store, basis = self._store, self._snapshot.treaties_fingerprint
        model = model_folder(store.settings.get("model"))
        judge, categoriser = load_judge(model), load_categoriser(model)
        encoder = store.settings.get("encoder", DEFAULT_ENCODER)
        # Vectors trained on the corpus change with it, so nothing is carried over.
        identity = fingerprint(basis) if encoder == TRAINED else encoder_identity(encoder)

        def structure(folder: Path) -> None:
            taxonomy = tables.read(store, "keywords")
            indexing.write_structure(folder, stored_treaties(store), categoriser, own_titles(store), taxonomy)

        def similarity(folder: Path) -> dict[str, Any]:
            indexing.write_similarity(folder, store.folder(STRUCTURE))
            return {"basis": basis}

        def vectors(folder: Path) -> dict[str, Any]:
            encode = trained_vectors if encoder == TRAINED else lambda texts: load_transformer(encoder).encode(texts)
            indexing.write_vectors(folder, store.folder(STRUCTURE), encode, self._made_by(SENTENCE_VECTORS, identity))
            return {"by": identity}

        def differences(folder: Path) -> dict[str, Any]:
            cache = self._made_by(DIFFERENCES, judge.name)
            indexing.write_differences(folder, store.folder(STRUCTURE), store.folder(SENTENCE_VECTORS), judge, cache)
            return {"by": judge.name}

        self._step(STRUCTURE, fingerprint(basis, categoriser.name), structure)
        self._step(TREATY_LISTS, basis, similarity)
        self._step(SENTENCE_VECTORS, fingerprint(basis, identity), vectors)
        self._step(DIFFERENCES, fingerprint(basis, identity, judge.name, categoriser.name), differences)

    def _made_by(self, name: str, maker: str) -> Path | None:
        """The last folder of this name, if the same model made it."""
        earlier = self._store.artifacts.get(name)
        return (
            self._store.folder(name)
            if earlier and earlier.info["by"] == maker and self._store.folder(name).exists()
            else None
        )

    def load_embedded(self) -> None:
        self._step(GRAPH, self._snapshot.graph_inputs(), lambda folder: embedded.load(self._graph(), folder))

    def load_neo4j(self, uri: str, replace: bool) -> None:
        from jurigraph.graph import neo4j_loader
        from jurigraph.graph.neo4j_engine import Neo4jEngine

        started = time.perf_counter()
        log.info("Loading %s", uri)
        neo4j_loader.load(self._graph(), Neo4jEngine(uri, self._store.id), self._snapshot.graph_inputs(), replace)
        self._steps.append(("neo4j", "loaded", round(time.perf_counter() - started, 1)))

    def _word_vectors(self, source: str) -> None:
        """A file that was named once stays in use until another, or `trained`, is named."""
        earlier = self._store.artifacts.get(WORD_VECTORS)
        info = earlier.info if earlier else {"path": None, "digest": None}
        if source == TRAINED:
            info = {"path": None, "digest": None}
        elif source:
            if not Path(source).is_file():
                raise JurigraphError(f"{source}: no such file. Name a word2vec file, or `{TRAINED}`.")
            info = {"path": str(Path(source).resolve()), "digest": file_digest(Path(source))}

        def make(folder: Path) -> dict[str, Any]:
            tokens = self._corpus.tokens
            (WordVectors.read(Path(info["path"]), tokens) if info["path"] else WordVectors.train(tokens)).save(folder)
            return info

        self._step(WORD_VECTORS, fingerprint(self._snapshot.texts_fingerprint, info["digest"]), make)

    def _method(self, method: str, cases: Sequence[str]) -> None:
        basis, ids = self._snapshot.basis(method), self._corpus.ids
        chosen = self._wmd_cases(cases) if method == "wmd" else []

        def make(folder: Path) -> dict[str, Any]:
            info: dict[str, Any] = {"basis": basis}
            if method == PRECEDENT:
                numbered, learned = write_precedents(Material(Corpus(self._store, masked), self._snapshot.law), folder)
                lists, info = ranking.with_ids(numbered, ids), info | learned
            else:
                METHODS[method].write(self._corpus, folder)
                if method == "wmd":
                    lists, info = self._wmd_lists(folder, chosen), info | {"cases": chosen}
                else:
                    lists = ranking.with_ids(WHOLE_CORPUS[method].open(folder).neighbours(), ids)
            lists.write_parquet(folder / "lists.parquet")
            ids.to_frame().write_parquet(folder / "ids.parquet")
            return info

        self._step(method, fingerprint(basis, chosen), make)
        if method == PRECEDENT and not self._store.artifacts[method].info["learned"]:
            self._steps.append((method, "too few citations to learn from, so it ranks by text alone", 0))

    def _wmd_cases(self, cases: Sequence[str]) -> list[str]:
        """Those asked for now and before; in a small corpus, all."""
        ids, earlier = self._corpus.ids, self._store.artifacts.get("wmd")
        if len(ids) <= _SMALL_CORPUS and not cases:
            return ids.to_list()
        if not cases and not earlier:
            raise JurigraphError(
                f"wmd for all {len(ids):,} decisions would take {_wmd_cost(len(ids))}. "
                "Choose some with --case, --sample or --subject."
            )
        return ids.filter(ids.is_in([*cases, *(earlier.info["cases"] if earlier else ())])).to_list()

    def _wmd_lists(self, folder: Path, chosen: Sequence[str]) -> pl.DataFrame:
        ids, index = self._corpus.ids, METHODS["wmd"].open(folder)
        kept = [read_lists(self._store.folder("wmd"))] if self._snapshot.is_fresh("wmd") else []
        new = [case for case in chosen if not kept or case not in kept[0]["source"]]
        log.warning("wmd for %d cases takes %s.", len(new), _wmd_cost(len(new)))
        scores = (
            (ids.index_of(case) or 0, index.scores(self._snapshot.text(case), (ids != case).to_numpy(), ranking.TOP))
            for case in track(new, "wmd")
        )
        lists = ranking.with_ids(ranking.joined([ranking.best(row[None], ranking.TOP, at) for at, row in scores]), ids)
        return pl.concat([*kept, lists.with_columns(shortlist=pl.lit(SHORTLIST, pl.Int64))]).sort("source", "rank")

    def _graph(self) -> Graph:
        snapshot = self._snapshot
        stale = [method for method in snapshot.built_methods if not snapshot.is_fresh(method)]
        self._steps += [(method, "out of date, so left out of the graph", 0) for method in stale]
        renamed = [(method, name) for method, name in snapshot.imported_names().items() if name != method]
        self._steps += [(method, f"the imported lists are in the graph as {name}", 0) for method, name in renamed]
        return assemble(snapshot)

    def _step(self, name: str, inputs: str, make: Make) -> None:
        started = time.perf_counter()
        if not self._store.is_current(name, inputs):
            log.info("Building %s", name)
        outcome = "built" if self._store.derive(name, inputs, make) else "up to date"
        self._steps.append((name, outcome, round(time.perf_counter() - started, 1)))
