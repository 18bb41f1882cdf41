"""Holds the figures against the project's targets. A ratio is always taken within one section."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from benchmarks.speed.results import Results
from benchmarks.speed.sections.accuracy import F1, MEAN
from benchmarks.speed.sections.calls import CALL_SPEED, CUT_MANY, QUERIES, SENTENCES
from benchmarks.speed.sections.command_line import FILE_SIZE, FILE_SPEED, file_row
from benchmarks.speed.sections.dictionary import DICTIONARY_SPEED, FORCED, NO_DICTIONARY, SOFT
from benchmarks.speed.sections.first_run import FIRST_RUN, FIRST_SECONDS, NOTICE
from benchmarks.speed.sections.start_up import (
    BARE_COMMANDS,
    BARE_SECONDS,
    FROM_PYTHON,
    START_MEMORY,
    START_SECONDS,
)
from benchmarks.speed.systems import BASE, FAST, JIEBA, JIEBA_FAST, LTP, RJIEBA

Cell = tuple[str, str]
"""A row and a system."""


class Bound(NamedTuple):
    wording: str
    holds: Callable[[float], bool]
    template: str
    """Formats a figure with its unit."""


class Check(NamedTuple):
    subject: str
    value: float | None
    """None if the run lacks a section or a system that it needs."""
    bound: Bound

    @property
    def is_met(self) -> bool:
        return self.value is not None and self.bound.holds(self.value)


def check_targets(results: Results) -> Iterator[Check]:
    def over(table: str, row: str, system: str, peer: str) -> float | None:
        return _ratio(results, table, (row, system), (row, peer))

    for peer, lead in ((JIEBA, 5), (JIEBA_FAST, 2), (LTP, 3)):
        value = over(CALL_SPEED, SENTENCES, BASE, peer)
        yield Check(f"{BASE}, `cut` a sentence, against {peer}", value, _at_least(lead))
    value = over(CALL_SPEED, SENTENCES, FAST, RJIEBA)
    yield Check(f"{FAST}, `cut` a sentence, against {RJIEBA}", value, _at_least(1))
    for model, floor in ((BASE, 95.8), (FAST, 95.1)):
        yield Check(f"{model}, mean F1", _figure(results, F1, (MEAN, model)), _at_least(floor, ""))
    value = over(FILE_SPEED, "text", FAST, RJIEBA)
    size = results.fact(FILE_SIZE) or "unknown size"
    yield Check(
        f"{FAST}, command line, a file of {size}, against an {RJIEBA} script", value, _at_least(2)
    )
    value = over(CALL_SPEED, QUERIES, BASE, JIEBA)
    yield Check(f"{BASE}, {QUERIES}, against {JIEBA}", value, _at_least(2))
    for check_model in (_check_threads, _check_other_leads, _check_start):
        for model in (BASE, FAST):
            yield from check_model(results, model)
    if (notice := results.fact(NOTICE)) is not None:
        lines = Bound("1 or more", lambda n_lines: n_lines >= 1, "{:.0f}")
        yield Check(
            "First run ever, lines of notice on a terminal", len(notice.splitlines()), lines
        )
    for command in BARE_COMMANDS:
        yield Check(
            command, _figure(results, BARE_SECONDS, (command, "time")), _under(0.15, "s", 3)
        )


def _check_threads(results: Results, model: str) -> Iterator[Check]:
    value = _ratio(results, FILE_SPEED, (file_row("text", 2), model), ("text", model))
    yield Check(f"{model}, `--jobs 2` against one core", value, _at_least(1.7))
    value = _ratio(results, CALL_SPEED, (CUT_MANY[2], model), (CUT_MANY[1], model))
    yield Check(f"{model}, `cut_many` on two cores against one", value, _at_least(1.7))


def _check_other_leads(results: Results, model: str) -> Iterator[Check]:
    """The weakest lead over jieba in each table, as a share of `cut`'s lead on sentences."""
    # Queries and threads have targets of their own.
    calls = [r for r in results.table(CALL_SPEED) if r not in (SENTENCES, QUERIES, CUT_MANY[2])]
    cut_lead = _ratio(results, CALL_SPEED, (SENTENCES, model), (SENTENCES, JIEBA))
    plain_lead = _ratio(results, DICTIONARY_SPEED, (NO_DICTIONARY, model), (NO_DICTIONARY, JIEBA))
    for kind, table, jieba_rows, reference in (
        ("call", CALL_SPEED, {row: row for row in calls}, cut_lead),
        ("dictionary", DICTIONARY_SPEED, {FORCED: SOFT, SOFT: SOFT}, plain_lead),
        ("file format", FILE_SPEED, {"text": "text", "jsonl": "jsonl"}, cut_lead),
    ):
        shares = [
            (lead / reference, f" ({row})")
            for row, jieba_row in jieba_rows.items()
            if reference and (lead := _ratio(results, table, (row, model), (jieba_row, JIEBA)))
        ]
        share, weakest = min(shares, default=(None, ""))
        subject = f"{model}, weakest {kind}{weakest}: share of `cut`'s lead over {JIEBA}"
        yield Check(subject, share, _at_least(0.5))


def _check_start(results: Results, model: str) -> Iterator[Check]:
    value = _ratio(results, START_SECONDS, (FROM_PYTHON, model), (FROM_PYTHON, JIEBA))
    at_most = Bound("1.5x or less", lambda ratio: ratio <= 1.5, "{:.2f}x")
    yield Check(f"{model}, time to the first result, against {JIEBA}", value, at_most)
    value = _figure(results, START_MEMORY, (FROM_PYTHON, model))
    yield Check(f"{model}, memory at the first result", value, _under(250, "MB", 0))
    value = _figure(results, FIRST_RUN, (FIRST_SECONDS, model))
    yield Check(f"{model}, first run ever", value, _under(15, "s", 1))


def _at_least(floor: float, unit: str = "x") -> Bound:
    return Bound(f"{floor}{unit} or more", lambda value: value >= floor, "{:.2f}" + unit)


def _under(limit: float, unit: str, n_decimals: int) -> Bound:
    return Bound(
        f"under {limit} {unit}", lambda value: value < limit, f"{{:.{n_decimals}f}} {unit}"
    )


def _figure(results: Results, table: str, cell: Cell) -> float | None:
    row, system = cell
    return results.table(table).get(row, {}).get(system)


def _ratio(results: Results, table: str, above: Cell, below: Cell) -> float | None:
    numerator, denominator = _figure(results, table, above), _figure(results, table, below)
    return numerator / denominator if numerator and denominator else None
