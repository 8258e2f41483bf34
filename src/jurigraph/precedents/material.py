"""What the ranker works from: a corpus, masked and indexed, with its citations. It all lies in one folder."""

from pathlib import Path

import numpy as np
import polars as pl

from jurigraph.caselaw import CaseLaw
from jurigraph.embeddings.corpus import Corpus
from jurigraph.embeddings.mapped import Array
from jurigraph.embeddings.tokens import Tokens, mixed, tokenise
from jurigraph.precedents.evidence import Evidence, EvidenceIndex
from jurigraph.precedents.history import History, View
from jurigraph.precedents.sites import find_sites
from jurigraph.precedents.terms import Spelled
from jurigraph.references import masked
from jurigraph.snapshot import read_frame
from jurigraph.store import scratch_folder

_TEXTS, _SITES = "text-tokens", "site-tokens"


class Material:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.history = History.load(folder)
        self._index = EvidenceIndex.load(folder)
        self._texts = Spelled.load(folder, Tokens.load(folder / _TEXTS))

    @classmethod
    def write(cls, folder: Path, corpus: Corpus, law: CaseLaw, earlier: Path | None = None) -> Material:
        """Masking is slow, so texts that an `earlier` folder has are taken from there."""
        corpus.digests.write_parquet(folder / "digests.parquet")
        if earlier:
            with scratch_folder(corpus.scratch) as scratch:
                texts, site_texts, sites = _read_changes(folder, corpus, earlier, scratch)
        else:
            texts, site_texts, sites = _read(folder, corpus.texts, len(corpus.ids))
        sites.write_parquet(folder / "sites.parquet")
        History.of(law.cases, law.citations, corpus.ids, sites).save(folder)
        spelled = Spelled.of(texts)
        spelled.save(folder)
        EvidenceIndex.write(folder, spelled, site_texts)
        return cls(folder)

    def evidence(self, query: int, view: View) -> Evidence:
        return self._index.evidence(self._texts.words(query), self.history, view)

    def in_order(self, chosen: Array) -> list[int]:
        """The chosen decisions, the earliest first."""
        found = np.flatnonzero(chosen)
        return list(found[np.argsort(self.history.assumed_days[found], kind="stable")].tolist())


def _read(folder: Path, texts: pl.LazyFrame, count: int) -> tuple[Tokens, Tokens, pl.DataFrame]:
    """The texts' words, the words before each citation site, and the sites' `owner, numbers`."""
    sites = find_sites(texts, count)
    return tokenise(texts, masked, folder / _TEXTS), tokenise(sites.lazy(), masked, folder / _SITES), sites.drop("text")


def _read_changes(folder: Path, corpus: Corpus, earlier: Path, scratch: Path) -> tuple[Tokens, Tokens, pl.DataFrame]:
    known = read_frame(earlier, "digests").with_row_index("owner")
    now = corpus.digests.with_row_index("number").join(known, on=["id", "digest"], how="left", maintain_order="left")
    is_new = pl.col("owner").is_null()
    new = now.filter(is_new)["id"]
    corpus.texts.filter(pl.col("id").is_in(new.implode())).select("text").sink_parquet(
        scratch / "new.parquet", row_group_size=512
    )
    texts, site_texts, sites = _read(scratch, pl.scan_parquet(scratch / "new.parquet", glob=False), len(new))

    # Owners and sites are numbered as `mixed` takes them: the old first, and then the new.
    owners = now.select("number", pl.col("owner").fill_null(is_new.cum_sum() + known.height - 1)).cast(pl.Int32)
    sites = pl.concat([read_frame(earlier, "sites"), sites.with_columns(pl.col("owner") + known.height)])
    sites = sites.with_row_index("site").join(owners, on="owner").sort("number", "site")
    return (
        mixed(Tokens.load(earlier / _TEXTS), texts, owners["owner"].to_numpy(), folder / _TEXTS),
        mixed(Tokens.load(earlier / _SITES), site_texts, sites["site"].to_numpy(), folder / _SITES),
        sites.select(owner="number", numbers="numbers"),
    )
