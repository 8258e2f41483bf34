"""A workspace as it stood at one moment, with what has been read from it kept at hand."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

import polars as pl

from jurigraph import tables
from jurigraph.caselaw import MERGED, CaseLaw
from jurigraph.errors import JurigraphError, suggestion
from jurigraph.options import ALL_METHODS, DEFAULT_ENCODER
from jurigraph.progress import log
from jurigraph.store import DERIVED_VERSION, Store, fingerprint

T = TypeVar("T")
GRAPH, NETWORK, PRECEDENT = "graph", "network-measures", "precedent"
WORD_VECTORS = "word-vectors"
VOCABULARY = "vocabulary"
STRUCTURE, TREATY_LISTS = "treaty-structure", "treaty-similarity"
SENTENCE_VECTORS, DIFFERENCES = "sentence-vectors", "treaty-differences"


class Snapshot:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.law = CaseLaw(store)
        self._opened: dict[tuple[str, object], Any] = {}
        self._opening = RLock()

    @cached_property
    def texts_fingerprint(self) -> str:
        return fingerprint(DERIVED_VERSION, self.law.texts_fingerprint)

    @cached_property
    def treaties_fingerprint(self) -> str:
        taxonomy = [self.store.tables.get(name) for name in ("titles", "keywords")]
        return fingerprint(DERIVED_VERSION, tables.content_fingerprint(self.store, "treaties"), taxonomy)

    def basis(self, method: str) -> str:
        """A fingerprint of all in the workspace that a method's lists depend on."""
        if method == TREATY_LISTS:
            return self.treaties_fingerprint
        if method == PRECEDENT:
            return fingerprint(
                self.texts_fingerprint, [self.store.tables.get(name) for name in ("citations", "metadata")]
            )
        if method == "transformer":
            return fingerprint(self.texts_fingerprint, self.store.settings.get("encoder", DEFAULT_ENCODER))
        vectors = self.store.artifacts.get(WORD_VECTORS) if method in ("word2vec", "wmd") else None
        return fingerprint(self.texts_fingerprint, vectors and vectors.fingerprint)

    def is_fresh(self, method: str) -> bool:
        artifact = self.store.usable(method)
        return bool(artifact and artifact.info["basis"] == self.basis(method))

    @property
    def built_methods(self) -> list[str]:
        return [method for method in ALL_METHODS if method in self.store.artifacts]

    def imported_names(self) -> dict[str, str]:
        """The name in the graph of each imported method. It never mixes with a computed one."""
        names = self.law.lists["method"].unique().sort()
        return {name: f"{name}-imported" if name in self.built_methods else name for name in names}

    def find_method(self, name: str) -> str:
        known = [*self.built_methods, *self.imported_names().values()]
        if found := [method for method in known if method == name] or [m for m in known if m.lower() == name.lower()]:
            return found[0]
        if name in ALL_METHODS:
            raise JurigraphError(f"{name} is not built yet. Run `jurigraph build --method {name}`.")
        raise JurigraphError(f"No method is named {name!r}. {suggestion(name, known)}")

    def graph_inputs(self) -> str:
        # The merged tables and the measures follow from the tables alone.
        names = self.store.artifacts.keys() - {GRAPH, MERGED, NETWORK}
        derived = {name: self.store.artifacts[name].fingerprint for name in names}
        return fingerprint(DERIVED_VERSION, self.store.tables, derived)

    def opened(self, artifact: str, opener: Callable[[Path], T]) -> T:
        """What `opener` makes of an artifact's folder, made once."""
        with self._opening:
            if (artifact, opener) not in self._opened:
                if not self.store.usable(artifact):
                    raise JurigraphError(f"{self.store.root} has no {artifact} yet. Run `jurigraph build`.")
                self._opened[artifact, opener] = opener(self.store.folder(artifact))
            return self._opened[artifact, opener]  # type: ignore[no-any-return]

    def once(self, make: Callable[[Snapshot], T]) -> T:
        with self._opening:
            if ("", make) not in self._opened:
                self._opened["", make] = make(self)
            return self._opened["", make]  # type: ignore[no-any-return]

    def warn_if_stale(self, method: str) -> None:
        if not self.is_fresh(method):
            log.warning("%s answers from before the last change. Run `jurigraph build`.", method)

    def texts(self, ids: Iterable[str]) -> dict[str, str]:
        decisions = tables.scan(self.store, "decisions").select("id", "text")
        return dict(decisions.filter(pl.col("id").is_in(list(ids))).collect().rows())

    def text(self, case_id: str) -> str:
        if text := self.texts([case_id]).get(case_id):
            return text
        raise JurigraphError(f"The workspace has no text for {case_id}. Ingest the decision itself.")


def read_frame(folder: Path, name: str) -> pl.DataFrame:
    return pl.read_parquet(folder / f"{name}.parquet", glob=False)


def write_lists(folder: Path, lists: pl.DataFrame, ids: pl.Series) -> None:
    # Sorted, in small row groups, one decision's list is read without the others.
    lists.sort("source", "rank").write_parquet(folder / "lists.parquet", row_group_size=50_000)
    ids.to_frame().write_parquet(folder / "ids.parquet")


def read_list(folder: Path, source: str) -> pl.DataFrame:
    return pl.scan_parquet(folder / "lists.parquet", glob=False).filter(source=source).collect()


def read_lists(folder: Path) -> pl.DataFrame:
    return read_frame(folder, "lists")


def read_ids(folder: Path) -> pl.Series:
    return read_frame(folder, "ids").to_series()
