"""Dates as people write them."""

import re
from collections.abc import Iterable
from datetime import date

from jurigraph.errors import InputError

MONTHS = {
    name: number
    for names in (
        "january february march april may june july august september october november december",
        "jan feb mar apr may jun jul aug sep oct nov dec",
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    )
    for number, name in enumerate(names.split(), 1)
} | {"sept": 9}

_TIME = re.compile(r"[T ]+\d{1,2}:\d\d.*$", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4})")
_NAMED = re.compile(
    r"(?:\w+day,? )?(?:(\d\d?)(?:st|nd|rd|th|er)?[-. ]+(?:of )?([^\W\d]+)|([^\W\d]+)[. ]+(\d\d?)(?:st|nd|rd|th)?)"
    r"[-., ]+(\d{4})"
)


def parse_dates(values: Iterable[str]) -> dict[str, date]:
    """Read one column. The column as a whole has to settle whether 01/02/2024 is in January or February."""
    bare = {value: _TIME.sub("", " ".join(value.lower().split())) for value in values}
    day_first = _is_day_first(bare.values())
    return {value: _parse(text, day_first, value) for value, text in bare.items()}


def parse_date(value: str) -> date:
    return parse_dates([value])[value]


def _is_day_first(texts: Iterable[str]) -> bool:
    numeric = [match for text in texts if (match := _YEAR_LAST.fullmatch(text))]
    day_first = [match[0] for match in numeric if int(match[1]) > 12 or match[2] == "."]
    month_first = [match[0] for match in numeric if int(match[3]) > 12]
    doubtful = [match[0] for match in numeric if int(match[1]) != int(match[3])]
    if day_first and month_first:
        raise InputError(
            f"the date {day_first[0]} has the day first but {month_first[0]} the month. Write dates as YYYY-MM-DD."
        )
    if doubtful and not day_first and not month_first:
        raise InputError(
            f"the date {doubtful[0]} is ambiguous: the day or the month may come first. Write dates as YYYY-MM-DD."
        )
    return not month_first


def _parse(text: str, day_first: bool, written: str) -> date:
    try:
        if match := _YEAR_FIRST.fullmatch(text):
            return date(*(int(part) for part in match.groups() if part))
        if match := _YEAR_LAST.fullmatch(text):
            day, month = (match[1], match[3]) if day_first else (match[3], match[1])
            return date(int(match[4]), int(month), int(day))
        if match := _NAMED.fullmatch(text):
            return date(int(match[5]), MONTHS[match[2] or match[3]], int(match[1] or match[4]))
    except ValueError, KeyError:
        pass
    raise InputError(f"{written!r} is not a date with a day, a month and a four-digit year. Write it as YYYY-MM-DD.")
