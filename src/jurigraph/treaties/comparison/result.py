"""What `compare` returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from jurigraph.options import PathLike
from jurigraph.treaties.comparison.rows import DIFFERENCES, IDENTICAL, ROW_LABELS
from jurigraph.treaties.judge import RELEVANT
from jurigraph.treaties.reports.redline import Draft, redline
from jurigraph.treaties.reports.saving import REDLINE_SUFFIX, check_output, write_output

if TYPE_CHECKING:
    from jurigraph.treaties.reports.view import View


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
    files: tuple[Path, ...] = ()
    """The files that they were read from, which `save` never overwrites."""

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

    @property
    def issues(self) -> pl.DataFrame:
        """For each issue: the articles of each treaty that deal with it, and whether and in what the rules differ."""
        from jurigraph.treaties.reports.issues import issue_table

        return issue_table(self.rows.to_dicts(), [draft.treaty for draft in self.drafts])

    def view(self, where: pl.Expr | None = None, unfold: bool = False) -> View:
        """What a reader is shown, in order and in words. `where` chooses rows, and `unfold` leaves none folded."""
        from jurigraph.treaties.reports.view import view_of

        return view_of(self, where, unfold)

    def to_html(self) -> str:
        """One self-contained page."""
        from jurigraph.treaties.reports.page import report_page

        return report_page(self.view())

    def to_docx(self) -> bytes:
        """A Word file with the changes from A to B tracked, and a comment on each that may change the law."""
        from jurigraph.treaties.reports.remarks import remarks_on

        a, b = self.drafts
        return redline(a, b, remarks_on(self.rows.to_dicts(), (a.treaty, b.treaty)))

    def save(self, path: PathLike) -> None:
        """Write the redline to a `.docx` file, or the report to an `.html` file."""
        path = Path(path)
        check_output(path, self.files)
        write_output(path, self.to_docx() if path.suffix.lower() == REDLINE_SUFFIX else self.to_html().encode())

    def _repr_html_(self) -> str:
        from html import escape

        return f'<iframe sandbox srcdoc="{escape(self.to_html())}" style="width:100%;height:40em;border:0"></iframe>'

    def __repr__(self) -> str:
        counts = self.summary.drop("category").sum().row(0, named=True)
        return (
            f"Comparison({self.name_a!r}, {self.name_b!r}: {', '.join(f'{n} {label}' for label, n in counts.items())})"
        )
