"""`compare`: two treaties, sentence beside sentence, each pair with its edits and its verdict."""

from jurigraph.treaties.comparison.comparing import compare_treaties
from jurigraph.treaties.comparison.result import Comparison

__all__ = ["Comparison", "compare_treaties"]
