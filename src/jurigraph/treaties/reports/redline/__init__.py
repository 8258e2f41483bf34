"""Two drafts as one Word file with tracked changes and comments."""

from collections.abc import Sequence

from jurigraph.treaties.reports.redline.records import Draft, Remark

__all__ = ["Draft", "Remark", "redline"]


def redline(a: Draft, b: Draft, remarks: Sequence[Remark]) -> bytes:
    """A Word file that reads as `b` with all changes accepted, and as `a` with all rejected.

    Two Word files keep their formatting; any other pair keeps headings, footnotes and tables. Each remark becomes a
    comment. Changes that a draft already tracks count as accepted, and its own comments are left out.
    """
    from jurigraph.treaties.reports.redline.assembly import assemble

    return assemble(a, b, remarks)
