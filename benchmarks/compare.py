"""`compare` as a whole process: ordinary pairs of test treaties, and a schedule of 8,000 near-identical items."""

import random
import statistics
import tempfile
from pathlib import Path

from measure import JURIGRAPH, data_folder, measure

from jurigraph.treaties.training.edit import is_test_treaty

PAIRS, ITEMS = 10, 8000
SMALLEST_WITH_TEXT = 5000  # bytes; some of EDIT's files only name a treaty
ITEM = "({number}) Measure {number} shall not apply to sector {sector} for {years} years{ending}\n\n"


def schedule(path, years, ending):
    items = (ITEM.format(number=n, sector=n * 7 % 997, years=years, ending=ending) for n in range(1, ITEMS + 1))
    path.write_text(
        "# Agreement on Investment\n\n## Article 1 Reservations\n\nThe following apply:\n\n" + "".join(items)
    )
    return path


files = sorted((data_folder() / "treaties/edit").glob("*-bit-*.xml"))
bits = [path for path in files if is_test_treaty(path.stem) and path.stat().st_size > SMALLEST_WITH_TEXT]
chance = random.Random(0)
times = [measure(*JURIGRAPH, "compare", *chance.sample(bits, 2))[0] for _ in range(PAIRS)]
print(f"two BITs: median {statistics.median(times):.1f} s, from {min(times):.1f} to {max(times):.1f}")
with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    a, b = schedule(folder / "a.md", "five", ";"), schedule(folder / "b.md", "ten", ", unless it is lifted;")
    for options in ([], ["--output", folder / "redline.docx"]):
        seconds, memory = measure(*JURIGRAPH, "compare", a, b, *options)
        print(f"{ITEMS} changed items{', with a redline' * bool(options)}: {seconds:.0f} s, {memory:.1f} GB")
