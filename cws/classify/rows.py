"""Streams the rows of a TSV, CSV, JSON Lines or plain text file, as people really save them."""

import csv
import itertools
import json
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Literal, NamedTuple

from cws.errors import InputError
from cws.files.reading import StrPath, decode_blocks

MAX_CELL_LENGTH = 1_000_000
TABLE_SUFFIXES = (".tsv", ".csv", ".jsonl", ".ndjson")
COLUMNS = ("text", "text2", "label", "target", "task")

_MAX_TITLE_LINES = 20
_SEPARATORS = "\t,;|"
_NEVER_EMPTY = ("label", "target")

_Records = Iterator[tuple[int, dict[str, str] | None]]
"""Line numbers, each with its row's cells if it starts a row."""


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How to read a file."""

    encoding: str = "utf-8"
    columns: Mapping[str, str] = field(default_factory=dict)
    """The file's own names for columns, such as {"text": "review"}."""
    format: Literal["auto", "table", "jsonl", "lines"] = "auto"

    def __post_init__(self) -> None:
        for column in self.columns.keys() - COLUMNS:
            raise InputError(f"unknown column {column!r}; choose from {', '.join(COLUMNS)}")

    def heading(self, column: str) -> str:
        return _fold(self.columns.get(column, column))


DEFAULT_LAYOUT = Layout()


class Row(NamedTuple):
    place: str
    """The file and line, for messages."""
    cells: dict[str, str]


def read_rows(path: StrPath, required: Sequence[str], layout: Layout) -> Iterator[Row]:
    with Path(path).open("rb") as stream:
        yield from RowReader(stream, os.fspath(path), required, layout)


class RowReader:
    """Yields rows that have the `required` columns, and any others of `COLUMNS` that are there."""

    def __init__(
        self, stream: IO[bytes], name: str, required: Sequence[str], layout: Layout
    ) -> None:
        self._name, self._required, self._layout = name, required, layout
        self._blocks = decode_blocks(stream, name, layout.encoding)
        self._arrived: deque[str] = deque()
        self._n_lines = 0

    def batches(self) -> Iterator[list[Row]]:
        """The rows in groups, each handed over before waiting for more input."""
        batch: list[Row] = []
        for row in self._rows():
            batch += [row] if row else []
            if batch and not self._arrived:
                yield batch
                batch = []
        if batch:
            yield batch

    def __iter__(self) -> Iterator[Row]:
        return filter(None, self._rows())

    def _rows(self) -> Iterator[Row | None]:
        """None stands for a line that holds no row."""
        kind = self._format()
        read = {"jsonl": self._objects, "table": self._table, "lines": self._plain_lines}[kind]
        for line, cells in read():
            if cells is None:
                yield None
                continue
            place = f"{self._name}, line {line}"
            for column in self._required:
                if column not in cells:
                    raise self._missing(place, column, "the row")
                if column in _NEVER_EMPTY and not cells[column].strip():
                    raise InputError(
                        f"{place}: the {column} is empty; fill it in, or remove the row"
                    )
            if any(len(cell) > MAX_CELL_LENGTH for cell in cells.values()):
                raise InputError(f"{place}: over {MAX_CELL_LENGTH:,} characters; shorten the text")
            yield Row(place, cells)

    def _format(self) -> str:
        if self._layout.format != "auto":
            return self._layout.format
        first = next((line for line in self._peek() if line.strip()), "")
        suffix = Path(self._name).suffix.lower()
        if suffix in (".jsonl", ".ndjson", ".json") or re.match(r'\s*\{\s*".*\}\s*$', first):
            return "jsonl"
        if suffix in TABLE_SUFFIXES or len(self._required) > 1 or self._layout.columns:
            return "table"
        if self._is_surely_header(first) or (_fold(first) == "text" and suffix != ".txt"):
            return "table"
        for number, line in enumerate(itertools.islice(self._arrived, _MAX_TITLE_LINES), 1):
            if self._is_surely_header(line) or (
                line is first and _fold(line) != "text" and self._header(line)
            ):
                raise InputError(
                    f"{self._name}, line {number}: is this a header or a text? "
                    "Say which with --input-format table or --input-format lines"
                )
        return "lines"

    def _is_surely_header(self, line: str) -> bool:
        """Unlike prose such as "call, text, or write", which has spaces after its commas."""
        separator, headings = self._header(line) or ("", [])
        is_prose = f"{separator} " in line and len(set(headings) & set(COLUMNS)) < 2
        return len(headings) > 1 and not is_prose

    def _peek(self) -> Iterator[str]:
        """The first lines, left unread."""
        for index in range(_MAX_TITLE_LINES):
            if index == len(self._arrived) and not self._wait():
                return
            yield self._arrived[index]

    def _wait(self) -> bool:
        block = next(self._blocks, "")
        self._arrived.extend(block.split("\n")[:-1])
        return bool(block)

    def _lines(self) -> Iterator[str]:
        while self._arrived or self._wait():
            self._n_lines += 1
            yield self._arrived.popleft()

    def _plain_lines(self) -> _Records:
        for line in self._lines():
            yield self._n_lines, {"text": line}

    def _objects(self) -> _Records:
        for line in self._lines():
            if not line.strip():
                yield self._n_lines, None
                continue
            place = f"{self._name}, line {self._n_lines}"
            try:
                record = json.loads(line, parse_int=str, parse_float=str, parse_constant=_no_value)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise InputError(f"{place}: not a JSON object; put one whole object on each line")
            values = {_fold(key): value for key, value in record.items()}
            cells = {}
            for column in COLUMNS:
                if self._layout.heading(column) in values:
                    value = values[self._layout.heading(column)]
                    if not isinstance(value, list | dict):
                        cells[column] = json.dumps(value) if type(value) is bool else value or ""
                    elif column in self._required:
                        raise InputError(f"{place}: {column!r} holds several values; give one")
            yield self._n_lines, cells

    def _table(self) -> _Records:
        separator, headings = self._find_header()
        positions = {}
        for column in COLUMNS:
            heading = self._layout.heading(column)
            if headings.count(heading) > 1:
                place = f"{self._name}, line {self._n_lines}"
                raise InputError(f"{place}: two columns are named {heading!r}; rename one")
            if heading in headings:
                positions[column] = headings.index(heading)
        records = _split(self._lines(), separator)
        while True:
            line = self._n_lines + 1
            try:
                record = next(records, None)
            except csv.Error as error:
                raise InputError(
                    f"{self._name}, line {line}: not valid CSV ({error}); "
                    "close the quotation, and double any quotation mark inside it"
                ) from error
            if record is None:
                return
            if not "".join(record).strip():
                # With one column, an empty line is an empty text.
                yield line, dict.fromkeys(positions, "") if len(headings) == 1 else None
            elif len(record) <= max(positions.values()) or "".join(record[len(headings) :]).strip():
                raise InputError(
                    f"{self._name}, line {line}: {len(record)} cells under {len(headings)} "
                    "headings; a text with separators or line breaks needs quoted CSV or JSON Lines"
                )
            else:
                yield line, {column: record[index] for column, index in positions.items()}

    def _find_header(self) -> tuple[str, list[str]]:
        """Read up to the header, past any title."""
        seen: list[set[str]] = []
        for line in itertools.islice(self._lines(), _MAX_TITLE_LINES):
            if header := self._header(line):
                if len(header[1]) == 1 and any(map(any, seen)) and self._layout.format == "auto":
                    raise InputError(
                        f"{self._name}, line {self._n_lines}: is this a header or a text? "
                        "Put the header on the first line"
                    )
                return header
            seen.append(set(map(_fold, re.split(f"[{_SEPARATORS}]", line))))
        if not any(map(any, seen)):
            raise InputError(f"{self._name} has no header; start it with a line of column names")
        lacking = [[c for c in self._required if self._layout.heading(c) not in s] for s in seen]
        closest = min(lacking, key=len)
        place = f"{self._name}, line {lacking.index(closest) + 1}"
        raise self._missing(place, (closest or self._required)[0], "the header")

    def _header(self, line: str) -> tuple[str, list[str]] | None:
        """The separator and headings, if `line` names every required column."""
        usual = "," if self._name.lower().endswith(".csv") else "\t"
        for separator in usual + _SEPARATORS:
            try:
                headings = [_fold(cell) for cell in next(_split([line], separator), [])]
            except csv.Error:
                continue
            if all(self._layout.heading(column) in headings for column in self._required):
                return separator, headings
        return None

    def _missing(self, place: str, column: str, where: str) -> InputError:
        return InputError(
            f"{place}: {where} has no column {self._layout.heading(column)!r}; "
            f"add it, or say which one to use with --column {column}=NAME"
        )


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    # Texts in TSV often open a quotation that they never close, so there a row is always a line.
    if separator == "\t":
        return ([_unquote(cell) for cell in line.split("\t")] for line in lines)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH + 1))
    ended = (f"{line}\n" for line in lines)
    return csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)


def _unquote(cell: str) -> str:
    inner = cell[1:-1]
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if is_quoted else cell


def _fold(heading: str) -> str:
    return heading.strip().strip('"').strip().casefold()


def _no_value(constant: str) -> None:
    """pandas writes NaN for an empty cell."""
