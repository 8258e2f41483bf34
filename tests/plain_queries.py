"""Each case-law query again, in Polars and networkx, with no Cypher."""

import networkx as nx
import polars as pl

PAIR = ["source", "target"]


class PlainQueries:
    def __init__(self, graph, subject=None, cases=None, method=None, top=20, direction="either", **options):
        edges = {each.name: each.rows for each in graph.edges}
        self.options = options
        self.subject = subject
        self.cases = graph.nodes["Case"]
        self.about = edges["Case/ABOUT"].rename({"target": "subject"})
        self.cites = edges["Case/CITES"].select(PAIR)
        chosen = self.cases.select(source="id")
        chosen = chosen.filter(pl.col("source").is_in(cases)) if cases else chosen
        self.chosen = chosen.join(self.about.filter(subject=subject), on="source", how="semi") if subject else chosen
        lists = [rows.select(*PAIR, "method", "rank", "score") for name, rows in edges.items() if "Case/SIM" in name]
        self.all_lists = pl.concat(lists).join(self.chosen, on="source")
        self.lists = self.all_lists.filter(pl.col("rank") <= top, pl.col("method") == method if method else True)
        self.both_ways = pl.concat([self.cites, self.cites.select(source="target", target="source")]).unique()
        self.links = self.both_ways if direction == "either" else self.cites

    def marked(self, links):
        rows = self.lists.join(links.with_columns(hit=True), on=PAIR, how="left")
        if self.options.get("earlier"):
            rows = self.with_case(self.with_case(rows, "source", "date"), "target", "date")
            rows = rows.filter(pl.col("target_date") < pl.col("source_date"))
        return rows.with_columns(pl.col("hit").fill_null(False))

    def with_case(self, rows, end, column):
        return rows.join(self.cases.select(pl.col("id").alias(end), pl.col(column).alias(f"{end}_{column}")), on=end)

    def named(self, rows):
        return self.with_case(self.with_case(rows, "source", "name"), "target", "name")

    def overlap(self):
        rows = self.marked(self.links).group_by("method", "source").agg(pl.sum("hit"))
        rows = rows.join(self.links.group_by("source").len(), on="source", how="left")
        if self.options.get("by_subject"):
            rows = rows.join(self.about, on="source").filter(
                pl.col("subject") == self.subject if self.subject else True
            )
        else:
            rows = rows.with_columns(subject=pl.lit(self.subject or "all"))
        totals = rows.group_by("subject", "method").agg(hits=pl.sum("hit"), links=pl.sum("len"), cases=pl.len())
        totals = totals.with_columns(share=pl.when(pl.col("links") > 0).then(pl.col("hits") / pl.col("links")))
        return totals.sort("subject", "hits", "method", descending=[False, True, False])

    def rank_position(self):
        rows = self.marked(self.links).group_by("method", "rank").agg(hits=pl.sum("hit"), pairs=pl.len())
        so_far = (pl.col("hits").cum_sum() / pl.sum("hits")).over("method").fill_nan(None)
        rows = rows.sort("method", "rank").with_columns(
            hit_rate=pl.col("hits") / pl.col("pairs"), cumulative_share=so_far
        )
        return rows.with_columns(
            pl.col("rank").filter(pl.col("cumulative_share") >= share / 100).min().over("method").alias(f"rank_{share}")
            for share in (50, 75)
        )

    def citation_count(self):
        score, hit = pl.col("score"), pl.col("hit")
        rows = self.with_case(self.marked(self.cites), "target", "citation_count")
        lowest = (
            pl.when(score.is_null())
            .then((pl.col("rank") - 1) // 5 * 5 + 1)
            .when(score < 0.1)
            .then((score * 50).floor() / 50)
            .when(score < 1)
            .then((score * 10).floor() / 10)
            .otherwise(2 ** score.log(2).floor())
        )
        band = pl.when(score.is_null()).then(pl.lit("rank")).otherwise(pl.lit("score"))
        rows = pl.concat(
            [rows.with_columns(band=band, lowest=lowest), rows.with_columns(band=pl.lit("all"))], how="diagonal"
        )
        others = pl.col("target_citation_count") - hit
        means = rows.group_by("method", "band", "lowest").agg(
            cited=hit.sum(),
            uncited=(~hit).sum(),
            mean_cited=others.filter(hit).mean(),
            mean_uncited=others.filter(~hit).mean(),
        )
        ratio = pl.when(pl.col("mean_uncited") > 0).then(pl.col("mean_cited") / pl.col("mean_uncited"))
        return means.with_columns(ratio=ratio).sort("method", "band", "lowest")

    def consensus(self):
        links = self.links.join(self.all_lists, on="source", how="semi").join(self.lists, on=PAIR, how="left")
        finders = links.group_by(PAIR).agg(pl.col("method").drop_nulls().sort())
        methods = pl.col("method").list
        rows = finders.group_by(methods=methods.join(" + ").replace("", "none"), method_count=methods.len()).len(
            "links"
        )
        return rows.with_columns(share=pl.col("links") / pl.sum("links")).sort(
            "links", "methods", descending=[True, False]
        )

    def cross_topic(self):
        theirs = self.about.rename({"source": "target"})
        rows = (
            self.cites.join(self.chosen, on="source")
            .join(theirs, on="target", how="semi")
            .join(self.about, on="source")
        )
        rows = rows.join(theirs.with_columns(same=True), on=["target", "subject"], how="left").fill_null(False)
        overall = rows.group_by(PAIR).agg(subject=pl.lit("all"), same=pl.any("same"))
        rows = rows.filter(subject=self.subject) if self.subject else pl.concat([rows, overall])
        same = pl.col("same")
        totals = rows.group_by("subject").agg(
            citations=pl.len(), within=same.sum(), across=(~same).sum(), share_within=same.mean()
        )
        return totals.sort("citations", "subject", descending=[True, False])

    def indirect_overlap(self):
        network = nx.DiGraph(self.cites.rows())
        network.add_nodes_from(self.cases["id"])
        near = {a: nx.single_source_shortest_path_length(network, a, 3) for a in self.lists["source"].unique()}
        rows = self.lists.with_columns(steps=pl.Series([near[a].get(b, 0) for a, b in self.lists.select(PAIR).rows()]))
        steps = pl.col("steps")
        counts = {name: (steps == n).sum() for n, name in enumerate(["direct", "two_steps", "three_steps"], 1)}
        return rows.group_by("method").agg(pairs=pl.len(), **counts, share=(steps > 0).mean()).sort("method")

    def similar_uncited(self):
        rows = self.named(self.marked(self.both_ways).filter(~pl.col("hit"))).drop("hit", "^.*_date$")
        return rows.sort("rank", -pl.col("score").fill_null(0), *PAIR).head(50)

    def cited_dissimilar(self):
        rows = self.cites.join(self.lists, on="source", how="semi").join(self.lists, on=PAIR, how="anti")
        rows = self.named(rows.join(self.cases.filter("has_text").select("citation_count", target="id"), on="target"))
        return rows.sort(-pl.col("citation_count"), *PAIR).head(50)

    def landmarks(self):
        rows = self.cases.join(self.chosen, left_on="id", right_on="source").sort(-pl.col("pagerank"), "id")
        return rows.select("id", "name", "year", "citation_count", "pagerank", "community").head(20)

    def neighbourhood(self):
        case = self.options["case"]
        similar = (
            self.lists.filter(source=case)
            .group_by(id="target")
            .agg(methods=pl.col("method").sort(), best_rank=pl.min("rank"))
        )
        rows = self.cases.select(
            "id",
            "name",
            "year",
            "citation_count",
            cited=pl.col("id").is_in(self.cites.filter(source=case)["target"].implode()),
            citing=pl.col("id").is_in(self.cites.filter(target=case)["source"].implode()),
        ).join(similar, on="id", how="left")
        rows = rows.filter(pl.col("cited") | pl.col("citing") | pl.col("best_rank").is_not_null())
        return rows.with_columns(pl.col("methods").fill_null([])).sort("best_rank", "id", nulls_last=True)
