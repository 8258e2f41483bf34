"""The part of the public API that needs no workspace."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from jurigraph.options import DEFAULT_MODEL, PathLike, model_folder
from jurigraph.workspace import Workspace

if TYPE_CHECKING:
    from jurigraph.treaties.comparison import Comparison


def compare(
    a: PathLike,
    b: PathLike,
    *,
    chapter: str | tuple[str | None, str | None] | None = None,
    model: PathLike | None = None,
    output: PathLike | None = None,
) -> Comparison:
    """Two treaty files, sentence beside sentence. `output` is a redline (`.docx`) or a report (`.html`) to write."""
    return Workspace().compare(Path(a), Path(b), chapter=chapter, model=model or DEFAULT_MODEL, output=output)


def judge(pairs: PathLike | Iterable[tuple[str, str]], model: PathLike | None = None) -> pl.DataFrame:
    """`label, kinds, confidence, a, b, edits` for pairs of sentences, or for a table with columns `a` and `b`."""
    from jurigraph.treaties.judge import EDITS, load_judge, verdict_table
    from jurigraph.treaties.pairs import check_english, read_pairs

    if isinstance(pairs, Iterable) and not isinstance(pairs, str):
        table = pl.DataFrame(list(pairs), {"a": pl.String, "b": pl.String}, orient="row")
    else:
        table = read_pairs(Path(pairs)).select("a", "b")
    check_english(table)
    verdicts = load_judge(model_folder(model)).judge(table.rows())
    edits = pl.Series([[edit._asdict() for edit in verdict.edits] for verdict in verdicts], dtype=EDITS)
    return verdict_table(verdicts).hstack(table).with_columns(edits=edits)


def inspect(file: PathLike, kind: str | None = None) -> dict[str, Any]:
    """How a file is read: a decision's paragraphs and citations, or a treaty's articles and sentences."""
    from jurigraph.ingest.documents import read_document
    from jurigraph.ingest.treaties.records import Treaty

    read = read_document(Path(file), kind)
    if isinstance(read, Treaty):
        from jurigraph.treaties.categories import load_categoriser

        articles = [
            {**vars(article), **found._asdict(), "sentences": [sentence.text for sentence in article.sentences]}
            for article, found in zip(read.articles, load_categoriser().categorise([read.articles]), strict=True)
        ]
        return {"id": read.id, "kind": "treaty", **vars(read), "articles": articles}
    citations = [
        {"target": found.target, "paragraph": paragraph, "text": read.text[found.start : found.end], **vars(found)}
        for found, paragraph in read.citations
    ]
    details = {name: getattr(read, name) for name in ("ecli", "name", "date", "language", "case_numbers")}
    paragraphs = [{"number": number, "text": read.text[start:end]} for number, start, end in read.paragraphs]
    return {
        "id": read.id,
        "kind": "decision",
        **details,
        "paragraphs": paragraphs or [{"number": None, "text": line} for line in read.text.split("\n")],
        "citations": [citation for citation in citations if citation["target"]],
        "unresolved": [citation for citation in citations if not citation["target"]],
    }


def outline(documents: Iterable[Mapping[str, Any]]) -> pl.DataFrame:
    """What `inspect` found, with a row for each article or paragraph."""
    rows = []
    for document in documents:
        for article in document.get("articles", ()):
            opening = article["title"] or next(iter(article["sentences"]), article["chapter"] or "")
            rows.append((document["id"], article["number"], opening[:70], article["category"]))
        for paragraph in document.get("paragraphs", ()):
            number = paragraph["number"]
            cited = dict.fromkeys(
                c["target"]
                for c in document["citations"]
                if c["paragraph"] == number and c["text"] in paragraph["text"]
            )
            rows.append((document["id"], number and str(number), paragraph["text"][:70], ", ".join(cited)))
    return pl.DataFrame(
        rows, dict.fromkeys(("id", "number", "opens", "category or citations"), pl.String), orient="row"
    )
