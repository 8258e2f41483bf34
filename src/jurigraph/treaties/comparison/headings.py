"""Rows for the numbers and titles of articles and chapters. A heading that is the same in both has none."""

from collections.abc import Iterator, Sequence

from jurigraph.ingest.treaties.records import Article
from jurigraph.treaties.comparison.counterparts import A, B, Counterparts
from jurigraph.treaties.comparison.moves import KIND_OF_MOVE, out_of_order
from jurigraph.treaties.comparison.rows import CHAPTER_HEADING, HEADING, Cell, Row, fact
from jurigraph.treaties.judge import Edit

type Articles = tuple[int | None, int | None]
"""The positions of two counterparts, or of an article that has none."""


def heading_rows(counterparts: Counterparts) -> list[Row]:
    """The judge has yet to read them."""
    paired, (a, b) = counterparts.articles, counterparts.sides
    pairs: list[Articles] = [*paired.items()]
    pairs += [(at, None) for at in range(len(a.articles)) if at not in paired]
    pairs += [(None, at) for at in sorted(set(range(len(b.articles))).difference(paired.values()))]
    in_order = [pair for pair in paired.items() if a.articles[pair[A]].part != "heading" and counterparts.are_versions]
    reordered = {in_order[position] for position in out_of_order([in_b for _, in_b in in_order])}
    rows = (_article_row(counterparts, pair, pair in reordered) for pair in pairs)
    return [*_chapter_rows(counterparts, pairs), *filter(None, rows)]


def _article_row(counterparts: Counterparts, pair: Articles, is_reordered: bool) -> Row | None:
    a, b = _articles(counterparts, pair)
    if not (a and b):
        # A bare number is seen beside the article's sentences.
        text = next(each.title or (None if each.sentences else each.number) for each in (a, b) if each)
        return _row(pair, (text, text), HEADING) if text else None
    facts = [fact(a.number or "", b.number or "", "the article has another number")] if a.number != b.number else []
    facts += [fact(a.label, b.label, "the articles have another order")] if is_reordered else []
    moves = list(_moves(counterparts, pair)) if counterparts.are_versions else []
    facts += moves
    if a.title == b.title and not (facts and counterparts.are_versions):
        return None
    row = _row(pair, (a.title, b.title) if a.title or b.title else (a.label, b.label), HEADING)
    row.edits, row.is_moved, row.has_words = facts, is_reordered or bool(moves), bool(a.title or b.title)
    return row


def _moves(counterparts: Counterparts, pair: Articles) -> Iterator[Edit]:
    """An article that left a chapter or a section which both texts have, or entered one."""
    (first, second), (in_a, in_b), paired = counterparts.sides, pair, counterparts.articles
    assert in_a is not None and in_b is not None
    old, new = first.articles[in_a].chapter, second.articles[in_b].chapter
    if old != new and old in second.chapters and new in first.chapters:
        yield fact(old or "", new or "", "moved to another chapter", KIND_OF_MOVE)
    left, entered = first.sections[in_a], second.sections[in_b]
    if left is not None and entered is not None and paired.get(left, entered) != entered:
        yield fact(first.articles[left].label, second.articles[entered].label, "moved to another section", KIND_OF_MOVE)


def _chapter_rows(counterparts: Counterparts, pairs: Sequence[Articles]) -> Iterator[Row]:
    """Each heading that the other text lacks, beside that of its first article's counterpart."""
    in_both = counterparts.sides[A].chapters & counterparts.sides[B].chapters
    shown = {None, *in_both}, {None, *in_both}
    for pair in pairs:
        in_a, in_b = (each.chapter if each else None for each in _articles(counterparts, pair))
        if in_a != in_b and (in_a not in shown[A] or in_b not in shown[B]):
            yield _row(pair, (in_a, in_b), CHAPTER_HEADING)
        shown[A].add(in_a)
        shown[B].add(in_b)


def _articles(counterparts: Counterparts, pair: Articles) -> list[Article | None]:
    return [None if at is None else side.articles[at] for side, at in zip(counterparts.sides, pair, strict=True)]


def _row(pair: Articles, texts: tuple[str | None, str | None], reference: str) -> Row:
    a, b = (
        Cell(at, [text], reference) if at is not None and text else None for at, text in zip(pair, texts, strict=True)
    )
    return Row(a, b)
