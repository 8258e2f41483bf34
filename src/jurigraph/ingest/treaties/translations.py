"""Treaties printed in two languages, one after the other."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from jurigraph.ingest.language import is_foreign, is_plainly_english
from jurigraph.ingest.treaties.records import REPEATING_PARTS, Article

_LEAST_ENGLISH = 1 / 3  # of the articles; below that it is a foreign treaty with a few English words


def with_translation_marked(articles: Sequence[Article]) -> list[Article]:
    """What is not English becomes the part `translation`, provided that there is an English version."""
    foreign = [is_foreign(article.text) for article in articles if article.part == "article"]
    if not any(foreign) or foreign.count(False) < _LEAST_ENGLISH * len(foreign):
        return list(articles)
    return list(_by_language(articles))


def _by_language(articles: Sequence[Article]) -> Iterator[Article]:
    is_translated = False

    def follow(text: str) -> bool:
        """Text that shows no language is in that of the text before it."""
        nonlocal is_translated
        is_translated = is_foreign(text) or (is_translated and not is_plainly_english(text))
        return is_translated

    for article in articles:
        if article.part in REPEATING_PARTS:
            yield article
        elif article.part == "article" or not article.sentences:
            yield replace(article, part="translation") if follow(f"{article.title or ''} {article.text}") else article
        else:  # the other version's title and preamble follow the English closing formula with no heading between
            for is_other, sentences in groupby(article.sentences, key=lambda sentence: follow(sentence.text)):
                yield replace(article, sentences=list(sentences), part="translation" if is_other else article.part)
                article = replace(article, number=None, title=None)
