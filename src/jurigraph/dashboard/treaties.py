"""One treaty, two compared, and a clause through time."""

import secrets
from collections import OrderedDict
from pathlib import Path

import polars as pl
from flask import Blueprint, abort, redirect, render_template, request
from werkzeug.wrappers import Response

import jurigraph
from jurigraph.dashboard.context import link, saved, scratch, site
from jurigraph.dashboard.study import CLAUSE_CHARTS, cards, download

pages = Blueprint("treaties", __name__)
_WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_MOST_KEPT = 30
# Comparisons of uploads, so that they can be filtered and linked to. They stay in memory, never on disk.
_uploaded: OrderedDict[str, jurigraph.Comparison] = OrderedDict()


@pages.get("/treaty")
def treaty() -> str:
    workspace = site().workspace
    found = workspace.treaty(request.args.get("id", ""))
    similar = workspace.similar(found.id, k=10).to_dicts() if workspace.contents().categories else []
    return render_template("treaty.html", treaty=found, similar=similar)


@pages.post("/compare")
def choose() -> Response:
    uploads, chapter = [request.files.get(f"file_{side}") for side in "ab"], request.form.get("chapter") or None
    chosen = [request.form.get(side, "") for side in "ab"]
    if not all(upload or name for upload, name in zip(uploads, chosen, strict=True)):
        raise jurigraph.JurigraphError("Choose or upload two treaties.")
    workspace = site().workspace
    if not any(uploads):
        return redirect(
            link("/compare", a=workspace.treaty(chosen[0]).id, b=workspace.treaty(chosen[1]).id, chapter=chapter)
        )
    with scratch() as folder:
        sides: list[Path | str] = [
            saved(up, folder) if up else workspace.treaty(name).id for up, name in zip(uploads, chosen, strict=True)
        ]
        key = secrets.token_urlsafe(12)
        _uploaded[key] = workspace.compare(sides[0], sides[1], chapter=chapter)
    while len(_uploaded) > _MOST_KEPT:
        _uploaded.popitem(last=False)
    return redirect(link("/compare", upload=key))


@pages.get("/compare")
def compare() -> str | Response:
    source = {name: request.args[name] for name in ("a", "b", "chapter", "upload") if request.args.get(name)}
    workspace = site().workspace
    if "upload" in source:
        comparison = _uploaded.get(source["upload"]) or abort(404, "That upload is no longer kept. Upload it again.")
    elif "a" in source and "b" in source:
        # Looked up first, so that an address can name only stored treaties and never a file on the server.
        a, b = (workspace.treaty(source[side]).id for side in "ab")
        comparison = workspace.compare(a, b, chapter=source.get("chapter"))
    else:
        return render_template("compare.html", view=None, source=source)
    if "csv" in request.args:
        return download(comparison.rows, "comparison")
    if "report" in request.args:
        return _attachment(comparison.to_html().encode(), "comparison.html", "text/html")
    if "redline" in request.args:
        return _attachment(comparison.to_docx(), "redline.docx", _WORD_TYPE)
    kind, category = request.args.get("kind"), request.args.get("category")
    wanted = [pl.col("category") == category] if category else []
    if kind and kind != "everything":
        wanted.append(pl.col("kinds").list.contains(kind) | (pl.col("label") == kind))
    view = comparison.view(pl.all_horizontal(wanted) if wanted else None, unfold=bool(kind))
    return render_template(
        "compare.html", view=view, categories=comparison.summary["category"].to_list(), source=source
    )


def _attachment(content: bytes, name: str, media_type: str) -> Response:
    return Response(content, mimetype=media_type, headers={"Content-Disposition": f"attachment; filename={name}"})


@pages.get("/clauses")
def clauses() -> str:
    categories = site().workspace.contents().categories
    if not categories:
        return render_template("clauses.html", category=None)
    category, country, wording = (
        request.args.get("category") or categories[0],
        request.args.get("country"),
        request.args.get("wording"),
    )
    charts = cards(CLAUSE_CHARTS, category=category)
    variants = site().named("clause-variants", category=category, country=country, limit=25).to_dicts()
    origin = site().named("clause-origin", text=wording).to_dicts() if wording else []
    return render_template(
        "clauses.html", category=category, country=country, cards=charts, variants=variants, origin=origin
    )
