"""Rows for the numbers and titles of articles and chapters. A heading that is the same in both has none."""

from collections.abc import Iterator

from jurigraph.treaties.comparison.counterparts import SIDES, A, B, Counterparts
from jurigraph.treaties.comparison.moves import out_of_order
from jurigraph.treaties.comparison.rows import CHAPTER_HEADING, HEADING, Cell, Row, fact


def heading_rows(counterparts: Counterparts) -> list[Row]:
    """The judge has yet to read them."""
    paired = counterparts.articles
    taken = (set(paired), set(paired.values()))
    lone_a, lone_b = ([at for at in range(len(counterparts.sides[s].articles)) if at not in taken[s]] for s in SIDES)
    pairs = [*paired.items(), *((at, None) for at in lone_a), *((None, at) for at in lone_b)]
    reordered = out_of_order(list(paired.values())) if counterparts.are_versions else set()
    rows = list(_chapter_rows(counterparts, pairs))
    for position, (in_a, in_b) in enumerate(pairs):
        if row := _article_row(counterparts, in_a, in_b, position in reordered):
            rows.append(row)
    return rows


def _article_row(counterparts: Counterparts, in_a: int | None, in_b: int | None, is_reordered: bool) -> Row | None:
    if in_a is None or in_b is None:
        side, at = (A, in_a) if in_b is None else (B, in_b)
        article = counterparts.sides[side].articles[at or 0]
        # A bare number is seen beside the article's sentences.
        text = article.title or ("" if article.sentences else article.number)
        return Row(_cell(in_a, text, HEADING), _cell(in_b, text, HEADING)) if text else None
    a, b = counterparts.sides[A].articles[in_a], counterparts.sides[B].articles[in_b]
    facts = [fact(a.number or "", b.number or "", "the article has another number")] * (a.number != b.number)
    facts += [fact(a.label, b.label, "the articles have another order")] * is_reordered
    if a.title or b.title:
        row = Row(_cell(in_a, a.title, HEADING), _cell(in_b, b.title, HEADING), facts, is_moved=is_reordered)
    else:
        row = Row(_cell(in_a, a.label, HEADING), _cell(in_b, b.label, HEADING), facts, is_moved=is_reordered)
    return row if a.title != b.title or (facts and counterparts.are_versions) else None


def _chapter_rows(counterparts: Counterparts, pairs: list[tuple[int | None, int | None]]) -> Iterator[Row]:
    """One for each two chapters that hold counterparts, and one for each chapter that holds none."""
    seen: set[tuple[str | None, ...]] = set()
    shown: set[tuple[int, str | None]] = set()
    for pair in pairs:
        chapters = tuple(None if at is None else counterparts.sides[s].articles[at].chapter for s, at in enumerate(pair))
        is_news = chapters not in seen if None not in pair and counterparts.are_versions else False
        is_news |= any(chapter and (side, chapter) not in shown for side, chapter in enumerate(chapters))
        seen.add(chapters)
        shown.update(enumerate(chapters))
        if is_news and chapters[A] != chapters[B]:
            yield Row(*(_cell(pair[side], chapters[side], CHAPTER_HEADING) for side in SIDES))  # type: ignore[arg-type]


def _cell(article: int | None, text: str | None, reference: str) -> Cell | None:
    return Cell(article, [text], reference) if article is not None and text else None
