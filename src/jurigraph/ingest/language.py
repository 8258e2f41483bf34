"""The language of a text."""

import re

_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH = frozenset("the of and to shall or by with be for that this any its other which from such not".split())
_FOREIGN = frozenset(
    "de het van een en voor la le les des du et el los las y der die und den da do dos il di che".split()
)
_SAMPLES, _SAMPLE_LENGTH = 6, 160


def language_of(text: str) -> str:
    """An ISO 639-1 code. Samples come from all over, since one stretch may be a list of foreign names."""
    import py3langid

    step = max(len(text) // _SAMPLES, _SAMPLE_LENGTH)
    starts = range((step - _SAMPLE_LENGTH) // 2, len(text), step)
    sample = " ".join(text[start : start + _SAMPLE_LENGTH] for start in starts)
    return str(py3langid.classify(" ".join(_WORD.findall(sample.lower())))[0])


def is_plainly_english(text: str) -> bool:
    """Whether its small words show English. Names, numbers and short headings show no language."""
    words = _WORD.findall(text[:3000].lower())
    return sum(word in _ENGLISH for word in words) > sum(word in _FOREIGN for word in words)


def is_foreign(text: str) -> bool:
    """A quick test for text that is not English, which needs no model."""
    words = _WORD.findall(text[:3000].lower())
    english = sum(word in _ENGLISH for word in words)
    return sum(word in _FOREIGN or not word.isascii() for word in words) > english + 1 or english < len(words) / 12 - 4
