"""The similarity lists of decisions."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from jurigraph import changes
from jurigraph.building.precedents import build_precedents
from jurigraph.building.steps import Steps
from jurigraph.caselaw import MERGED
from jurigraph.embeddings import ranking
from jurigraph.embeddings.corpus import Corpus, write_vocabulary
from jurigraph.embeddings.methods import METHODS, WHOLE_CORPUS
from jurigraph.embeddings.optional_gensim import MissingGensimError
from jurigraph.embeddings.wmd import SHORTLIST
from jurigraph.embeddings.word_vectors import WordVectors
from jurigraph.errors import JurigraphError, suggestion
from jurigraph.options import ALL_METHODS, DEFAULT_METHODS, TRAINED
from jurigraph.progress import blocks, duration, log
from jurigraph.snapshot import PRECEDENT, VOCABULARY, WORD_VECTORS, read_frame, read_lists, write_lists
from jurigraph.store import file_digest, fingerprint
from jurigraph.workers import CORES, anywhere

_ON_WORD_VECTORS = {"word2vec", "wmd"}
_SMALL_CORPUS = 100
_WMD_CORE_SECONDS = 6  # for one decision of usual length


def build_cases(steps: Steps, methods: Sequence[str], word_vectors: str, cases: Sequence[str], full: bool) -> None:
    """With no methods named: the default ones, and any that were built before. `cases` are for `wmd`."""
    if unknown := [method for method in methods if method not in ALL_METHODS]:
        raise JurigraphError(f"No method is named {unknown[0]!r}. {suggestion(unknown[0], ALL_METHODS)}")
    if cases and "wmd" not in methods:
        raise JurigraphError("Only wmd runs for chosen cases. Add --method wmd, or leave the choice out.")
    wanted = set(methods or [*DEFAULT_METHODS, *steps.snapshot.built_methods])
    with steps.store.scratch() as scratch:
        corpus = Corpus(steps.store, scratch)
        if corpus.ids.is_empty():
            return
        chosen = _wmd_cases(steps, corpus.ids, cases) if "wmd" in wanted else []
        steps.run(MERGED, steps.snapshot.law.inputs, lambda folder, _: steps.snapshot.law.save(folder))
        steps.run(
            VOCABULARY,
            steps.snapshot.texts_fingerprint,
            lambda folder, _: write_vocabulary(folder, corpus.tokens, corpus.word_postings()),
        )
        try:
            if word_vectors or wanted & _ON_WORD_VECTORS:
                _word_vectors(steps, corpus, word_vectors, full)
        except MissingGensimError as error:
            if methods or word_vectors:
                raise
            log.warning("Leaving out %s. %s", " and ".join(sorted(wanted & _ON_WORD_VECTORS)), error)
            wanted -= _ON_WORD_VECTORS
        for method in (method for method in ALL_METHODS if method in wanted):
            if method == PRECEDENT:
                build_precedents(steps, corpus, PRECEDENT in methods, full)
            elif method == "wmd":
                _wmd(steps, corpus, chosen)
            else:
                _whole_corpus(steps, corpus, method)


def _word_vectors(steps: Steps, corpus: Corpus, source: str, full: bool) -> None:
    """A file that was named once stays in use until another, or `trained`, is named."""
    earlier = steps.store.artifacts.get(WORD_VECTORS)
    info = {"path": None, "digest": None} if source or not earlier else earlier.info
    if source and source != TRAINED:
        if not Path(source).is_file():
            raise JurigraphError(f"{source}: no such file. Name a word2vec file, or `{TRAINED}`.")
        info = {"path": str(Path(source).resolve()), "digest": file_digest(Path(source))}
    inputs, behind = fingerprint(steps.snapshot.texts_fingerprint, info["digest"]), 0
    if earlier and steps.store.usable(WORD_VECTORS) and earlier.info == info and not full:
        count = len(changes.changed(read_frame(steps.store.folder(WORD_VECTORS), "digests"), corpus.digests))
        if len(corpus.ids) >= changes.SMALLEST_UPDATED and changes.is_slight(count, len(corpus.ids)):
            inputs, behind = earlier.fingerprint, count

    def make(folder: Path, _: Path) -> dict[str, Any]:
        tokens = corpus.tokens
        (WordVectors.read(Path(info["path"]), tokens) if info["path"] else WordVectors.train(tokens)).save(folder)
        corpus.digests.write_parquet(folder / "digests.parquet")
        return info

    steps.run(WORD_VECTORS, inputs, make)
    steps.note_behind(WORD_VECTORS, "the vectors are", behind)


def _whole_corpus(steps: Steps, corpus: Corpus, method: str) -> None:
    basis = steps.snapshot.basis(method)

    def make(folder: Path, scratch: Path) -> dict[str, Any]:
        METHODS[method].write(corpus, folder)
        lists = WHOLE_CORPUS[method].open(folder).neighbours(scratch)
        write_lists(folder, ranking.with_ids(lists, corpus.ids), corpus.ids)
        return {"basis": basis, "recall": lists["recall"].first() if "recall" in lists.columns else None}

    if recall := steps.run(method, basis, make)["recall"]:
        steps.note(method, f"approximate: on a sample, it found {recall:.1%} of the exact top {ranking.TOP}")


def _wmd_cases(steps: Steps, ids: pl.Series, cases: Sequence[str]) -> list[str]:
    """Those asked for now and before; in a small corpus, all."""
    earlier = steps.store.artifacts.get("wmd")
    if len(ids) <= _SMALL_CORPUS and not cases:
        return ids.to_list()
    if not cases and not earlier:
        raise JurigraphError(
            f"wmd for all {len(ids):,} decisions would take {duration(len(ids) * _WMD_CORE_SECONDS / CORES)}. "
            "Choose some with --case, --sample or --subject."
        )
    return ids.filter(ids.is_in([*cases, *(earlier.info["cases"] if earlier else ())])).to_list()


def _wmd(steps: Steps, corpus: Corpus, chosen: Sequence[str]) -> None:
    basis, ids = steps.snapshot.basis("wmd"), corpus.ids

    def make(folder: Path, _: Path) -> dict[str, Any]:
        METHODS["wmd"].write(corpus, folder)
        kept = [read_lists(steps.store.folder("wmd"))] if steps.snapshot.is_fresh("wmd") else []
        new = [ids.index_of(case) or 0 for case in chosen if not kept or case not in kept[0]["source"]]
        log.warning("wmd for %d cases takes %s.", len(new), duration(len(new) * _WMD_CORE_SECONDS / CORES))
        work = partial(_wmd_block, folder, corpus.prepared(), len(ids))
        lists = ranking.joined(anywhere(work, [new[part] for part in blocks(len(new), 4)], "wmd"))
        lists = ranking.with_ids(lists, ids).with_columns(shortlist=pl.lit(SHORTLIST, pl.Int64))
        write_lists(folder, pl.concat([*kept, lists]), ids)
        return {"basis": basis, "cases": chosen}

    steps.run("wmd", fingerprint(basis, chosen), make)


def _wmd_block(folder: Path, texts: pl.LazyFrame, count: int, queries: Sequence[int]) -> pl.DataFrame:
    index, numbers = METHODS["wmd"].open(folder), np.arange(count)
    scores = (index.scores(texts.slice(query, 1).collect().item(), numbers != query, ranking.TOP) for query in queries)
    return ranking.joined(ranking.best(row[None], first_row=query) for query, row in zip(queries, scores, strict=True))
