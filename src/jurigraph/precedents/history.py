"""The citation network as a query may see it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from jurigraph.caselaw import CaseLaw

Array = NDArray[Any]
YEAR = 365.25


@dataclass(frozen=True)
class View:
    """What one query may know: these decisions, and the citations among them."""

    visible: Array
    day: float


@dataclass(frozen=True)
class History:
    """Decisions with a text, numbered as in the index."""

    days: Array
    """Days since 1970, or NaN for a decision with no date."""
    cites: csr_array

    @classmethod
    def of(cls, law: CaseLaw, ids: pl.Series) -> "History":
        numbered = ids.to_frame("id").with_row_index("number")
        dates = numbered.join(law.cases, on="id", how="left", maintain_order="left")["date"]
        links = law.citations.select("source", "target")
        for end in links.columns:
            links = (
                links.join(numbered, left_on=end, right_on="id")
                .with_columns(pl.col("number").alias(end))
                .drop("number")
            )
        return cls.from_links(dates.to_physical().cast(pl.Float64).to_numpy(), *links.to_numpy().T)

    @classmethod
    def from_links(cls, days: Array, sources: Array, targets: Array) -> "History":
        places = sources.astype(np.int32), targets.astype(np.int32)
        return cls(days, csr_array((np.ones(len(sources), np.float32), places), shape=(len(days), len(days))))

    @cached_property
    def cited_by(self) -> csr_array:
        return self.cites.T.tocsr()

    @cached_property
    def today(self) -> float:
        """The day after the latest decision. It stands in for every unknown date."""
        return float(np.nanmax(self.days, initial=0)) + 1

    @cached_property
    def assumed_days(self) -> Array:
        return np.where(np.isnan(self.days), self.today, self.days).astype(np.float32)

    def cited(self, decision: int) -> Array:
        return np.asarray(self.cites.indices[self.cites.indptr[decision] : self.cites.indptr[decision + 1]])

    def before(self, day: float, hidden: int | None = None) -> View:
        """The decisions known to be strictly earlier; or, for an unknown day, all of them."""
        visible = np.ones(len(self.days), bool) if np.isnan(day) else self.days < day
        if hidden is not None:
            visible[hidden] = False
        return View(visible, self.today if np.isnan(day) else day)

    def view_of(self, decision: int) -> View:
        return self.before(self.days[decision], decision)
