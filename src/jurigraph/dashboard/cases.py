"""Search, one case, and precedents for a draft."""

from flask import Blueprint, render_template, request

import jurigraph
from jurigraph.dashboard.context import link, saved, scratch, site
from jurigraph.dashboard.network import Node, drawing

pages = Blueprint("cases", __name__)
_MOST_DRAWN = 14  # of each kind of neighbour


@pages.get("/")
def search() -> str:
    text = request.args.get("q", "").strip()[:500]
    return render_template("search.html", text=text, found=site().workspace.search(text).to_dicts() if text else [])


@pages.get("/case")
def case() -> str:
    workspace = site().workspace
    found = workspace.case(request.args.get("id", ""))
    methods = [method for method in workspace.contents().methods if method != "wmd"] if found.text else []
    method = request.args["method"] if request.args.get("method") in methods else next(iter(methods), None)
    similar = workspace.similar(found.id, method).to_dicts() if method and found.text else []
    cites, cited_by = found.cites.to_dicts(), found.cited_by.to_dicts()
    linked, near = {row["id"] for row in cites + cited_by}, {row["id"] for row in similar}
    groups = {
        "both": [row for row in similar if row["id"] in linked],
        "cited": [row for row in cites + cited_by[::-1] if row["id"] not in near],
        "similar": [row for row in similar if row["id"] not in linked],
    }
    nodes = {found.id: Node(found.id, "", "centre")}
    for kind, rows in groups.items():
        nodes |= {
            row["id"]: Node(row["id"], row["name"] or row["id"], kind, link("/case", id=row["id"], method=method))
            for row in rows[:_MOST_DRAWN]
        }
    graph = drawing(
        list(nodes.values()), [(found.id, node.id, node.kind) for node in list(nodes.values())[1:]], found.id
    )
    counts = {kind: len({row["id"] for row in rows}) for kind, rows in groups.items()}
    return render_template(
        "case.html",
        case=found,
        methods=methods,
        method=method,
        similar=similar,
        linked=linked,
        graph=graph,
        counts=counts,
    )


@pages.route("/precedents", methods=["GET", "POST"])
def precedents() -> str:
    text, upload, before = request.form.get("text", ""), request.files.get("file"), request.values.get("before") or None
    workspace, found = site().workspace, None
    if upload or text.strip():
        with scratch() as folder:
            draft = saved(upload, folder) if upload else folder / "draft.txt"
            if not upload:
                draft.write_text(text, encoding="utf-8")
            found = workspace.recommend(draft, before=before).to_dicts()
    elif request.method == "POST":
        raise jurigraph.JurigraphError("Paste a text or choose a file.")
    elif "id" in request.args:
        found = workspace.recommend(workspace.case(request.args["id"]).id, before=before).to_dicts()
    return render_template("precedents.html", text=text, before=before, found=found)
