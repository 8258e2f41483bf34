"""What a slight change costs: the latest documents of a built workspace are removed, and then added again.

Usage: python benchmarks/updates.py WORKSPACE (it is changed, and ends with the same documents)
"""

import sys
from pathlib import Path

from measure import JURIGRAPH, measure

from jurigraph import tables
from jurigraph.store import Store

folder = Path(sys.argv[1])
decisions, treaties = (
    tables.read(Store.open(folder), name, "id", "path").sort("id") for name in ("decisions", "treaties")
)
chosen = decisions.tail(100) if decisions.height else treaties.tail(1)
for change in (["remove", *chosen["id"]], ["ingest", *chosen["path"]]):
    first, second = (measure(*JURIGRAPH, "-w", folder, *command, show=True) for command in (change, ["build"]))
    print(f"{change[0]} {chosen.height}: {first[0]:.0f} s, and the build {second[0]:.0f} s", flush=True)
