"""A sentence as a row of concepts, so that what only rewords it falls away."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import Stemmer
from rapidfuzz import process
from rapidfuzz.distance import OSA

from jurigraph.ingest.treaties.sentences import ENUMERATOR
from jurigraph.treaties.countries import STYLES_OF_STATE
from jurigraph.treaties.lexicon import MAY, NOT, PARTY, REFERENCE, SHALL, SUBJECT_TO, phrases
from jurigraph.treaties.quantities import DIVISIONS, NUMBER_STARTS, read_quantity, read_reference

_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d{1,3}(?!\d))*|[()%$€£]")
# Where and when a treaty was signed is no part of its rules.
_SIGNING = re.compile(
    r"(?:Done|DONE|Signed)\b.{0,160}?(?:\b(?:1[89]|20)\d\d\b|(?=\bin (?:the )?\w+(?:,| and) \w+.{0,30} languages))",
    re.S,
)
_BRITISH = re.compile(r"(?<=[a-z]{3})(?:our(?=(?:s|ed|abl[ey]|ing)?$)|is(?=(?:e|es|ed|ing|ations?)$))")
_INLINE_LABEL = re.compile(r"\d|[a-z]|[ivx]+")
_NEGATING_PREFIX = re.compile(r"un|in|im|il|ir|non|dis|ex")
_LANGUAGE_NOUNS = {"text", "texts", "version", "language", "one"}
_OPENS_CLAUSE = {"which", "that", "as", "who", "whatever", "whom"}
_FORMS_OF_STATE = {"republic", "kingdom", "principality", "sultanate", "emirate", "duchy", "federation", "commonwealth"}
_THRESHOLDS = {"above": "over", "below": "beneath"}
_THRESHOLD_STARTS = {*NUMBER_STARTS, "$", "€", "£", "us", "usd", "eur"} - {"a"}
_PASSIVE = {"be", "is", "are", "been", "being", "not", "them", "or", "otherwise"}
_MOST_CACHED = 200_000


class Wording(NamedTuple):
    concepts: list[str]
    starts: list[int]
    """For each concept, its first token and the one after its last."""
    ends: list[int]


class Reader:
    def __init__(self, vocabulary: Sequence[str] = ()) -> None:
        """`vocabulary` holds the well-spelt words, commonest first. Without it nothing is corrected."""
        self._vocabulary = list(vocabulary)
        self._known = set(vocabulary)
        self._single: dict[str, tuple[str, ...]] = {}
        self._phrases = phrases()
        lengths = defaultdict(set)
        for words in self._phrases:
            self._known.update(words)
            if len(words) > 1:
                lengths[words[:2]].add(len(words))
        self._lengths = {opening: sorted(found, reverse=True) for opening, found in lengths.items()}
        self._special = {*NUMBER_STARTS, *DIVISIONS, *_FORMS_OF_STATE, "subject", "sub", "(", *_THRESHOLDS}

    def read(self, text: str) -> Wording:
        originals = _TOKEN.findall(text)
        words = [word.lower() for word in originals]
        wording = Wording([], [], [])
        concepts, starts, ends = wording
        formality = _SIGNING.match(text) or ENUMERATOR.match(text)
        skip_to = len(_TOKEN.findall(formality[0])) if formality else 0
        for position, opening in enumerate(zip(words, [*words[1:], ""], strict=False)):
            if position < skip_to:
                continue
            word = opening[0]
            found, skip_to = None, position + 1
            if opening in self._lengths:
                for length in self._lengths[opening]:
                    if (found := self._phrases.get(tuple(words[position : position + length]))) is not None:
                        skip_to = min(position + length, len(words))
                        break
            if found is None and (word in self._special or word[0].isdecimal()):
                found, skip_to = self._read_special(words, originals, position)
            if found is None and (found := self._single.get(word)) is None:
                found = self._read_word(word)
            for concept in found:
                if concept == PARTY:
                    skip_to = _add_party(wording, words, originals, position, skip_to)
                elif concept != MAY or not _is_mere_possibility(words, originals, position):
                    # "Neither Party may" forbids, as "neither Party shall" does.
                    forbids = concept == MAY and NOT in concepts[:1] and SHALL not in concepts
                    concepts.append(SHALL if forbids else concept)
                    starts.append(position)
                    ends.append(skip_to)
        return wording

    def _read_special(self, words: list[str], originals: list[str], at: int) -> tuple[tuple[str, ...] | None, int]:
        word, following = words[at], words[at + 1 : at + 4]
        if word in DIVISIONS:
            count, end = read_reference(words, originals, at)
            if count or word.startswith(("art", "para", "subpara")):
                return (REFERENCE,) * (count if word.startswith("art") else 0), end
        elif word == "(" and following[1:2] == [")"] and _INLINE_LABEL.fullmatch(following[0]):
            quantity = read_quantity(words, at + 1)
            return (), at + (1 if quantity and quantity[1] > at + 2 else 3)
        elif word in _THRESHOLDS:  # otherwise these only point to another paragraph
            return (_THRESHOLDS[word],) if following and (
                following[0][0].isdecimal() or following[0] in _THRESHOLD_STARTS
            ) else (), at + 1
        elif word == "sub" and following[:1] in (["paragraph"], ["paragraphs"]):
            return (), at + 1
        elif word == "subject" and following[:1] == ["to"] and not _PASSIVE.intersection(words[max(at - 1, 0) : at]):
            return (SUBJECT_TO,), at + 2
        elif word in _FORMS_OF_STATE:
            if following[:1] == ["of"] and following[1:] and following[1] != "the" and originals[at + 2][0].isupper():
                return (PARTY,), at + 2 + (tuple(following[1:3]) not in self._lengths)
        elif quantity := read_quantity(words, at):
            return (quantity[0],), quantity[1]
        return None, at + 1

    def _read_word(self, word: str) -> tuple[str, ...]:
        if len(self._single) > _MOST_CACHED:
            self._single.clear()
        stem = Stemmer.Stemmer("english", 0).stemWord
        concepts: tuple[str, ...] = ()
        for part in self.corrected(word) if word not in "()" else ():
            american = _BRITISH.sub(lambda match: "or" if match[0] == "our" else "iz", part)
            concepts += self._phrases.get((part,), (stem(american),))
        self._single[word] = concepts
        return concepts

    def corrected(self, word: str) -> list[str]:
        """Undo what OCR and typing do: a wrong letter, or a lost space."""
        if word in self._known or not self._vocabulary or not 4 <= len(word) <= 40:
            return [word]
        near = process.extractOne(word, self._vocabulary, scorer=OSA.distance, score_cutoff=1 + (len(word) > 8))
        if near and _NEGATING_PREFIX.findall(word[:3])[:1] == _NEGATING_PREFIX.findall(near[0][:3])[:1]:
            return [near[0]]
        halves = ([word[:cut], word[cut:]] for cut in range(2, len(word) - 1))
        return next(
            (two for two in halves if self._known.issuperset(two) and not _NEGATING_PREFIX.fullmatch(two[0])), [word]
        )


def _add_party(wording: Wording, words: list[str], originals: list[str], start: int, end: int) -> int:
    """One concept for a state with all its styles. `The English text` and `the French text` are not parties."""
    concepts, starts, ends = wording
    concept = PARTY
    if (
        end == start + 1
        and words[start] not in ("party", "parties")
        and _LANGUAGE_NOUNS.intersection(words[end : end + 1])
    ):
        concept = words[start]
    else:
        while (
            start
            and words[start - 1] in STYLES_OF_STATE
            and (len(words[start - 1]) < 4 or originals[start - 1][0].isupper())
        ):
            start -= 1
        while (
            end < len(words) and words[end] in STYLES_OF_STATE and originals[end][0].isupper() and len(words[end]) > 3
        ):
            end += 1
        while concepts and (starts[-1] >= start or (concepts[-1] == PARTY and ends[-1] >= start)):
            start = min(start, starts.pop())
            concepts.pop()
            ends.pop()
    concepts.append(concept)
    starts.append(start)
    ends.append(end)
    return end


def _is_mere_possibility(words: list[str], originals: list[str], position: int) -> bool:
    """`disputes which may arise` grants nothing, and nor does the month of May."""
    if words[position] not in ("may", "might", "can", "could"):
        return False
    is_month = originals[position] == "May" and position > 0
    is_chance = words[position + 1 : position + 2] in (["have"], ["become"], ["arise"], ["exist"])
    return is_month or is_chance or bool(_OPENS_CLAUSE.intersection(words[max(position - 2, 0) : position]))
