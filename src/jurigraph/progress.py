"""Progress on stderr, and work spread over the machine's cores."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits
from tqdm import tqdm

T = TypeVar("T")
R = TypeVar("R")

log = logging.getLogger("jurigraph")
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Show a bar on a terminal, once the work has taken a second."""
    yield from tqdm(items, desc=label, total=total, disable=None, leave=False, delay=1)


def in_parallel(work: Callable[[T], R], items: Sequence[T], label: str) -> list[R]:
    """Map over threads, in order. Pays off where `work` spends its time in a library that frees the GIL."""
    if len(items) <= 1:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(CORES)
    try:
        with threadpool_limits(1):
            return list(track(pool.map(work, items), label, len(items)))
    finally:
        pool.shutdown(cancel_futures=True)


def blocks(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
