"""The paper's preprocessing, as options. A trained model keeps its choice, and applies it to what it judges."""

import random
import re
from collections.abc import Collection, Sequence

from jurigraph.embeddings.stop_words import STOP_WORDS
from jurigraph.ingest.treaties.sentences import ENUMERATOR
from jurigraph.treaties.quantities import digits_for_words
from jurigraph.treaties.wording import Reader

_STOP_WORDS = frozenset(STOP_WORDS)
MASK = "[MASK]"


def preprocessed(text: str, steps: Collection[str], reader: Reader) -> str:
    if "enumerators" in steps and (label := ENUMERATOR.match(text)):
        text = text[label.end() :]
    if "lower" in steps:
        text = text.lower()
    if "spelling" in steps:
        text = re.sub(r"\b[a-z]+\b", lambda word: " ".join(reader.corrected(word[0])), text)
    if "numbers" in steps:
        text = digits_for_words(text)
    if "stop-words" in steps:
        text = re.sub(r"\w+\s*", lambda word: "" if word[0].strip().lower() in _STOP_WORDS else word[0], text)
    return text


def with_keywords_masked(texts: Sequence[str], keywords: Collection[str], share: float, seed: int) -> list[str]:
    """Hide a share of the keywords' occurrences, since the paper's labels were made from those."""
    if not share or not keywords:
        return list(texts)
    chance = random.Random(seed)
    pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(keywords, key=lambda k: (-len(k), k))))})\b", re.I)
    return [pattern.sub(lambda found: MASK if chance.random() < share else found[0], text) for text in texts]
