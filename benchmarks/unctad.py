"""Does `compare` flag a clause where the people of UNCTAD's IIA Mapping Project coded two treaties differently?"""

import random

import polars as pl
from measure import data_folder

from jurigraph.treaties.categories import load_categoriser
from jurigraph.treaties.comparison import compare_treaties
from jurigraph.treaties.judge import load_judge
from jurigraph.treaties.reports.redline import Draft
from jurigraph.treaties.training.edit import is_test_treaty, read_edit

PAIRS = 25
# The end of the column's name, the codes compared, words that locate the clause, and the kind to be flagged.
FEATURES = [
    ("Type of FET clause", ["FET unqualified", "FET qualified"], "(?:fair|just) and equitable", None),
    (
        "Umbrella clause",
        ["No", "Yes"],
        r"(?:observ|respect|honou?r)\w*.{0,40}(?:obligation|commitment)|(?:obligation|commitment).{0,120}observed",
        None,
    ),
    ("Balance-of-payments exception", ["No", "Yes"], "balance.of.payments", None),
    (
        "Years of initial treaty term",
        ["5 years", "10 years", "15 years", "20 years"],
        r"^.{0,160}(?:remain|valid|concluded|be in force).{0,60}years",
        "quantity",
    ),
    (
        "Length of notice period",
        ["One year prior notice", "Six months prior notice"],
        r"(?:year|month).{0,160}(?:noti|denounc|terminat)|(?:noti|denounc).{0,160}(?:one.year|month)",
        "quantity",
    ),
]

folder = data_folder() / "treaties"
treaties = {treaty.name: Draft(treaty) for treaty in read_edit(folder / "edit") if is_test_treaty(treaty.id)}
coded = pl.read_csv(folder / "unctad-mapping.csv", infer_schema=False).filter(pl.col("name").is_in(list(treaties)))
chance = random.Random(0)
for feature, codes, words, kind in FEATURES:
    column = next(name for name in coded.columns if name.endswith(feature))
    rows = coded.filter(pl.col(column).is_in(codes)).select("name", column).rows()
    flags = {True: [], False: []}
    while min(map(len, flags.values())) < PAIRS:
        (a, code_a), (b, code_b) = chance.sample(rows, 2)
        if len(flags[code_a != code_b]) < PAIRS:
            found = compare_treaties(treaties[a], treaties[b], load_judge(), load_categoriser(), {}).differences
            found = found.filter(
                pl.col("category") != "Preamble", pl.any_horizontal(pl.col("a", "b").str.contains(f"(?i){words}"))
            )
            if kind:
                found = found.filter(
                    pl.col("kinds").list.contains(kind) | (pl.col("label") != "relevant"), category="Final provisions"
                )
            flags[code_a != code_b].append(found.height > 0)
    print(
        f"{feature}: flagged in {sum(flags[True])} of {PAIRS} coded differently, {sum(flags[False])} coded alike",
        flush=True,
    )
