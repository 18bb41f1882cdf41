"""Reads dictionary files: a plain list, jieba's format, or tab-separated columns."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cws.errors import InputError
from cws.files.reading import StrPath, read_lines

MAX_ENTRY_LENGTH = 200

_TAG = (
    "(?:[a-z]|[abdmntv]g|[av][dn]|df|mq|n[rstwxz]|nr(?:t|fg)|r[grz]|u[dgjlvz]|v[iq]|zg|eng"
    "|N[RSTZN]|PER|LOC|ORG|TIME)"
)
_NUMBER = r"(?P<frequency>[0-9]{1,18}(?:\.[0-9]+)?)"
_ENDS_IN_HAN = r"(?P<word>.*[^\x00-\u2e7f\u3000])"
# jieba's columns are a frequency, a tag or both. A word may hold spaces too, so the less the
# word looks finished, the more the rest must look like columns.
_JIEBA_LINES = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<word>\S+)\s+{_NUMBER}(?:\s+[A-Za-z_]+)?",
        rf"{_ENDS_IN_HAN}[\s,;]\s*{_NUMBER}(?:[\s,;]+[A-Za-z_]+)?",
        rf"(?P<word>.*\S)\s+{_NUMBER}\s+{_TAG}",
        rf"{_ENDS_IN_HAN}\s+{_TAG}",
        r"(?P<word>\S+)\s+(?:n[rstz]?|eng)",
    )
]


class Entry(NamedTuple):
    word: str
    frequency: int | None = None
    pieces: tuple[str, ...] = ()
    """What the word must be split into, if anything."""


def read_entries(path: StrPath, encoding: str = "utf-8") -> Iterator[Entry]:
    return parse_entries(read_lines(path, encoding), str(path))


def parse_entries(lines: Iterable[str], name: str) -> Iterator[Entry]:
    """`name` stands for the lines' source in error messages."""
    for number, line in enumerate(lines, 1):
        if not line or line.isspace():
            continue
        try:
            yield checked(_parse(line))
        except InputError as error:
            raise InputError(f"{name}, line {number}: {error}") from None


def checked(entry: Entry) -> Entry:
    """The entry, if a segmenter can honour it."""
    word = entry.word
    if not word:
        raise InputError("the word is empty; give at least one visible character")
    if len(word) > MAX_ENTRY_LENGTH:
        raise InputError(f"the word is over {MAX_ENTRY_LENGTH} characters; give one word a line")
    if "\n" in word or "\r" in word:
        raise InputError(f"{word!r} holds a line break; give each line as a word of its own")
    if entry.pieces and "".join(entry.pieces) != word:
        raise InputError(f"{' '.join(entry.pieces)!r} does not spell {word!r}; mend the split")
    return entry


def _parse(line: str) -> Entry:
    if "\t" in line:
        word, *columns = (column.strip() for column in line.lstrip().split("\t"))
        frequency = next((int(c) for c in columns if c.isdecimal() and len(c) < 19), None)
        # Any other column, such as a tag or a gloss, is the user's own business.
        pieces = (
            column.split() for column in columns if column[:1] == word[:1] and " " not in word
        )
        return Entry(word, frequency or None, next((tuple(p) for p in pieces if len(p) > 1), ()))
    line = line.strip()
    if len(line) <= 2 * MAX_ENTRY_LENGTH:
        for pattern in _JIEBA_LINES:
            if match := pattern.fullmatch(line):
                number = match.groupdict().get("frequency")
                return Entry(match["word"], math.ceil(float(number)) if number else None)
    return Entry(line)
