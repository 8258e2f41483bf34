"""The places where decisions cite: the words that lead up to each reference, and the case numbers in it."""

import polars as pl

from jurigraph.progress import blocks
from jurigraph.references import ANY_REFERENCE
from jurigraph.workers import in_parallel

_LEAD_UP = 520  # characters
_SHORTEST_LEAD_UP = 60
_CUT = "\0"


def find_sites(texts: pl.LazyFrame, count: int) -> pl.DataFrame:
    """`owner, text, numbers`. A number may be a fragment, which locates a known citation and never makes one."""
    text = pl.col("text")

    def block(rows: slice) -> pl.DataFrame:
        return (
            texts.select("text")[rows]
            .collect()
            .with_row_index("owner", rows.start)
            .select(
                "owner",
                reference=text.str.extract_all(ANY_REFERENCE).list.concat(pl.lit("")),
                text=text.str.replace_all(ANY_REFERENCE, _CUT).str.split(_CUT),
            )
            .explode("reference", "text")
            .with_columns(text=text.str.tail(_LEAD_UP * 2).str.replace_all(r"\s+", " ").str.tail(_LEAD_UP))
            # References that follow each other share one lead-up.
            .group_by("owner", site=(text.str.len_chars() > _SHORTEST_LEAD_UP).cum_sum(), maintain_order=True)
            .agg(text.first(), pl.col("reference").str.join(" "))
            .select(
                pl.col("owner").cast(pl.Int32),
                "text",
                numbers=pl.col("reference").str.extract_all(r"\d+/").list.unique(),
            )
            .filter(pl.col("numbers").list.len() > 0)
        )

    return pl.concat(in_parallel(block, blocks(count, 512) or [slice(0, 0)], "Finding citation sites"))


def leading_number() -> pl.Expr:
    """Of a case: `131/` for the id 62012CJ0131, or for the case number C-131/12."""
    from_celex = pl.col("id").str.extract(r"^6\d{4}[A-Z]{2}0*(\d+)")
    return from_celex.fill_null(pl.col("case_number").str.extract(r"(\d+)/")) + "/"
