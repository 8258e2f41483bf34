"""Work spread over threads, processes or a cluster. Results always come in the order of the items."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits

from jurigraph import memory
from jurigraph.errors import JurigraphError
from jurigraph.progress import track

CORES = os.process_cpu_count() or 1
cluster: ContextVar[Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]] | None]
cluster = ContextVar("cluster", default=None)
"""A map over other machines, while a build has them."""
_THREAD_BYTES, _PROCESS_BYTES = 64 * memory.MB, 512 * memory.MB
_is_worker = ContextVar("is_worker", default=False)


def in_parallel[T, R](work: Callable[[T], R], items: Sequence[T], label: str) -> list[R]:
    return list(in_threads(work, items, label))


def in_threads[T, R](work: Callable[[T], R], items: Sequence[T], label: str, each: int = _THREAD_BYTES) -> Iterator[R]:
    """Pays off where `work` spends its time in a library that frees the GIL. One item takes `each` bytes."""
    if len(items) <= 1 or _is_worker.get():
        yield from map(work, items)
        return
    count = _count(each)
    pool = ThreadPoolExecutor(count)

    def results() -> Iterator[R]:
        # Only a few items ahead of the reader, or finished results would fill the memory.
        started: deque[Future[R]] = deque()
        for item in items:
            started.append(pool.submit(_as_worker, work, item))
            if len(started) > 2 * count:
                yield started.popleft().result()
        yield from (future.result() for future in started)

    try:
        with threadpool_limits(1):
            yield from track(results(), label, len(items))
    finally:
        pool.shutdown(cancel_futures=True)


def in_processes[T, R](work: Callable[[T], R], items: Sequence[T], label: str) -> Iterator[R]:
    """For work that holds the GIL. The processes take a second or two to start."""
    from joblib import Parallel, delayed

    count = _count(_PROCESS_BYTES)
    run = Parallel(count, "loky", return_as="generator", batch_size=1, initializer=_follow, initargs=(os.getpid(),))
    try:
        yield from track(run(delayed(_elsewhere)(work, item) for item in items), label, len(items))
    except BrokenExecutor as error:
        raise JurigraphError(
            "A worker process was killed, perhaps for want of memory. Nothing stored was lost; "
            "run this again with a lower --memory."
        ) from error


def anywhere[T, R](
    work: Callable[[T], R], items: Sequence[T], label: str, here: Callable[..., Iterator[R]] = in_threads
) -> Iterator[R]:
    """On the cluster if there is one, or else `here`. `work` must pickle, and read what is large from files."""
    if remote := cluster.get():
        yield from track(remote(partial(_elsewhere, work), items), label, len(items))
    else:
        with threadpool_limits(1):
            yield from here(work, items, label)


def _count(each: int) -> int:
    """Workers share a third of the budget."""
    return max(1, min(CORES, memory.budget() // 3 // each))


def _as_worker[T, R](work: Callable[[T], R], item: T) -> R:
    """All cores are in use already, so work inside this work runs in turn."""
    token = _is_worker.set(True)
    try:
        return work(item)
    finally:
        _is_worker.reset(token)


def _elsewhere[T, R](work: Callable[[T], R], item: T) -> R:
    threadpool_limits(1)  # as at home, since the last digit of a product depends on its threads
    return _as_worker(work, item)


def _follow(parent: int) -> None:
    """A killed command leaves no process behind."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
