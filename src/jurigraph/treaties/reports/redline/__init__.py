"""Two drafts as one Word file with tracked changes and comments."""

from collections.abc import Sequence

from jurigraph.treaties.reports.redline.records import Draft, Remark

__all__ = ["Draft", "Remark", "redline"]


def redline(a: Draft, b: Draft, remarks: Sequence[Remark]) -> bytes:
    """A Word file that reads as `b` with all changes accepted, and as `a` with all rejected."""
    raise NotImplementedError
