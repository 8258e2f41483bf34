"""The language of a text."""

import re

import py3langid

_WORD = re.compile(r"[^\W\d_]+")
_SAMPLES, _SAMPLE_LENGTH = 6, 160


def language_of(text: str) -> str:
    """An ISO 639-1 code. Samples come from all over, since one stretch may be a list of foreign names."""
    step = max(len(text) // _SAMPLES, _SAMPLE_LENGTH)
    starts = range((step - _SAMPLE_LENGTH) // 2, len(text), step)
    sample = " ".join(text[start : start + _SAMPLE_LENGTH] for start in starts)
    return str(py3langid.classify(" ".join(_WORD.findall(sample.lower())))[0])
