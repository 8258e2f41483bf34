"""Where signed treaties depart from a model. Usage: against_a_model.py MODEL TREATY..."""

import sys
from pathlib import Path

import jurigraph

model, *treaties = sys.argv[1:]
for treaty in treaties:
    comparison = jurigraph.compare(model, treaty, output=f"{Path(treaty).stem}-compared.html")
    print(comparison)
    for issue in comparison.issues.to_dicts():
        if issue["label"] not in ("identical", "stylistic"):
            print(issue["issue"], issue["label"], *issue["differs_in"], sep=" | ")
    if comparison.are_versions:
        comparison.save(f"{Path(treaty).stem}-redline.docx")
