"""A treaty's record as lines again, for a draft whose file has no paragraphs to go by."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from jurigraph.ingest.lines import Line, Note, joined
from jurigraph.ingest.treaties.records import Article, Sentence, Treaty
from jurigraph.ingest.treaties.rows import is_row

_ENUMERATOR = re.compile(r"\([^()]*\)|[^(), ][^(),]*")  # `2(a), hidden text` has three
_NOTE = re.compile(r".*?(?:foot|end)note[^(,]*|")  # `2, footnote 1` of `2, footnote 1(a)`; empty outside a note
_MOST_SENTENCES = 30  # in one paragraph; more with one reference are a list, and get a line each


def laid_out(treaty: Treaty) -> list[Line]:
    """Paragraphs with their headings and enumerators. A note's mark ends its sentence: a record knows no more."""
    lines = []
    for chapter, articles in groupby(treaty.articles, lambda article: article.chapter):
        lines += [Line(f"Chapter {chapter}", is_heading=True)] if chapter else []
        lines += [line for article in articles for line in _article_lines(article)]
    return lines


def _article_lines(article: Article) -> list[Line]:
    heading = " ".join(filter(None, (article.number and f"Article {article.number}", article.title)))
    lines = [Line(heading, is_heading=True)] if heading else []
    return _with_sentences(lines, article.sentences, is_prose=article.part == "article")


def _with_sentences(lines: list[Line], sentences: Sequence[Sentence], is_prose: bool) -> list[Line]:
    before: list[str] | None = None
    sizes = Counter(sentence.reference for sentence in sentences)
    for name, group in groupby(sentences, lambda sentence: _NOTE.findall(sentence.reference)[0]):
        if name:
            inner = [each._replace(reference=each.reference.removeprefix(name)) for each in group]
            mark = Line("", notes=((0, Note(name, _with_sentences([], inner, is_prose=True))),))
            lines[-1:] = [joined([*lines[-1:], mark], "")]
            continue
        for sentence in group:
            place = _ENUMERATOR.findall(sentence.reference)
            opened = [label for depth, label in enumerate(place, 1) if place[:depth] != (before or [])[:depth]]
            line = Line(" ".join([*map(_printed, opened), sentence.text]))
            is_same_item = place == before and (is_prose or place) and sizes[sentence.reference] <= _MOST_SENTENCES
            if is_same_item and _can_run_on(lines[-1].text, line.text):
                line = joined([lines.pop(), line])
            lines.append(line)
            before = place
    return lines


def _can_run_on(text: str, following: str) -> bool:
    """Whether the two would still be read as two sentences."""
    return text.endswith(".") and following.lstrip('"“[')[:1].isupper() and not (is_row(text) or is_row(following))


def _printed(label: str) -> str:
    if label == "(–)":
        return "–"
    if " " in label:
        return f"[{label}]"  # hidden text
    return label if label.endswith(")") else f"{label}."
