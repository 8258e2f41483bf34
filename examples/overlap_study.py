"""How far similarity mirrors citation, with two figures in overlap.html. Uses JURIGRAPH_WORKSPACE."""

from plotly.subplots import make_subplots

import jurigraph

workspace = jurigraph.Workspace()
overlap, ranks = workspace.query("overlap"), workspace.query("rank-position")
print(overlap)

figure = make_subplots(cols=2, subplot_titles=["Citation links found in the top 20", "Hit rate by rank"])
figure.add_bar(x=overlap["method"], y=overlap["share"], showlegend=False, row=1, col=1)
for (method,), rows in ranks.group_by("method", maintain_order=True):
    figure.add_scatter(x=rows["rank"], y=rows["hit_rate"], name=method, row=1, col=2)
figure.update_yaxes(tickformat=".0%").update_layout(template="simple_white").write_html("overlap.html")
