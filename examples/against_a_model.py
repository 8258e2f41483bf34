"""Where signed treaties depart from a model. Usage: against_a_model.py MODEL TREATY..."""

import sys
from pathlib import Path

import jurigraph

model, *treaties = sys.argv[1:]
for treaty in treaties:
    comparison = jurigraph.compare(model, treaty)
    print(comparison)
    print(comparison.differences.select("category", "article_a", "article_b", "label", "kinds"))
    Path(f"{Path(treaty).stem}-compared.html").write_text(comparison.to_html(), encoding="utf-8")
