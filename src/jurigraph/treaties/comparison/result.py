"""What `compare` returns."""

from dataclasses import dataclass

import polars as pl

from jurigraph.treaties.comparison.rows import DIFFERENCES, IDENTICAL, ROW_LABELS
from jurigraph.treaties.judge import RELEVANT
from jurigraph.treaties.reports.redline import Draft


@dataclass(frozen=True)
class Comparison:
    name_a: str
    name_b: str
    rows: pl.DataFrame
    """Every sentence of both treaties, and each heading that differs, in the order of the first."""
    are_versions: bool
    """Whether the two are versions of one text, rather than different treaties."""
    drafts: tuple[Draft, Draft]
    """The two treaties as they were read."""

    @property
    def relevant(self) -> pl.DataFrame:
        """The counterparts whose rules differ."""
        return self.rows.filter(label=RELEVANT)

    @property
    def differences(self) -> pl.DataFrame:
        """All that may change the law: relevant pairs, and sentences that one treaty alone has."""
        return self.rows.filter(pl.col("label").is_in(DIFFERENCES))

    @property
    def changes(self) -> pl.DataFrame:
        """Every row that is not identical, the weightiest first."""
        return self.rows.filter(pl.col("label") != IDENTICAL).sort("weight", descending=True, maintain_order=True)

    @property
    def summary(self) -> pl.DataFrame:
        """For each structure category, the number of rows with each label."""
        counts = {label: (pl.col("label") == label).sum() for label in ROW_LABELS}
        return self.rows.group_by("category", maintain_order=True).agg(**counts)

    def to_html(self) -> str:
        """One self-contained page."""
        from jurigraph.treaties.report import report_page

        return report_page(self.name_a, self.name_b, self.rows, self.summary)

    def _repr_html_(self) -> str:
        from html import escape

        return f'<iframe sandbox srcdoc="{escape(self.to_html())}" style="width:100%;height:40em;border:0"></iframe>'

    def __repr__(self) -> str:
        counts = self.summary.drop("category").sum().row(0, named=True)
        return (
            f"Comparison({self.name_a!r}, {self.name_b!r}: {', '.join(f'{n} {label}' for label, n in counts.items())})"
        )
