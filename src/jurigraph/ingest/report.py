"""What an ingest read, merged and left out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import polars as pl

_EXAMPLES = 3


@dataclass
class IngestReport:
    errors: list[str] = field(default_factory=list)
    """One message for each file that could not be read."""
    _counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    _examples: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    def note(self, item: str, outcome: str, count: int = 1, examples: Iterable[str] = ()) -> None:
        if count:
            self._counts[item, outcome] += count
            self._examples[item, outcome] = [*self._examples.get((item, outcome), []), *examples][:_EXAMPLES]

    def fail(self, error: Exception) -> None:
        self.errors.append(str(error))
        self.note("files", "failed")

    def count(self, item: str, outcome: str) -> int:
        """The total of the outcomes that start with `outcome`."""
        return sum(n for key, n in self._counts.items() if key[0] == item and key[1].startswith(outcome))

    @property
    def summary(self) -> pl.DataFrame:
        rows = [(*key, count, ", ".join(self._examples[key])) for key, count in self._counts.items()]
        schema = {"item": pl.String, "outcome": pl.String, "count": pl.Int64, "examples": pl.String}
        return pl.DataFrame(rows, schema=schema, orient="row").sort("item", maintain_order=True)

    def __repr__(self) -> str:
        lines = [f"{item}: {count} {outcome}" for item, outcome, count, _ in self.summary.rows()]
        return "\n".join([*lines, *self.errors])
