"""`compare`: two treaties, sentence beside sentence, each pair with its verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from jurigraph.errors import JurigraphError
from jurigraph.ingest.treaties.records import Article, Sentence, Treaty
from jurigraph.treaties.align import Side, align
from jurigraph.treaties.categories import Categoriser
from jurigraph.treaties.concepts import Encoded
from jurigraph.treaties.formalities import states_a_rule
from jurigraph.treaties.judge import IRRELEVANT, RELEVANT, STYLISTIC, Judge, Verdict
from jurigraph.treaties.markers import signals

IDENTICAL, ONLY_A, ONLY_B = "identical", "only_a", "only_b"
DIFFERENCES = (RELEVANT, ONLY_A, ONLY_B)
MAX_SENTENCES = 8000
_SPANS = pl.List(pl.Struct({"start": pl.Int64, "end": pl.Int64, "kind": pl.String}))
_SCHEMA = pl.Schema(
    {
        **dict.fromkeys(("article_a", "article_b", "a", "b", "label"), pl.String),
        "kinds": pl.List(pl.String),
        "confidence": pl.Float64,
        "category": pl.String,
        **{f"{name}_{side}": pl.String for name in ("title", "reference", "lead_in") for side in "ab"},
        "spans_a": _SPANS,
        "spans_b": _SPANS,
    }  # type: ignore[arg-type]
)


@dataclass(frozen=True)
class Comparison:
    name_a: str
    name_b: str
    rows: pl.DataFrame
    """Every sentence of both treaties, in the order of the first."""

    @property
    def relevant(self) -> pl.DataFrame:
        """The counterparts whose rules differ."""
        return self.rows.filter(label=RELEVANT)

    @property
    def differences(self) -> pl.DataFrame:
        """All that changes the law: relevant pairs, and sentences that one treaty alone has."""
        return self.rows.filter(pl.col("label").is_in(DIFFERENCES))

    @property
    def summary(self) -> pl.DataFrame:
        counts = {label: (pl.col("label") == label).sum() for label in (*DIFFERENCES, STYLISTIC, IDENTICAL)}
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


class _Unit(NamedTuple):
    sentence: Sentence
    article: Article
    position: int
    category: str


def compare_treaties(
    a: Treaty, b: Treaty, judge: Judge, categoriser: Categoriser, titles: Mapping[str, str]
) -> Comparison:
    units = [_units(treaty, categoriser, titles) for treaty in (a, b)]
    sides = [
        Side(
            [judge.concepts.encode(unit.sentence.text) for unit in each],
            np.array([unit.position for unit in each], int),
            np.array([unit.category for unit in each], str),
            judge.concepts,
        )
        for each in units
    ]
    matches, similarity = align(*sides)
    pairs = [_as_judged([units[0][i] for i in in_a], [units[1][j] for j in in_b], judge) for in_a, in_b in matches]
    placed: dict[tuple[float, int], dict[str, Any]] = {}
    lone = [set(range(len(each))) for each in units]
    row_of_b: dict[int, int] = {}
    for (in_a, in_b), pair, verdict in zip(matches, pairs, judge.judge_encoded(pairs), strict=True):
        if verdict.label != IRRELEVANT:
            placed[in_a[0], -1] = _paired(units[0][in_a[0]], units[1][in_b[0]], pair, verdict, judge)
            lone[0] -= set(in_a)
            lone[1] -= set(in_b)
            row_of_b |= dict.fromkeys(in_b, in_a[0])
    unpaired = similarity * np.outer(
        *(np.isin(np.arange(len(each)), list(left)) for each, left in zip(units, lone, strict=True))
    )
    for i in lone[0]:
        placed[i, -1] = _alone(units[0][i], "a", unpaired[i])
    for j in lone[1]:
        placed[_place(j, units, row_of_b), j] = _alone(units[1][j], "b", unpaired[:, j])
    return Comparison(a.name, b.name, pl.DataFrame([placed[key] for key in sorted(placed)], _SCHEMA))


def _units(treaty: Treaty, categoriser: Categoriser, titles: Mapping[str, str]) -> list[_Unit]:
    categories = categoriser.categorise([treaty.articles], titles)
    units = [
        _Unit(sentence, article, position, found.category)
        for position, (article, found) in enumerate(zip(treaty.articles, categories, strict=True))
        for sentence in article.sentences
        if states_a_rule(article.part, sentence.text)
    ]
    if len(units) > MAX_SENTENCES:
        raise JurigraphError(f"{treaty.id} has over {MAX_SENTENCES} sentences. Choose a part of it with --chapter.")
    return units


def _as_judged(in_a: Sequence[_Unit], in_b: Sequence[_Unit], judge: Judge) -> tuple[Encoded, Encoded]:
    """An item under "includes" is not the same item under "does not include", so there the lead-in is judged too."""
    encode = judge.concepts.encode
    texts = [" ".join(unit.sentence.text for unit in units) for units in (in_a, in_b)]
    lead_ins = [units[0].sentence.lead_in for units in (in_a, in_b)]
    if all(lead_ins) and lead_ins[0] != lead_ins[1]:
        first, second = (encode(text).wording.concepts for text in lead_ins)
        if {"not", "opposite"} & signals(first, second).keys():
            texts = [f"{lead_in} {text}" for lead_in, text in zip(lead_ins, texts, strict=True)]
    return encode(texts[0]), encode(texts[1])


def _cells(unit: _Unit, side: str, text: str) -> dict[str, Any]:
    lead_in = unit.sentence.lead_in
    cells = {
        "article": unit.article.label,
        "title": unit.article.title,
        "reference": unit.sentence.reference or None,
        "lead_in": lead_in if lead_in and not text.startswith(lead_in) else None,
    }
    return {side: text, "category": unit.category, **{f"{name}_{side}": value for name, value in cells.items()}}


def _paired(a: _Unit, b: _Unit, pair: tuple[Encoded, Encoded], verdict: Verdict, judge: Judge) -> dict[str, Any]:
    spans = judge.spans(pair, verdict.kinds) if verdict.label == RELEVANT else ([], [])
    return {
        **_cells(b, "b", pair[1].text),
        **_cells(a, "a", pair[0].text),
        **verdict._asdict(),
        "label": IDENTICAL if pair[0].text == pair[1].text else verdict.label,
        **{f"spans_{side}": [span._asdict() for span in each] for side, each in zip("ab", spans, strict=True)},
    }


def _alone(unit: _Unit, side: str, rivals: Any) -> dict[str, Any]:
    verdict = {"label": f"only_{side}", "kinds": [], "confidence": round(1 - float(rivals.max(initial=0)), 3)}
    return {**_cells(unit, side, unit.sentence.text), **verdict, "spans_a": [], "spans_b": []}


def _place(j: int, units: Sequence[Sequence[_Unit]], row_of_b: Mapping[int, int]) -> float:
    """Where a sentence of B alone is shown: by its article's other sentences, or else after the article before."""
    own = [k for k in row_of_b if units[1][k].position == units[1][j].position]
    if earlier := [k for k in own if k < j]:
        return row_of_b[max(earlier)]
    if own:
        return row_of_b[min(own)] - 0.25
    before = row_of_b.get(max((k for k in row_of_b if k < j), default=-1))
    if before is None:
        return -1
    return max(i for i, unit in enumerate(units[0]) if unit.position == units[0][before].position) + 0.5
