"""Where signed treaties depart from a model. Usage: against_a_model.py MODEL TREATY..."""

import sys
from pathlib import Path

import jurigraph

model, *treaties = sys.argv[1:]
for treaty in treaties:
    comparison = jurigraph.compare(model, treaty, output=f"{Path(treaty).stem}-compared.html")
    print(comparison)
    print(comparison.issues.select("issue", "articles_a", "articles_b", "label", "differs_in"))
    if comparison.are_versions:
        comparison.save(f"{Path(treaty).stem}-redline.docx")
