"""The cases, citations, subjects and imported lists of a workspace, merged across the files they came from."""

from collections.abc import Callable
from functools import cached_property, wraps
from pathlib import Path

import polars as pl

from jurigraph import tables
from jurigraph.errors import JurigraphError, find_name
from jurigraph.ids import comparable, normal_id
from jurigraph.store import Store, fingerprint

MERGED = "merged-tables"
_DETAILS = ("ecli", "name", "case_number", "date", "country")
_SOURCES = ("decisions", "metadata", "citations", "subjects", "lists")
_SAVED = ("_aliases", "citations", "subjects", "cases")


def _saved(merge: Callable[[CaseLaw], pl.DataFrame]) -> cached_property[pl.DataFrame]:
    """Merging takes seconds in a large corpus, so a build saves the result. It serves until a table changes."""

    @wraps(merge)
    def read(law: CaseLaw) -> pl.DataFrame:
        if law.store.is_current(MERGED, law.inputs):
            return pl.read_parquet(law.store.folder(MERGED) / f"{merge.__name__}.parquet", glob=False)
        return merge(law)

    return cached_property(read)


class CaseLaw:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.inputs = fingerprint([store.tables.get(name) for name in _SOURCES])

    def save(self, folder: Path) -> dict[str, str]:
        for name in _SAVED:
            getattr(self, name).write_parquet(folder / f"{name}.parquet")
        return {"texts": self.texts_fingerprint}

    @cached_property
    def texts_fingerprint(self) -> str:
        if self.store.is_current(MERGED, self.inputs):
            return str(self.store.artifacts[MERGED].info["texts"])
        return tables.content_fingerprint(self.store, "decisions")

    @cached_property
    def _metadata(self) -> pl.DataFrame:
        return _merged(tables.read(self.store, "metadata"))

    @cached_property
    def _texts(self) -> pl.DataFrame:
        return tables.read(self.store, "decisions", "id", "language").with_columns(has_text=True)

    @_saved
    def _aliases(self) -> pl.DataFrame:
        """`alias, id`: lower-cased names that fit one case alone. Its id, else its ECLI, else its file's name."""
        texts = tables.read(self.store, "decisions", "id", "path")
        by_celex = self._metadata.filter(pl.col("id") != pl.col("ecli"))
        # Metadata filed under an ECLI belongs to the case that has that ECLI.
        described = self._metadata.join(by_celex, left_on="id", right_on="ecli", how="anti")
        weakest_first = (
            texts.select(alias=pl.col("path").str.extract(r"([^/\\]+)\.\w+$"), id="id"),
            pl.concat([texts.select("id"), described.select("id")]).unique().select(alias="id", id="id"),
            by_celex.select(alias="ecli", id="id"),
            texts.select(alias="id", id="id"),
        )
        lower = pl.col("alias").str.to_lowercase()
        aliases = pl.concat(names.with_columns(lower).unique("alias", keep="none") for names in weakest_first)
        return aliases.drop_nulls().unique("alias", keep="last").sort("alias")

    def known_as(self, name: str | None) -> str | None:
        place = self._aliases["alias"].search_sorted(alias := (name or "").lower())
        return next((str(case_id) for known, case_id in self._aliases.slice(place, 1).rows() if known == alias), None)

    def _known(self, column: str) -> pl.Expr:
        return pl.col(column).str.to_lowercase().replace_strict(*self._aliases, default=None, return_dtype=pl.String)

    def _resolved(self, name: str, *columns: str) -> pl.DataFrame:
        return tables.read(self.store, name).with_columns(
            self._known(column).fill_null(pl.col(column)) for column in columns
        )

    @_saved
    def citations(self) -> pl.DataFrame:
        """`source, target, paragraphs, cited_paragraphs, found_in`, one row per cited decision."""
        in_text = tables.from_document()
        return (
            self._resolved("citations", "source", "target")
            # One case number can have several orders. The ECLI says which.
            .with_columns(target=self._known("target_ecli").fill_null(pl.col("target")))
            .filter(pl.col("source") != pl.col("target"))
            .group_by("source", "target")
            .agg(
                pl.col("paragraphs", "cited_paragraphs").explode().drop_nulls().unique().sort(),
                found_in=pl.when(in_text.all())
                .then(pl.lit("text"))
                .when(in_text.any())
                .then(pl.lit("both"))
                .otherwise(pl.lit("table")),
            )
            .sort("source", "target")
        )

    @_saved
    def subjects(self) -> pl.DataFrame:
        """`id, subject`. Spellings that differ in letter case alone are one subject."""
        spelling = pl.col("subject").mode().min().over(pl.col("subject").str.to_lowercase())
        return self._resolved("subjects", "id").select("id", spelling).unique().sort("id", "subject")

    @cached_property
    def lists(self) -> pl.DataFrame:
        """The user's own similarity lists. Where two files give a case's list by one method, the later wins."""
        latest = pl.col("origin") == pl.col("origin").last().over("method", "source")
        rows = self._resolved("lists", "source", "target").filter(latest).drop("origin")
        return rows.sort("method", "source", "rank", "target").unique(
            ["method", "source", "target"], keep="first", maintain_order=True
        )

    @_saved
    def cases(self) -> pl.DataFrame:
        """Every case that any table names, by id."""
        metadata = _merged(self._resolved("metadata", "id"))
        named = [self._texts["id"], metadata["id"], self.subjects["id"]]
        named += [links[end] for links in (self.citations, self.lists) for end in ("source", "target")]
        return (
            pl.DataFrame({"id": pl.concat(named).unique()})
            .join(metadata, on="id", how="left")
            .join(self._texts, on="id", how="left")
            .with_columns(pl.col("has_text").fill_null(False), year=pl.col("date").dt.year())
            .sort("id")
        )

    def find(self, reference: str) -> str:
        """The id of the one case with this id, ECLI or case number."""
        if reference in self.cases["id"]:
            return reference
        wanted = comparable(pl.lit(normal_id(reference)))
        matches = self.cases.filter(
            pl.any_horizontal(comparable(pl.col(name)) == wanted for name in ("id", "ecli", "case_number"))
        )["id"].to_list()
        if len(matches) > 1:
            raise JurigraphError(f"{reference!r} fits several cases: {', '.join(matches)}. Give one of these.")
        if not matches:
            raise JurigraphError(
                f"No case has the id, ECLI or number {reference!r}. Check the spelling, or ingest it first."
            )
        return str(matches[0])

    def find_subject(self, name: str) -> str:
        return find_name("subject", name, self.subjects["subject"].unique())


def _merged(metadata: pl.DataFrame) -> pl.DataFrame:
    """Per field, a table beats what was read from the document, and a later table an earlier one."""
    rows = metadata.sort(~tables.from_document(), maintain_order=True)
    return rows.group_by("id").agg(pl.col(_DETAILS).drop_nulls().last())
