"""The ways of writing the number of a list's item."""

import string

NUMBER_WORDS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_ROMAN_LETTERS = "m cm d cd c xc l xl x ix v iv i".split()
_ROMAN_VALUES = (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1)


def spelled(number: int, form: str) -> str:
    """`form` is Word's name for it, such as `lowerRoman`. A form that is not known gives digits."""
    if form == "none":
        return ""
    if form == "decimalZero":
        return f"{number:02}"
    if form == "ordinal":
        ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        return f"{number}{ending}"
    if form in ("cardinalText", "ordinalText") and 0 < number < 100:
        return _in_words(number, is_ordinal=form == "ordinalText").capitalize()
    if form.endswith("Letter") and number > 0:
        written = string.ascii_lowercase[(number - 1) % 26] * ((number + 25) // 26)  # z, aa, bb
    elif form.endswith("Roman") and number > 0:
        written = ""
        for letters, worth in zip(_ROMAN_LETTERS, _ROMAN_VALUES, strict=True):
            times, number = divmod(number, worth)
            written += letters * times
    else:
        written = str(number)
    return written.upper() if form.startswith("upper") else written


def _in_words(number: int, is_ordinal: bool) -> str:
    tens, units = divmod(number, 10)
    words = [NUMBER_WORDS[number - 1]] if tens < 2 else [_TENS[tens - 2], *NUMBER_WORDS[units - 1 : units]]
    if is_ordinal:
        last = words[-1]
        words[-1] = _IRREGULAR_ORDINALS.get(last) or (f"{last[:-1]}ieth" if last.endswith("y") else f"{last}th")
    return "-".join(words)
