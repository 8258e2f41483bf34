"""What `build` derives from the treaties: structure, similar treaties and articles, and differing sentences."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from jurigraph.embeddings import dense, ranking, sparse
from jurigraph.embeddings.corpus import write_vocabulary
from jurigraph.embeddings.lexical import LEXICAL, LexicalIndex
from jurigraph.embeddings.postings import Postings
from jurigraph.embeddings.ranking import Floats
from jurigraph.embeddings.tokens import Tokens, tokenise
from jurigraph.ingest.treaties.records import Treaty
from jurigraph.options import TREATY_METHODS
from jurigraph.progress import track
from jurigraph.snapshot import read_frame
from jurigraph.store import new_folder
from jurigraph.treaties.categories import Categoriser, is_article
from jurigraph.treaties.formalities import states_a_rule
from jurigraph.treaties.judge import IRRELEVANT, Judge, verdict_table
from jurigraph.treaties.topics import default_taxonomy, mentions

NEIGHBOURS = 5
_MOST_PAIRS_READ = 15_000  # in a few minutes; about 50 treaties
_SCREENED = "-screen"
_PAIR = ["source", "target"]


def write_structure(
    folder: Path,
    treaties: Sequence[Treaty],
    categoriser: Categoriser,
    titles: Mapping[str, str],
    taxonomy: pl.DataFrame,
) -> None:
    categories = iter(categoriser.categorise([treaty.articles for treaty in treaties], titles))
    articles, uses = [], []
    for treaty in treaties:
        for position, article in enumerate(treaty.articles):
            found, article_id = next(categories), f"{treaty.id}/{position}"
            place = (article.number, article.title, position, article.part, article.chapter)
            articles.append((article_id, treaty.id, *place, *found, is_article(article)))
            uses += [
                (
                    article_id,
                    _sentence_id(text),
                    number,
                    reference or None,
                    text,
                    found.category,
                    states_a_rule(article.part, text),
                )
                for number, (text, reference, _) in enumerate(article.sentences)
            ]
    names = [
        "id",
        "treaty",
        "number",
        "title",
        "position",
        "part",
        "chapter",
        "category",
        "predicted",
        "confidence",
        "is_article",
    ]
    texts = dict.fromkeys(("number", "title", "chapter"), pl.String)
    pl.DataFrame(articles, names, schema_overrides=texts, orient="row").write_parquet(folder / "articles.parquet")
    names = ["article", "id", "position", "reference", "text", "category", "is_rule"]
    used = pl.DataFrame(uses, names, schema_overrides={"reference": pl.String}, orient="row")
    used.write_parquet(folder / "sentences.parquet")
    distinct = used.select("id", "text", "category").unique()
    mentions(distinct, taxonomy if taxonomy.height else default_taxonomy()).write_parquet(folder / "mentions.parquet")


def _sentence_id(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def write_similarity(folder: Path, scratch: Path, structure: Path) -> None:
    texts = read_frame(structure, "sentences").group_by(id="article").agg(pl.col("text").str.join(" "))
    articles = read_frame(structure, "articles").join(texts, on="id", maintain_order="left")
    treaties = articles.group_by(id="treaty").agg(pl.col("text").str.join("\n")).sort("id")
    treaties.select("id").write_parquet(folder / "ids.parquet")
    tokens = tokenise(treaties.lazy())
    for method in TREATY_METHODS:
        _lists(folder, scratch, tokens, method, treaties["id"]).write_parquet(folder / f"treaties-{method}.parquet")
    write_vocabulary(folder, tokens, Postings.load(folder, 1, len(tokens)))
    articles = articles.filter("is_article").sort("id")
    lists = _lists(scratch, scratch, tokenise(articles.lazy()), "tfidf", articles["id"])
    lists.write_parquet(folder / "articles-tfidf.parquet")


def _lists(folder: Path, scratch: Path, tokens: Tokens, method: str, ids: pl.Series) -> pl.DataFrame:
    size, formula = LEXICAL[method]
    index = LexicalIndex.write(folder, Postings.write(folder, tokens, size), formula)
    return ranking.with_ids(sparse.neighbours(index, new_folder(scratch, method)), ids)


def _rules(structure: Path) -> pl.DataFrame:
    return (
        read_frame(structure, "sentences")
        .filter("is_rule")
        .select("id", "text", "category")
        .unique()
        .sort("id", "category")
    )


def write_vectors(folder: Path, structure: Path, encode: Callable[[Sequence[str]], Floats], cache: Path | None) -> None:
    """`cache` is an earlier folder by the same encoder. A sentence's id is its content, so its vectors still hold."""
    sentences = _rules(structure).unique("id", maintain_order=True)
    parts = [read_frame(cache, "vectors").join(sentences, on="id", how="semi")] if cache else []
    new = sentences.join(parts[0], on="id", how="anti", maintain_order="left") if parts else sentences
    if new.height or not parts:
        parts.append(new.select("id").with_columns(vector=pl.Series(encode(new["text"].to_list()))))
    pl.concat(parts).sort("id").write_parquet(folder / "vectors.parquet", compression="uncompressed")


def counterparts(scratch: Path, structure: Path, vectors: Path) -> pl.DataFrame:
    """`source, target, score`: each sentence with its nearest others in each of its categories, once per pair."""
    rules, known = _rules(structure), read_frame(vectors, "vectors")
    near = [pl.DataFrame(schema={"source": pl.String, "target": pl.String, "score": pl.Float64})]
    for group in track(rules.partition_by("category"), "Finding counterparts"):
        rows = known["vector"].gather(known["id"].search_sorted(group["id"])).to_numpy()
        found = ranking.with_ids(
            dense.neighbours(np.asarray(rows), new_folder(scratch, "search"), NEIGHBOURS), group["id"]
        )
        near.append(found.select(source=pl.min_horizontal(_PAIR), target=pl.max_horizontal(_PAIR), score="score"))
    return pl.concat(near).group_by(_PAIR).agg(pl.max("score")).sort(_PAIR)


def stage_for(pairs: pl.DataFrame, judge: Judge) -> str:
    """The judge's name, with a suffix if there are too many pairs to read them all."""
    return judge.name + (_SCREENED if pairs.height > _MOST_PAIRS_READ else "")


def write_differences(folder: Path, structure: Path, pairs: pl.DataFrame, judge: Judge, cache: Path | None) -> None:
    """`cache` is an earlier folder by the same stage."""
    parts = [pairs.join(read_frame(cache, "differences").drop("score"), on=_PAIR)] if cache else []
    new = pairs.join(parts[0], on=_PAIR, how="anti", maintain_order="left") if parts else pairs
    texts = dict(_rules(structure).select("id", "text").rows())
    sentences, stage = [(texts[a], texts[b]) for a, b in new.select(_PAIR).rows()], stage_for(pairs, judge)
    verdicts, models = [], []
    for verdict, is_read in judge.screen(sentences, read_all=stage == judge.name):
        verdicts.append(verdict._replace(edits=[]))  # an edge does not carry them
        models.append(judge.name if is_read else stage)
    parts.append(new.hstack(verdict_table(verdicts)).with_columns(model=pl.Series(models, dtype=pl.String)))
    judged = pl.concat(parts).sort(_PAIR)
    judged.write_parquet(folder / "differences.parquet")
    judged.filter(pl.col("label") != IRRELEVANT).write_parquet(folder / "edges.parquet")
