"""The memory budget of the running command."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from jurigraph.errors import JurigraphError
from jurigraph.options import DEFAULT_MEMORY

MB, GB = 1 << 20, 1 << 30
# What cannot be cut into blocks: the libraries, the lists and the graph's frames.
_BASE, _PER_DECISION, _PER_TREATY = 3 * GB // 2, 36_000, 1_100_000
_SIZE = re.compile(r"(\d{1,7}(?:\.\d+)?)\s*(?:([MGT])(?:I?B)?)?")
_budget = ContextVar("budget", default=DEFAULT_MEMORY * GB)


def budget() -> int:
    """In bytes."""
    return _budget.get()


@contextmanager
def within(memory: float | str) -> Iterator[None]:
    """`memory` is a number of GB, or text such as `16GB` or `1500 MB`."""
    if not (size := _SIZE.fullmatch(str(memory).strip().upper())):
        raise JurigraphError(f"The memory budget is {memory!r}. Write it like 8GB.")
    token = _budget.set(int(float(size[1]) * {"M": MB, "G": GB, "T": GB << 10}[size[2] or "G"]))
    try:
        require(0, 0)
        yield
    finally:
        _budget.reset(token)


def require(decisions: int, treaties: int) -> None:
    """Refuse at the start what would pass the budget an hour later."""
    needed = _BASE + decisions * _PER_DECISION + treaties * _PER_TREATY
    if needed > budget():
        raise JurigraphError(
            f"This needs about {needed / GB:.1f} GB of memory, and the budget is {budget() / GB:.1f} GB. "
            f"Pass --memory {math.ceil(needed / GB)}GB."
        )
