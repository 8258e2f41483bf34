"""Numbers in treaty text: periods, amounts, and cross-references, which are not quantities at all."""

import re
from collections.abc import Sequence

from jurigraph.ingest.treaties.records import ORDINARY_NUMBERS

PERIOD, AMOUNT = "<period ", "<amount "
_TENS = {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
_ORDINALS = {
    **dict(
        zip(
            "first second third fourth fifth sixth seventh eighth ninth tenth".split(),
            range(1, 11),
            strict=True,
        )
    ),
    "twelfth": 12,
    "fifteenth": 15,
    "twentieth": 20,
    **{f"{word[:-1]}ieth": value for word, value in _TENS.items()},
}
_CARDINALS = ORDINARY_NUMBERS | _TENS
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_UNITS = {"hour": ("hours", 1), "day": ("days", 1), "week": ("days", 7), "month": ("months", 1), "year": ("months", 12)}
_UNITS |= {"decade": ("months", 120)}
_UNITS |= {f"{unit}s": value for unit, value in _UNITS.items()}
_BEFORE_UNIT = {"(", ")", "calendar", "consecutive", "full", "further", "more", "additional", "th", "st", "nd", "rd"}
_WORKING = {"working", "business"}
NUMBER_STARTS = {*_CARDINALS, *_ORDINALS, "a", "half"}
_DIVISIONS = "article art paragraph para par subparagraph section subsection chapter annex clause item point part"
DIVISIONS = {form for word in _DIVISIONS.split() for form in (word, f"{word}s")}
_LABEL = re.compile(r"\d{1,4}(?:[.,]\d+)*|[b-z]|[ivx]{2,6}|bis|ter")


def read_quantity(words: Sequence[str], start: int) -> tuple[str, int] | None:
    """The concept of the number that starts here, and where it ends. `ten (10) years` is `120 months`."""
    half_year = next((n for n in (3, 2) if " ".join(words[start : start + n]) in ("half a year", "half year")), 0)
    if half_year:
        return f"{PERIOD}6 months>", start + half_year
    value, end = _number(words, start)
    if end == start:
        return None
    values = {value}
    again, after = _number(words, end + (words[end : end + 1] == ["("]))
    if after > end and words[end] == "(" and words[after : after + 1] == [")"]:
        values, end = {value, again}, after + 1
    elif after > end and again == value:
        end = after
    unit = end
    while unit < len(words) and (words[unit] in _BEFORE_UNIT or words[unit] in _WORKING):
        unit += 1
    following = words[unit : unit + 3]
    if following and following[0] in _UNITS:
        name, factor = _UNITS[following[0]]
        name = f"working {name}" if _WORKING.intersection(words[end:unit]) else name
        return f"{PERIOD}{'/'.join(f'{each * factor:g}' for each in sorted(values))} {name}>", unit + 1
    written = "/".join(f"{each:.12g}" for each in sorted(values))
    for sign in (["%"], ["percent"], ["per", "cent"]):
        if following[: len(sign)] == sign:
            return f"{AMOUNT}{written}%>", unit + len(sign)
    is_fraction = following[:1] in (["third"], ["thirds"], ["quarter"], ["quarters"], ["fifth"], ["fifths"])
    is_third_state = following[1:2] in (["state"], ["states"], ["country"], ["countries"])
    if is_fraction and value < 5 and words[start] != "a" and not is_third_state:
        return f"{AMOUNT}{written} {following[0].rstrip('s')}>", unit + 1
    is_count = words[start] == "one" and following[:1] in (["arbitrator"], ["member"])
    if end == start + 1 and not is_count and (words[start] in _ORDINALS or words[start] in ("a", "one")):
        return None
    return f"{AMOUNT}{written}>", end + (words[end : end + 1] in (["th"], ["st"], ["nd"], ["rd"]))


def read_reference(words: Sequence[str], originals: Sequence[str], start: int) -> tuple[int, int]:
    """For `Articles 3 (National Treatment) and 4(2)`: how many provisions it names, and where it ends."""
    position = end = start + 1
    count, is_new = 0, True
    while position < len(words):
        word = words[position]
        if word == "(":
            close = next((i for i in range(position, min(position + 16, len(words))) if words[i] == ")"), 0)
            is_title = count and close and originals[position + 1][0].isupper()
            if not (is_title or (close == position + 2 and len(words[position + 1]) <= 4)):
                break
            position = close
        elif word in ("and", "or", "to", "through") and count:
            position, is_new = position + 1, True
            continue
        elif _is_label(words, position) or (word == ")" and count):
            is_new |= word[0].isdigit() and words[position - 1][0].isdigit()
        else:
            break
        count, is_new = count + is_new, False
        position = end = position + 1
    return count, end


def digits_for_words(text: str) -> str:
    """`twenty-five years` becomes `25 years`."""
    word = "|".join([*_CARDINALS, *_SCALES])

    def digits(found: re.Match[str]) -> str:
        words = re.findall(r"\w+", found[0].lower())
        value, end = _number(words, 0)
        return " ".join([f"{value:.12g}", *words[end:]]) if end else found[0]

    return re.sub(rf"\b(?:{word})\b(?:[ -](?:{word})\b)*", digits, text, flags=re.I)


def _is_label(words: Sequence[str], position: int) -> bool:
    word = words[position]
    if word == "a":
        return words[position + 1 : position + 2] == [")"]
    is_number = bool(_LABEL.fullmatch(word)) or (word in _CARDINALS and words[position - 1] in DIVISIONS)
    return is_number and not (word[0].isdigit() and (read_quantity(words, position) or ("",))[0].startswith(PERIOD))


def _number(words: Sequence[str], start: int) -> tuple[float, int]:
    if start >= len(words):
        return 0, start
    word, end = words[start], start + 1
    if word[0].isdecimal():
        plain = re.sub(r"[.,](?=\d{3}\b)", "", word).replace(",", ".") if word[0] != "0" else word.replace(",", ".")
        if plain.count(".") > 1:
            plain = plain.replace(".", "")
        value = float(plain[:30])
    elif word in NUMBER_STARTS and word != "half":
        value = _CARDINALS.get(word) or _ORDINALS.get(word) or 1
    else:
        return 0, start
    total = 0.0
    while end < len(words):
        word = words[end]
        joined = word == "and" and words[end - 1] in _SCALES and end + 1 < len(words)
        addend = _CARDINALS.get(words[end + joined]) or _ORDINALS.get(words[end + joined])
        if word in _SCALES:
            value *= _SCALES[word]
            total, value = (total, value) if word == "hundred" else (total + value, 0)
        elif addend and (words[end - 1] in _SCALES or (words[end - 1] in (*_TENS, "twenty") and addend < 10)):
            value, end = value + addend, end + joined
        else:
            break
        end += 1
    return total + value, end
