"""`train edits`: the edit model, and the judge around it."""

from pathlib import Path

import polars as pl

from jurigraph.options import PathLike
from jurigraph.training import check_installed
from jurigraph.treaties.judge.edit_model import DICTIONARY, TOKENIZER, WEIGHTS
from jurigraph.treaties.training.default import file_sizes, train_default


def train_edits(edit: PathLike, out: PathLike, limit: int | None = None) -> pl.DataFrame:
    """Fine-tune the edit model on the shipped labels, and fit the rest of the judge to it.

    `edit` is the folder of EDIT's XML files. `limit` caps the number of excerpts that it learns from.
    """
    check_installed()
    from jurigraph.training.edit_export import export
    from jurigraph.training.edit_tuning import fine_tune

    out = Path(out)
    export(fine_tune(Path(edit), out, limit), out / WEIGHTS)
    return pl.concat([file_sizes([out / WEIGHTS, out / TOKENIZER, out / DICTIONARY]), train_default(edit, out)])
