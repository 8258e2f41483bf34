"""The treaties in a workspace's tables."""

import polars as pl

from jurigraph import tables
from jurigraph.errors import JurigraphError, suggestion
from jurigraph.ingest.treaties.records import Article, Sentence, Treaty
from jurigraph.store import Store


def stored_treaties(store: Store, ids: list[str] | None = None) -> list[Treaty]:
    """In the order of their ids."""
    heads = tables.scan(store, "treaties").filter(True if ids is None else pl.col("id").is_in(ids)).sort("id").collect()
    treaties = {
        row[0]: Treaty(row[0], row[1], [], *row[2:]) for row in heads.select("id", "name", "signed", "parties").rows()
    }
    articles = tables.scan(store, "articles").filter(pl.col("treaty").is_in(list(treaties))).sort("treaty", "position")
    columns = articles.select("treaty", "number", "title", "sentences", "part", "chapter").collect()
    for treaty, number, title, sentences, part, chapter in columns.iter_rows():
        treaties[treaty].articles.append(
            Article(number, title, [Sentence(**each) for each in sentences], part, chapter)
        )
    return list(treaties.values())


def matching_treaties(store: Store, reference: str) -> list[str]:
    """The ids of the treaties with this id or name, in any letter case."""
    heads = tables.read(store, "treaties", "id", "name")
    if reference in heads["id"]:
        return [reference]
    wanted = reference.strip().lower()
    return heads.filter(pl.any_horizontal(pl.all().str.to_lowercase() == wanted))["id"].to_list()


def find_treaty(store: Store, reference: str) -> str:
    found = matching_treaties(store, reference)
    if len(found) > 1:
        raise JurigraphError(f"{reference!r} fits several treaties: {', '.join(found)}. Give one of these.")
    if not found:
        known = tables.read(store, "treaties", "id")["id"]
        raise JurigraphError(
            f"{reference!r} is neither a file nor a treaty in {store.root}. {suggestion(reference, known)}"
        )
    return found[0]


def own_titles(store: Store) -> dict[str, str]:
    return dict(tables.read(store, "titles", "title", "category").rows())
