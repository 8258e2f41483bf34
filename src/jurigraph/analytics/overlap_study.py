"""The study of Moodley et al. (2019): how many of a sample's citation links are in its top-20 lists."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from jurigraph.caselaw import CaseLaw
from jurigraph.errors import JurigraphError
from jurigraph.ingest.known_tables import read_sample

# Cochran's sample size for 95% confidence and a margin of 10%, which gives the paper's 85 of 707 and 29 of 42.
_UNBOUNDED_SAMPLE = 1.96**2 * 0.25 / 0.1**2
_LISTED = """
MATCH (a:Case)-[s:SIMILAR_TO]->(b:Case) WHERE a.id IN $cases AND s.rank <= 20
RETURN DISTINCT b.id AS id
"""
_LINKS = """
MATCH (a:Case)-[c:CITES]-(b:Case) WHERE a.id IN $cases AND ($direction = 'either' OR startNode(c) = a)
RETURN DISTINCT a.id AS source, b.id AS id
"""


def quantile_sample(law: CaseLaw, subjects: Sequence[str], seed: int) -> pl.DataFrame:
    """`id, subject`: for each subject, cases with a text, at even steps through the order of citation counts."""
    counts = law.citations.group_by(id="target").len()
    candidates = law.subjects.join(law.cases.filter("has_text"), on="id", how="semi").join(counts, on="id", how="left")
    if subjects:
        candidates = candidates.filter(pl.col("subject").is_in([law.find_subject(name) for name in subjects]))
    if candidates.is_empty():
        raise JurigraphError("No case has both a subject and a text to sample from. Ingest them, or pass --sample.")
    parts = []
    for _, cases in candidates.sort("subject", "id").group_by("subject", maintain_order=True):
        random = np.random.default_rng(seed)
        size = round(_UNBOUNDED_SAMPLE / (1 + (_UNBOUNDED_SAMPLE - 1) / cases.height))
        ordered = cases[random.permutation(cases.height)].sort("len", maintain_order=True)
        parts.append(ordered[((np.arange(size) + random.random()) * cases.height / size).astype(int)])
    return pl.concat(parts).select("id", "subject")


def given_sample(law: CaseLaw, path: Path) -> pl.DataFrame:
    sample = read_sample(path)
    sample = sample.with_columns(id=pl.Series([law.find(reference) for reference in sample["id"]], dtype=pl.String))
    return sample if "subject" in sample.columns else sample.join(law.subjects, on="id", how="left")


def overlap_table(
    query: Callable[..., pl.DataFrame], sample: pl.DataFrame, direction: str, by_subject: bool
) -> pl.DataFrame:
    """`share` divides by all links; `paper_share` by those whose other end is in some list of the sample."""
    everyone = sample["id"].unique().sort().to_list()
    listed = query(_LISTED, cases=everyone)["id"].to_list()
    findable = query(_LINKS, cases=everyone, direction=direction).filter(pl.col("id").is_in(listed))
    groups = {"all": everyone}
    if by_subject:
        groups |= dict(sample.drop_nulls().group_by("subject").agg("id").sort("subject").rows())
    parts = []
    for subject, cases in groups.items():
        paper_links = findable.filter(pl.col("source").is_in(cases)).height
        rows = query("overlap", cases=cases, direction=direction)
        if rows.height:
            share = pl.col("hits") / (paper_links or pl.lit(None, pl.Int64))
            rows = rows.with_columns(subject=pl.lit(subject), paper_links=paper_links, paper_share=share)
            parts.append(
                rows.select("subject", "method", "cases", "hits", "links", "share", "paper_links", "paper_share")
            )
    if not parts:
        raise JurigraphError("No case of the sample has a similarity list. Run `jurigraph build`.")
    return pl.concat(parts, how="vertical_relaxed")
