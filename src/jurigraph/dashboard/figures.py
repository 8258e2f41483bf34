"""Query results as Plotly figures."""

from textwrap import shorten
from typing import Any

import polars as pl

Figure = dict[str, Any]
_PERCENT = {"tickformat": ".0%", "rangemode": "tozero"}
_BLUES = [[0, "#f7fafc"], [1, "#1d4e89"]]


def _figure(
    data: list[dict[str, Any]],
    x: str,
    y: str,
    x_axis: Figure | None = None,
    y_axis: Figure | None = None,
    **layout: Any,
) -> Figure:
    axes = {
        name: {"title": {"text": title, "standoff": 10}, "automargin": True, "gridcolor": "#eceff3", **(more or {})}
        for name, title, more in (("xaxis", x, x_axis), ("yaxis", y, y_axis))
    }
    return {"data": data, "layout": axes | layout}


def _bars(labels: pl.Series, values: pl.Series, form: str, title: str) -> Figure:
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": labels.to_list(),
        "x": values.to_list(),
        "texttemplate": f"%{{x:{form}}}",
    }
    return _figure(
        [bars],
        title,
        "",
        _PERCENT if "%" in form else None,
        {"autorange": "reversed", "type": "category", "ticksuffix": " "},
    )


def _lines(rows: pl.DataFrame, by: str, x: str, y: pl.Expr) -> list[dict[str, Any]]:
    return [
        {
            "mode": "lines+markers",
            "marker": {"size": 4},
            "name": name,
            "x": part[x].to_list(),
            "y": part.select(y).to_series().to_list(),
        }
        for (name,), part in rows.group_by(by, maintain_order=True)
    ]


def overlap(rows: pl.DataFrame) -> Figure:
    return _bars(rows["method"], rows["share"], ".1%", "Share of citation links")


def ranks(rows: pl.DataFrame) -> Figure:
    return _figure(_lines(rows, "method", "rank", pl.col("hit_rate")), "Rank", "Pairs with a citation", None, _PERCENT)


def citation_effect(rows: pl.DataFrame) -> Figure:
    overall = rows.filter(band="all").sort("ratio", descending=True, nulls_last=True)
    return _bars(overall["method"], overall["ratio"], ".2f", "Mean citation count, cited ÷ not cited")


def agreement(rows: pl.DataFrame) -> Figure:
    top = rows.head(9)
    found = [set(methods.split(" + ")) for methods in rows["methods"]]
    everyone = set().union(*found) - {"none"}

    def label(methods: set[str]) -> str:
        others = sorted(everyone - methods)
        if len(methods) < 3 or len(methods) <= len(others):
            return " + ".join(sorted(methods))
        return f"all but {', '.join(others)}" if others else "all"

    labels = [label(methods) for methods in found[: top.height]]
    return _bars(pl.Series(labels), top["share"], ".1%", "Share of citation links")


def by_subject(rows: pl.DataFrame) -> Figure:
    largest = rows.group_by("subject").agg(pl.max("links")).sort("links", "subject", descending=[True, False]).head(14)
    table = largest.join(
        rows.sort("method").pivot("method", index="subject", values="share"), on="subject", maintain_order="left"
    ).drop("links")
    cells: Figure = {
        "type": "heatmap",
        "x": table.columns[1:],
        "y": table["subject"].to_list(),
        "z": table.drop("subject").rows(),
    }
    cells |= {
        "colorscale": _BLUES,
        "texttemplate": "%{z:.0%}",
        "showscale": False,
        "zmin": 0,
        "zauto": False,
        "zmax": 0.7,
    }
    return _figure([cells], "", "", None, {"autorange": "reversed", "ticksuffix": " "}, height=440)


def trend(rows: pl.DataFrame) -> Figure:
    return _figure(
        _lines(rows, "category", "year", pl.col("share")),
        "Year of signature",
        "Share of treaties",
        {"tickformat": "d"},
        _PERCENT,
    )


def wordings(rows: pl.DataFrame) -> Figure:
    """Numbered as in the table of wordings."""
    lines = _lines(rows.drop_nulls("year"), "text", "year", pl.col("treaties").cum_sum())
    for number, line in enumerate(lines, 1):
        line |= {"hovertext": shorten(line["name"], 90), "name": f"Wording {number}", "line": {"shape": "hv"}}
    return _figure(lines, "Year of signature", "Treaties so far", {"tickformat": "d"}, {"rangemode": "tozero"})


def heat_map(rows: pl.DataFrame) -> Figure:
    names = rows.select(pl.when(pl.col("name").is_unique()).then("name").otherwise("treaty")).to_series().to_list()
    cells = {"type": "heatmap", "x": names, "y": names, "z": rows.drop("name", "treaty").rows(), "colorscale": _BLUES}
    ticks = {"tickfont": {"size": 10}, "nticks": 30}
    return _figure(
        [cells], "In order of signature", "", {"showticklabels": False}, {"autorange": "reversed", **ticks}, height=620
    )
