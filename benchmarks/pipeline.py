"""From files to a loaded graph, and then each named query: whole processes, with their peak memory.

Usage: python benchmarks/pipeline.py cases|treaties|FOLDER WORKSPACE [BUILD OPTION...], with a FOLDER from generate.py
"""

import sys
import time

from measure import JURIGRAPH, data_folder, measure

import jurigraph

INPUTS = {
    "cases": ["cjeu/texts", "cjeu/cases.csv", "cjeu/citations.csv", "cjeu/subjects.csv"],
    "treaties": ["treaties/edit"],
}
QUERIES = {
    "cases": {
        **dict.fromkeys(("overlap", "rank-position", "citation-count", "consensus", "cross-topic")),
        **dict.fromkeys(("indirect-overlap", "similar-uncited", "cited-dissimilar", "landmarks")),
        "neighbourhood": {"case": "62012CJ0131"},
    },
    "treaties": {
        "treaty-differences": {"treaty": "Barbados - United Kingdom BIT (1993)"},
        "clause-variants": {"category": "Expropriation"},
        "clause-timeline": {"category": "Expropriation"},
        "clause-origin": {"text": "fair and equitable treatment and shall enjoy full protection"},
        "country-outliers": {"country": "DEU"},
        "category-trend": {},
    },
}


def main(kind: str, folder: str, *options: str) -> None:
    paths = [data_folder() / name for name in INPUTS[kind]] if kind in INPUTS else [kind]
    # Three of EDIT's files are empty, so its ingest exits with 1.
    for command in (["ingest", *paths], ["build", *options]):
        seconds, memory = measure(*JURIGRAPH, "-w", folder, *command, may_fail=command[0] == "ingest", show=True)
        print(f"{command[0]}: {seconds:.0f} s, {memory:.1f} GB", flush=True)
    workspace = jurigraph.Workspace(folder)
    workspace.query("RETURN 1")
    for name, parameters in QUERIES.get(kind, QUERIES["cases"]).items():
        started = time.perf_counter()
        rows = workspace.query(name, parameters, timeout=900).height
        print(f"{name}: {time.perf_counter() - started:.1f} s, {rows} rows", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
