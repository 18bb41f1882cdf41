"""Writes the results as Markdown."""

from collections.abc import Iterator

from benchmarks.markdown import markdown_table
from benchmarks.speed.results import Results, Table
from benchmarks.speed.sections.accuracy import F1
from benchmarks.speed.sections.calls import CALL_SPEED
from benchmarks.speed.sections.command_line import FILE_SPEED
from benchmarks.speed.sections.dictionary import DICTIONARY_SPEED
from benchmarks.speed.systems import JIEBA
from benchmarks.speed.targets import Check, check_targets

_SPEED_TABLES = (CALL_SPEED, DICTIONARY_SPEED, FILE_SPEED)


def report(results: Results) -> str:
    return "\n\n".join(_blocks(results))


def _blocks(results: Results) -> Iterator[str]:
    yield "## Systems"
    yield "\n".join(f"- **{name}**: {what}" for name, what in results.systems.items())
    settings: dict[str, list[str]] = {}
    for name, section in results.sections.items():
        settings.setdefault(section.setting, []).append(name)
    for setting, names in settings.items():
        subject = "Measured" if len(settings) == 1 else f"**Only {', '.join(names)}**: measured"
        yield f"{subject} on {setting}."
    yield f"In brackets after a speed: its ratio to {JIEBA}'s in the same row."
    yield "## Targets"
    yield markdown_table(
        ["", "Measured", "Target", "Met"], map(_check_cells, check_targets(results))
    )
    for name, section in results.sections.items():
        yield f"## {name.capitalize()}"
        yield section.method
        yield from (_table(title, table) for title, table in section.tables.items())


def _check_cells(check: Check) -> list[str]:
    if check.value is None:
        return [check.subject, "not measured", check.bound.wording, ""]
    measured = check.bound.template.format(check.value)
    return [check.subject, measured, check.bound.wording, "yes" if check.is_met else "**no**"]


def _table(title: str, table: Table) -> str:
    columns = list(dict.fromkeys(name for row in table.values() for name in row))
    rows = ([label, *(_cell(title, row, name) for name in columns)] for label, row in table.items())
    return markdown_table([title, *columns], rows)


def _cell(title: str, row: dict[str, float], name: str) -> str:
    if name not in row:
        return ""
    figure = f"{row[name]:.2f}" if title == F1 else _rounded(row[name], 3)
    if title in _SPEED_TABLES and JIEBA in row and name != JIEBA:
        return f"{figure} ({_rounded(row[name] / row[JIEBA], 2)}x)"
    return figure


def _rounded(value: float, n_digits: int) -> str:
    """To significant digits, without an exponent."""
    exponent = int(f"{value:.{n_digits - 1}e}".partition("e")[2])
    return f"{value:.{min(3, max(0, n_digits - 1 - exponent))}f}"
