"""Times calls in turns, so that whatever else the machine does slows every system alike."""

import gc
import os
import statistics
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from benchmarks.speed.results import Table

CAN_PIN = hasattr(os, "sched_setaffinity")


@dataclass
class Case:
    """One cell of a table: a system's way of working through some texts."""

    row: str
    system: str
    run: Callable[[list[str]], Iterable[Any]]
    texts: list[str]
    n_cores: int = 1


def n_usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if CAN_PIN else os.cpu_count() or 1


@contextmanager
def pinned(n_cores: int) -> Iterator[None]:
    """Confine this thread, and the threads and processes that it starts, where the system can."""
    if not CAN_PIN:
        yield
        return
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[-n_cores:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def race(cases: Sequence[Case], n_rounds: int, turn_seconds: float) -> Table:
    """Each case's median speed, in million characters a second."""
    # A collection must not walk the corpora and the other systems' dictionaries.
    gc.collect()
    gc.freeze()
    try:
        sizes = [_warm_up(case, turn_seconds) for case in cases]
        speeds: list[list[float]] = [[] for _ in cases]
        for round_index in range(n_rounds):
            for case, n_texts, turns in zip(cases, sizes, speeds, strict=True):
                start = round_index * len(case.texts) // n_rounds
                rotated = case.texts[start:] + case.texts[:start]
                texts = rotated[:n_texts]
                # The system before this one has filled the processor's caches with its own data.
                _seconds(case, rotated[len(rotated) - len(texts) // 8 :])
                turns.append(sum(map(len, texts)) / _seconds(case, texts) / 1e6)
    finally:
        gc.unfreeze()
    table: Table = {}
    for case, turns in zip(cases, speeds, strict=True):
        table.setdefault(case.row, {})[case.system] = statistics.median(turns)
    return table


def _warm_up(case: Case, turn_seconds: float) -> int:
    """Returns how many texts fill a turn. A fast system gets them all, but never one twice."""
    n_texts = 1
    while True:
        # One stall would leave every turn too short to warm the processor's caches.
        seconds = min(_seconds(case, case.texts[-n_texts:]) for _ in range(2))
        if seconds > turn_seconds / 4 or n_texts == len(case.texts):
            return max(1, round(n_texts * turn_seconds / seconds))
        n_texts = min(4 * n_texts, len(case.texts))


def _seconds(case: Case, texts: list[str]) -> float:
    # A string keeps the UTF-8 form that an extension asked for, so a used one would cost less.
    fresh = [text.encode().decode() for text in texts]
    with pinned(case.n_cores):
        start = time.perf_counter()
        deque(case.run(fresh), maxlen=0)
        return time.perf_counter() - start
