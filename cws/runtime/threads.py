"""Spreads a stream of work over threads. The kernels release the GIL, so threads do help."""

import os
import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MAX_DEFAULT_THREADS = 8


def default_jobs() -> int:
    n_cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(n_cores or 1, _MAX_DEFAULT_THREADS)


def map_in_order(
    function: Callable[[Item], Result], items: Iterable[Item], n_jobs: int
) -> Iterator[Result]:
    """Like `map`, reading a few items ahead. `items` is only ever read by the calling thread."""
    if n_jobs == 1:
        yield from map(function, items)
        return
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(n_jobs) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * n_jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def map_as_read(
    function: Callable[[Item], Result], items: Iterable[Item], n_jobs: int
) -> Iterator[Result]:
    """Like `map_in_order`, but a result never waits for a later item, as a dialogue requires."""
    if n_jobs == 1:
        yield from map(function, items)
        return
    pending: queue.Queue[Future[Result] | Exception | None] = queue.Queue(2 * n_jobs)
    with ThreadPoolExecutor(n_jobs) as pool:

        def read() -> None:
            try:
                for item in items:
                    pending.put(pool.submit(function, item))
                pending.put(None)
            except Exception as error:
                pending.put(error)

        threading.Thread(target=read, daemon=True).start()
        while (outcome := pending.get()) is not None:
            if isinstance(outcome, Exception):
                raise outcome
            yield outcome.result()
