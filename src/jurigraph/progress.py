"""Progress on stderr, and work cut into blocks."""

import logging
from collections.abc import Iterable, Iterator

from tqdm import tqdm

log = logging.getLogger("jurigraph")


def track[T](items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Show a bar on a terminal, once the work has taken a second."""
    yield from tqdm(items, desc=label, total=total, disable=None, leave=False, delay=1)


def blocks(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def duration(seconds: float) -> str:
    return f"roughly {seconds / 3600:.0f} hours" if seconds > 7200 else f"up to {seconds / 60 + 1:.0f} min"
