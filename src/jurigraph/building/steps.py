"""The steps of one build, and what came of each."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import polars as pl

from jurigraph.progress import log
from jurigraph.snapshot import Snapshot
from jurigraph.store import Store

Make = Callable[[Path, Path], dict[str, Any] | None]
"""Fills its first folder, and may use the second in passing. What it returns is kept in the manifest."""


class Steps:
    def __init__(self, store: Store) -> None:
        self.store, self.snapshot = store, Snapshot(store)
        self._rows: list[tuple[str, str, float]] = []

    @property
    def summary(self) -> pl.DataFrame:
        return pl.DataFrame(self._rows, {"step": pl.String, "outcome": pl.String, "seconds": pl.Float64}, orient="row")

    def run(self, name: str, inputs: str, make: Make) -> dict[str, Any]:
        """Unless the last run had the same inputs. Returns what is kept of the step in the manifest."""
        started = time.perf_counter()
        if not self.store.is_current(name, inputs):
            log.info("Building %s", name)
        with self.store.scratch() as scratch:
            has_run = self.store.derive(name, inputs, lambda folder: make(folder, scratch))
        self.note(name, "built" if has_run else "up to date", time.perf_counter() - started)
        return self.store.artifacts[name].info

    def note(self, name: str, outcome: str, seconds: float = 0) -> None:
        self._rows.append((name, outcome, round(seconds, 1)))

    def note_behind(self, name: str, what: str, count: int) -> None:
        if count:
            self.note(name, f"stale: {what} from before {count:,} decisions changed; `build --full` renews them")
