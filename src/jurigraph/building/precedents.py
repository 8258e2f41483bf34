"""The precedent ranker and its lists: learned anew, or carried over a slight change."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from jurigraph import changes
from jurigraph.building.steps import Steps
from jurigraph.caselaw import CaseLaw
from jurigraph.embeddings import approximation, ranking
from jurigraph.embeddings.corpus import Corpus
from jurigraph.precedents.material import Material
from jurigraph.precedents.training import learn, list_precedents
from jurigraph.progress import duration
from jurigraph.snapshot import PRECEDENT, read_frame, read_lists, write_lists
from jurigraph.store import fingerprint
from jurigraph.workers import CORES

_CORE_SECONDS = 0.05  # for one list in a large corpus


@dataclass(frozen=True)
class _Update:
    """What is carried over from the last build."""

    folder: Path
    lists: pl.DataFrame
    to_list: pl.Series
    behind: int
    """The decisions that have changed since the rankers learned."""


def build_precedents(steps: Steps, corpus: Corpus, is_named: bool, full: bool) -> None:
    """A large corpus gets a stored list for each decision only once the method is asked for by name."""
    law, ids, basis = steps.snapshot.law, corpus.ids, steps.snapshot.basis(PRECEDENT)
    last = artifact.info if (artifact := steps.store.usable(PRECEDENT)) else {}
    earlier = steps.store.folder(PRECEDENT) if last else None
    is_wanted = is_named or last.get("is_wanted", False)
    lists_all = is_wanted or len(ids) <= approximation.LARGEST_EXACT
    facts = _facts(corpus, law)
    update = _update(earlier, last, facts, lists_all) if earlier and not full else None
    taught_by = last["taught_by"] if update else basis

    def make(folder: Path, scratch: Path) -> dict[str, Any]:
        material = Material.write(folder, corpus, law, earlier)
        facts.write_parquet(folder / "facts.parquet")
        if update:
            for path in [*update.folder.glob("ranker-*.txt"), update.folder / "taught.parquet"]:
                shutil.copyfile(path, folder / path.name)
            queries = material.in_order(ids.is_in(update.to_list.implode()).to_numpy())
            lists, lessons = list_precedents(material, last["eras"], queries), dict(last)
        else:
            facts.write_parquet(folder / "taught.parquet")
            lists, learned = learn(material, scratch, lists_all)
            lessons = dict(learned)
        lists = pl.concat([ranking.with_ids(lists, ids), *([update.lists] if update else [])])
        write_lists(folder, lists if lists_all else lists.clear(), ids)
        choices = {"is_wanted": is_wanted, "lists_all": lists_all}
        return lessons | choices | {"basis": basis, "taught_by": taught_by}

    if not steps.run(PRECEDENT, fingerprint(basis, taught_by, lists_all), make)["learned"]:
        steps.note(PRECEDENT, "too few citations to learn from, so it ranks by text alone")
    steps.note_behind(PRECEDENT, "the rankers, and other decisions' stored lists, are", update.behind if update else 0)
    if not lists_all:
        cost = duration(len(ids) * _CORE_SECONDS / CORES)
        steps.note(PRECEDENT, f"`recommend` is ready; `build --method precedent` stores every list, in {cost}")


def _facts(corpus: Corpus, law: CaseLaw) -> pl.DataFrame:
    """All that the ranker knows of each decision."""
    cited = law.citations.group_by(id="source").agg(cited=pl.col("target").sort().str.join("\n"), citations=pl.len())
    return corpus.digests.join(law.cases.select("id", "date", "case_number"), on="id").join(cited, on="id", how="left")


def _update(folder: Path, last: dict[str, Any], facts: pl.DataFrame, lists_all: bool) -> _Update | None:
    """None where the rankers must learn again."""
    if facts.height < changes.SMALLEST_UPDATED or not last["learned"]:
        return None
    taught = read_frame(folder, "taught")
    behind = changes.changed(taught, facts)
    citations = max(each.filter(pl.col("id").is_in(behind.implode()))["citations"].sum() for each in (taught, facts))
    both = taught.join(facts, on="id", suffix="_now")
    # With another date, a decision could fall to a ranker that learned from its own citations.
    is_redated = both["date"].ne_missing(both["date_now"]).any()
    sizes = (len(behind), facts.height), (int(citations), int(facts["citations"].sum()))
    if is_redated or not all(changes.is_slight(*size) for size in sizes):
        return None

    lists, changed = read_lists(folder), changes.changed(read_frame(folder, "facts"), facts)
    touched = pl.concat([changed, lists.filter(pl.col("target").is_in(changed.implode()))["source"]])
    to_list = (touched if last["lists_all"] else facts["id"]) if lists_all else touched.clear()
    if last["from_undated"] and both["id"].is_in(to_list.implode()).any():
        return None
    return _Update(folder, lists.filter(~pl.col("source").is_in(to_list.implode())), to_list, len(behind))
