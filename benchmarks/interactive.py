"""What a user waits for: commands as whole processes, API calls on an open workspace, and dashboard pages.

Calls and pages are timed on new arguments each: the first, which opens the indexes, and the median of the others.
Usage: python benchmarks/interactive.py WORKSPACE
"""

import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import polars as pl
from measure import JURIGRAPH, measure

import jurigraph
from jurigraph import tables
from jurigraph.dashboard.context import link
from jurigraph.dashboard.server import create_app
from jurigraph.store import Store

workspace, scratch = jurigraph.Workspace(sys.argv[1]), Path(tempfile.mkdtemp())
store, app = Store.open(workspace.path), create_app(jurigraph.Workspace(sys.argv[1]))


def some(table, column="id"):
    return tables.read(store, table, column)[column].unique().sort().sample(4, seed=0).to_list()


def commonest(values):
    return values.value_counts().sort("count", values.name, descending=True)[values.name].head(3).to_list()


def page(path):
    assert app.test_client().get(path).status_code == 200, path


def about_cases():
    ids, subjects = some("decisions"), commonest(tables.read(store, "subjects", "subject")["subject"])
    drafts = [scratch / f"draft-{number}.txt" for number in range(len(ids))]
    for draft, case in zip(drafts, ids, strict=True):
        draft.write_text(jurigraph.Workspace(workspace.path).case(case).text)
    words = ["equal pay part-time workers", "customs duties", "personal data"]
    commands = {
        "case": ["case", ids[0]],
        "search": ["search", words[0]],
        "similar": ["similar", ids[0]],
        "similar FILE": ["similar", drafts[0]],
        "recommend": ["recommend", drafts[0]],
        "inspect": ["inspect", drafts[0]],
        "query neighbourhood": ["query", "neighbourhood", "-p", f"case={ids[0]}"],
        "evaluate overlap --subject": ["evaluate", "overlap", "--subject", subjects[0]],
        "export --subject": ["export", scratch / "subject", "--format", "parquet", "--subject", subjects[0]],
    }
    calls = {
        "case": (workspace.case, ids),
        "search": (workspace.search, words),
        "similar": (workspace.similar, ids),
        "similar FILE": (workspace.similar, drafts),
        "recommend": (workspace.recommend, drafts),
        "query neighbourhood": (lambda case: workspace.query("neighbourhood", case=case), ids),
        "to_networkx": (lambda subject: workspace.to_networkx(subject=subject, relationships="CITES"), subjects),
    }
    pages = {
        "search": [link("/", q=text) for text in words],
        "case": [link("/case", id=case) for case in ids],
        "precedents": [link("/precedents", id=case) for case in ids],
        "study": [link("/study", subject=subject) for subject in subjects],
        "a subject's chart": [link("/chart/ranks", subject=subject) for subject in subjects],
        "console": ["/cypher"] * 2,
    }
    return commands, calls, pages


def about_treaties():
    ids, countries = some("treaties"), commonest(tables.read(store, "treaties", "parties")["parties"].explode())
    pairs = list(pairwise(ids))
    sentences = workspace.compare(*pairs[0]).rows.select("a", "b").drop_nulls()
    pl.concat([sentences] * 20).write_csv(scratch / "pairs.csv")
    commands = {
        "compare": ["compare", *pairs[0]],
        "similar TREATY": ["similar", ids[0]],
        "judge": ["judge", scratch / "pairs.csv"],
        "query treaty-differences": ["query", "treaty-differences", "-p", f"treaty={ids[0]}"],
        "export --id": ["export", scratch / "treaty.gexf", "--id", ids[0]],
    }
    calls = {
        "treaty": (workspace.treaty, ids),
        "compare": (lambda pair: workspace.compare(*pair), pairs),
        "similar TREATY": (workspace.similar, ids),
    }
    pages = {
        "treaty": [link("/treaty", id=treaty) for treaty in ids],
        "compare": [link("/compare", a=a, b=b) for a, b in pairs],
        "clauses": [link("/clauses", category=category) for category in workspace.contents().categories[:3]],
        "heat map": [link("/chart/similarity", country=country) for country in countries],
    }
    return commands, calls, pages


def report(name, action, arguments):
    seconds = []
    for argument in arguments:
        started = time.perf_counter()
        action(argument)
        seconds.append(time.perf_counter() - started)
    print(f"{name}: {seconds[0]:.2f} s, then {statistics.median(seconds[1:]):.2f} s", flush=True)


print(f"jurigraph --help: {measure(*JURIGRAPH, '--help')[0]:.2f} s")
for table, about in (("decisions", about_cases), ("treaties", about_treaties)):
    commands, calls, pages = about() if tables.count(store, table) else ({}, {}, {})
    for name, command in commands.items():
        print(f"jurigraph {name}: {measure(*JURIGRAPH, '-w', workspace.path, *command)[0]:.1f} s", flush=True)
    for name, (call, arguments) in calls.items():
        report(f"call {name}", call, arguments)
    for name, paths in pages.items():
        report(f"page {name}", page, paths)
    with ThreadPoolExecutor(8) as users:
        list(users.map(page, [path for paths in pages.values() for path in paths]))
