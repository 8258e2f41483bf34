"""The citation network as a query may see it."""

import datetime
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from jurigraph.embeddings import mapped
from jurigraph.embeddings.mapped import Array
from jurigraph.embeddings.postings import ranges
from jurigraph.precedents.sites import leading_number

YEAR = 365.25
_MATRICES = ("cites", "site_targets")


def day_number(date: datetime.date | None) -> float:
    return (date - datetime.date(1970, 1, 1)).days if date else np.nan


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
    is_main_language: Array
    site_owners: Array
    site_targets: csr_array
    """Citation sites by decisions."""

    @classmethod
    def of(cls, cases: pl.DataFrame, citations: pl.DataFrame, ids: pl.Series, sites: pl.DataFrame) -> History:
        numbered = ids.to_frame("id").with_columns(number=pl.int_range(pl.len(), dtype=pl.Int32))
        cases = numbered.join(cases, on="id", how="left", maintain_order="left")
        links = (
            citations.join(numbered.select(source="id", owner="number"), on="source")
            .join(cases.select("number", target="id", numbers=leading_number()), on="target")
            .select("owner", "numbers", target="number")
        )
        at_sites = (
            sites.select("owner", "numbers")
            .with_row_index("site")
            .explode("numbers")
            .join(links, on=["owner", "numbers"])
        )
        return cls(
            cases["date"].to_physical().cast(pl.Float64).to_numpy(),
            _ones(links["owner"], links["target"], (len(ids), len(ids))),
            cases["language"].eq_missing(cases["language"].mode().min()).to_numpy(),
            sites["owner"].to_numpy(),
            _ones(at_sites["site"], at_sites["target"], (sites.height, len(ids))),
        )

    @classmethod
    def load(cls, folder: Path) -> History:
        arrays: dict[str, Any] = dict(np.load(folder / "history.npz"))
        return cls(**arrays, **{name: mapped.read_matrix(folder / name) for name in _MATRICES})

    def save(self, folder: Path) -> None:
        np.savez(
            folder / "history.npz", days=self.days, is_main_language=self.is_main_language, site_owners=self.site_owners
        )
        for name in _MATRICES:
            mapped.write_matrix(folder / name, len(self.days), [getattr(self, name)])

    @cached_property
    def cited_by(self) -> csr_array:
        return self.cites.T.tocsr()

    @cached_property
    def today(self) -> float:
        """The day after the latest decision. It stands in for every unknown date."""
        return float(np.fmax.reduce(self.days, initial=0)) + 1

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


def spread(weights: Array, links: csr_array) -> Array:
    """`weights @ links`, in a time that goes by the few weights that are not zero."""
    rows = np.flatnonzero(weights != 0)
    lengths = links.indptr[rows + 1] - links.indptr[rows]
    places = ranges(links.indptr[rows], lengths)
    totals = np.bincount(links.indices[places], np.repeat(weights[rows], lengths) * links.data[places], links.shape[1])
    return totals.astype(np.float32)


def _ones(rows: pl.Series, columns: pl.Series, shape: tuple[int, int]) -> csr_array:
    places = rows.cast(pl.Int32).to_numpy(), columns.to_numpy()
    return csr_array((np.ones(len(rows), np.float32), places), shape=shape)
