"""The likely precedents that a draft does not cite. Usage: missed_precedents.py DRAFT; uses JURIGRAPH_WORKSPACE."""

import sys

import jurigraph

missed = jurigraph.Workspace().recommend(sys.argv[1]).filter(already_cited=False)
for row in missed.head(5).to_dicts():
    print(f"{row['id']}  {row['name']}  ({row['score']:.2f})")
    for passage in row["passages"][:1]:
        print(f"    {passage}")
