"""The comments of a redline: one on each relevant edit, each move, and each sentence that one draft alone has."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from jurigraph.ingest.treaties.records import Treaty
from jurigraph.treaties.comparison.rows import ONLY_A, ONLY_B
from jurigraph.treaties.judge import RELEVANT
from jurigraph.treaties.reports.entries import VERDICTS
from jurigraph.treaties.reports.phrases import HEADINGS, SIDES, Places, Record, change_of, is_of_place, verdict_of
from jurigraph.treaties.reports.redline import Remark
from jurigraph.treaties.reports.redline.records import Span

_LONGEST_QUOTATION = 120  # characters; the comment stands at the words themselves


def remarks_on(rows: Sequence[Record], treaties: Sequence[Treaty]) -> list[Remark]:
    places = Places(treaties)
    a, b = (_Sentences(treaty, side) for treaty, side in zip(treaties, SIDES, strict=True))
    return [
        Remark("\n".join([*lines, *places.consequences(row)]), *a.anchor(row, edit), *b.anchor(row, edit))
        for row in rows
        for lines, edit in _comments(row, places)
    ]


def _comments(row: Record, places: Places) -> Iterator[tuple[list[str], Record | None]]:
    """Each with the edit whose words it is about, or None for the whole sentence."""
    if row["label"] in (ONLY_A, ONLY_B):
        yield [f"{VERDICTS[row['label']]}: {places.of(row, 'a' if row['label'] == ONLY_A else 'b')}"], None
    for edit in row["edits"]:
        if edit["label"] == row["label"] == RELEVANT or (row["moved"] and is_of_place(edit)):
            yield [verdict_of(edit), change_of(edit, _LONGEST_QUOTATION)], None if is_of_place(edit) else edit


class _Sentences:
    """A row may join sentences that stand apart in the draft, such as a lead-in and its last item."""

    def __init__(self, treaty: Treaty, side: str) -> None:
        self._side = side
        self._of_article: dict[str, set[str]] = defaultdict(set)
        for article in treaty.articles:
            self._of_article[article.label].update(sentence.text for sentence in article.sentences)

    def anchor(self, row: Record, edit: Record | None) -> tuple[str | None, Span | None, str | None]:
        """The sentence in which the edit starts, or else the row's last; the edit's span in it; and its article."""
        side = self._side
        text, article = row[side], row[f"article_{side}"]
        span = (edit[f"start_{side}"], edit[f"end_{side}"]) if edit else None
        if text is None or text in self._of_article[article] or row[f"reference_{side}"] in HEADINGS:
            return text, span, article
        place = span[0] if span else len(text)
        starts = (
            (each, text.find(each, max(0, place - len(each)), place + len(each))) for each in self._of_article[article]
        )
        holders = [(len(each), each, start) for each, start in starts if start >= 0]
        length, sentence, start = max(holders, default=(len(text), text, 0))
        return sentence, span and (span[0] - start, min(span[1] - start, length)), article
