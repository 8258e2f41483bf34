"""What a user waits for: commands as whole processes, API calls on an open workspace, and dashboard pages.

Usage: python benchmarks/interactive.py CASES_WORKSPACE TREATIES_WORKSPACE
"""

import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import polars as pl
from measure import JURIGRAPH, data_folder, measure

import jurigraph
from jurigraph.dashboard.server import create_app

CASES = ["62014CJ0362", "62001CJ0101", "62009CJ0447", "61990CJ0006", "62016CJ0013"]
A, B = "t1993-37-barbados-united-kingdom-bit-1993", "t1999-77-egypt-portugal-bit-1999"


def report(name, action, arguments):
    """The median, after one call to warm up."""
    action(arguments[0])
    seconds = []
    for argument in arguments:
        started = time.perf_counter()
        action(argument)
        seconds.append(time.perf_counter() - started)
    print(f"{name}: {statistics.median(seconds):.2f} s", flush=True)


def page(client, path):
    assert client.get(path).status_code == 200, path


cases, treaties = (jurigraph.Workspace(path) for path in sys.argv[1:])
files = [data_folder() / f"treaties/edit/{name}.xml" for name in (A, B)]
for command in (
    ["--help"],
    ["compare", *files],
    ["similar", CASES[0]],
    ["recommend", CASES[0]],
    ["query", "landmarks"],
):
    report(
        f"jurigraph {command[0]}", lambda arguments: measure(*JURIGRAPH, "-w", cases.path, *arguments), [command] * 2
    )
pairs = pl.read_csv(data_folder() / "treaties/legal-pairs.csv").select("a", "b").rows()
report(f"judge, {len(pairs)} pairs", jurigraph.judge, [pairs] * 3)
report("similar", cases.similar, CASES)
report("recommend", cases.recommend, CASES)

walks = {
    cases: {
        "search": ["/?q=schrems", "/?q=C-131/12", "/?q=equal pay part-time workers"],
        "case": [f"/case?id={case}" for case in CASES],
        "precedents": [f"/precedents?id={case}" for case in CASES],
        "study of a subject": ["/study?subject=Taxation", "/study?subject=Competition", "/study?subject=Environment"],
        "a new chart": [
            "/chart/ranks?subject=Taxation",
            "/chart/agreement?subject=Competition",
            "/chart/citations?subject=Environment",
        ],
    },
    treaties: {
        "treaty": [f"/treaty?id={name}" for name in (A, B)],
        "compare": [f"/compare?a={A}&b={B}"],
        "clauses": [
            "/clauses?category=Transfers",
            "/clauses?category=Expropriation",
            "/clauses?category=Definition&country=DEU",
        ],
        "heat map": ["/chart/similarity?country=DEU", "/chart/similarity?country=CHN"],
    },
}
for workspace, pages in walks.items():
    app = create_app(workspace)
    for name, paths in pages.items():
        report(f"page {name}", lambda path, app=app: page(app.test_client(), path), paths)
    everything = [path for paths in pages.values() for path in paths] * 2
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda path, app=app: page(app.test_client(), path), everything))
    print(f"eight users at once: {len(everything)} requests without an error")
