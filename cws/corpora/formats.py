"""Recognises and reads the layouts that segmented text comes in."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice

from cws.errors import InputError

# A token's position in CoNLL-U: 3, or 3-4 for a multiword token, or 3.1 for an empty node.
_POSITION = re.compile(r"[0-9]+([-.][0-9]+)?")
# People's Daily brackets compounds: [中央/n 电台/n]nt
_TAGGED = re.compile(r"\[?(?P<word>.+)[/_][A-Za-z][A-Za-z0-9+$-]*(\]/?[A-Za-z]*){0,3}")
_PEOPLES_DAILY_LINE_ID = re.compile(r"^\s*[0-9]{8}-[0-9]{2}-[0-9]{3}-[0-9]{3}/[mM]\b")
_N_SAMPLE_LINES = 200
_N_SAMPLE_TOKENS = 2000


def sample_tokens(rows: Iterable[list[str]]) -> list[str]:
    return list(islice(chain.from_iterable(rows), _N_SAMPLE_TOKENS))


def detect_format(rows: list[list[str]], name: str = "") -> str:
    """The format of the file `name`, from some of its non-empty lines split at whitespace."""
    uncommented = [row for row in rows[:_N_SAMPLE_LINES] if not row[0].startswith("#")]
    numbered = [row for row in uncommented if len(row) > 1 and _POSITION.fullmatch(row[0])]
    if name.lower().endswith((".conll", ".conllu")):
        return "conll" if 2 * len(numbered) > len(uncommented) else "column"
    # An unused column tells a table from sentences that begin with numbers.
    if 2 * sum("_" in row[2:] for row in numbered) > len(uncommented):
        return "conll"
    tokens = sample_tokens(rows)
    if 2 * sum(_TAGGED.fullmatch(token) is not None for token in tokens) > len(tokens):
        return "tagged"
    return "plain"


def read_sentences(
    lines: Iterable[str], name: str, format: str | None = None
) -> Iterator[list[str]]:
    """The words of each sentence of the file `name`. Without `format`, its first lines decide."""
    lines = iter(lines)
    head = list(islice(lines, _N_SAMPLE_LINES))
    lines = chain(head, lines)
    format = format or detect_format([row for line in head if (row := line.split())], name)
    readers = {
        "plain": map(str.split, lines),
        "tagged": map(_untag, lines),
        "conll": _read_conll(lines, name),
        "column": _read_column(lines),
    }
    if format not in readers:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(readers)}")
    return filter(None, readers[format])


def _untag(line: str) -> list[str]:
    tokens = _PEOPLES_DAILY_LINE_ID.sub("", line).split()
    return [match["word"] if (match := _TAGGED.fullmatch(token)) else token for token in tokens]


def _read_conll(lines: Iterable[str], name: str) -> Iterator[list[str]]:
    """A numbered word a row. Word 1 begins a sentence, so stray empty rows do no harm."""
    words: list[str] = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("#"):
            continue
        position, *cells = line.split("\t" if "\t" in line else None)
        position = position.strip()
        if not cells or not _POSITION.fullmatch(position):
            raise InputError(
                f"{name}, line {number}: not a CoNLL row of a number and a word; "
                "mend it, or name another layout with --format"
            )
        if position == "1":
            yield words
            words = []
        if position.isdecimal():
            words += cells[0].split()
    yield words


def _read_column(lines: Iterable[str]) -> Iterator[list[str]]:
    """A word at the start of each row, and an empty row after each sentence."""
    for _, rows in groupby(map(str.split, lines), key=bool):
        yield [row[0] for row in rows if row]
