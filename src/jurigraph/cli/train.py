"""Commands that train models."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

import jurigraph
from jurigraph.cli.group import main, workspace
from jurigraph.cli.output import prints_table
from jurigraph.options import PREPROCESSING

if TYPE_CHECKING:
    import polars as pl


@main.group()
def train() -> None:
    """Train treaty models."""


@train.command()
@click.argument("edit")
@click.option("--out", metavar="DIR", required=True, help="Where to write the models.")
@click.option("--workbook", metavar="FILE", help="EDIT's category workbook, to train the categories too.")
@click.option("--labels", metavar="FILE", help="Your own pairs (a, b, label), added to the shipped ones.")
@prints_table
def default(**options: Any) -> pl.DataFrame:
    """Rebuild the default models, but for the edit model. EDIT is the folder of its XML files."""
    return jurigraph.train_default(**options)


@train.command()
@click.argument("edit")
@click.option("--out", metavar="DIR", required=True, help="For the checkpoint and the models.")
@click.option("--limit", type=click.IntRange(min=1), help="Learn from at most this many excerpts.")
@prints_table
def edits(**options: Any) -> pl.DataFrame:
    """Fine-tune the judge's edit model, best on a GPU. EDIT is the folder of its XML files."""
    return jurigraph.train_edits(**options)


@train.command()
@click.argument("edit")
@click.option("--part", type=click.Choice(["legal-pairs", "further"]), help="[default: both]")
@prints_table
def shipped(edit: str, part: str | None) -> pl.DataFrame:
    """Print the judge's model-labelled pairs with their sentences. EDIT is the folder of its XML files."""
    return jurigraph.shipped_labels(edit, part)


def training_options(command: Callable[..., Any]) -> Callable[..., Any]:
    positive = click.IntRange(min=1)
    for option in (
        click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True),
        click.option("--limit", type=positive, help="Train and test on at most this many rows each."),
        click.option("--max-tokens", type=click.IntRange(min=16), help="For transformers.  [default: 256]"),
        click.option("--rate", type=click.FloatRange(min=0, min_open=True), help="The learning rate of neural models."),
        click.option("--epochs", type=positive, help="For neural models.  [default: 3 for transformers, else 6]"),
        click.option("--preprocess", multiple=True, type=click.Choice(PREPROCESSING), help="May be repeated."),
        click.option(
            "--model",
            "models",
            multiple=True,
            help="One of the paper's, or a Hugging Face name or folder; may be repeated.  [default: all but the BERTs]",
        ),
        click.option("--out", metavar="DIR", required=True, help="For checkpoints and exported models."),
    ):
        command = option(command)
    return command


@train.command()
@click.argument("edit")
@click.argument("workbook")
@training_options
@prints_table
def structure(**options: Any) -> pl.DataFrame:
    """Compare the paper's models of structure categories. Add +next to a transformer to show it the next article."""
    return jurigraph.train_structure(**options)


@train.command()
@click.argument("pairs")
@training_options
@click.option("--also", metavar="FILE", help="Further labelled pairs to score on; the sure ones count.")
@click.option(
    "--mask", type=click.FloatRange(0, 1), default=0, help="The share of keywords to hide; 0.85 in the paper."
)
@click.option("--keywords", metavar="FILE", help="The taxonomy to mask.  [default: the built-in one]")
@prints_table
def pairs(**options: Any) -> pl.DataFrame:
    """Compare pair models on a table of a, b and label. Transformers are exported for --model."""
    return jurigraph.train_pairs(**options)


@train.command()
@click.option("--similar", default=0.8, show_default=True, help="The lowest cosine of counterparts.")
@click.option("--far", default=0.5, show_default=True, help="Below this cosine a pair is irrelevant.")
@click.option(
    "--overlap", default=0.333, show_default=True, help="Below this share of common topics a pair is relevant."
)
@click.option("--count", type=click.IntRange(min=1), default=5000, show_default=True, help="Pairs of articles to draw.")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@prints_table
def labels(**options: Any) -> pl.DataFrame:
    """Label the workspace's sentence pairs automatically, as the paper did."""
    return workspace().automatic_labels(**options)
