"""Which clauses of two treaties do the same job, and which issue each belongs to."""

from jurigraph.treaties.alignment.aligner import align
from jurigraph.treaties.alignment.issues import ISSUES, OTHER
from jurigraph.treaties.alignment.records import Alignment, Clause, Match

__all__ = ["ISSUES", "OTHER", "Alignment", "Clause", "Match", "align"]
