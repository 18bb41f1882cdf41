"""Streams a text file as lines, whatever its byte order mark and line ends."""

import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import webencodings

from cws.errors import InputError

StrPath = str | os.PathLike[str]

MAX_LINE_LENGTH = 50_000_000
_CHUNK_BYTES = 1 << 18
_NAME_THE_ENCODING = "name the file's encoding with --encoding (such as gb18030 or big5)"
_SUPERSETS = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "cp936": "gb18030",
    "cp950": "big5",
    "utf-8-sig": "utf-8",
}


def read_lines(path: StrPath, encoding: str | None = "utf-8") -> Iterator[str]:
    """Yield each line without its line end. A byte order mark overrules `encoding`.

    None stands for UTF-8 where users cannot name another encoding.
    """
    for block in read_blocks(path, encoding):
        yield from block[:-1].split("\n")


def read_blocks(path: StrPath, encoding: str | None = "utf-8") -> Iterator[str]:
    """Yield runs of whole lines, each line ended by a line feed."""
    with Path(path).open("rb") as stream:
        yield from decode_blocks(stream, os.fspath(path), encoding)


def decode_blocks(stream: IO[bytes], name: str, encoding: str | None = "utf-8") -> Iterator[str]:
    """Like `read_blocks` for an open stream. A line is yielded as soon as it has arrived."""
    decoder = webencodings.IncrementalDecoder(_look_up(encoding or "utf-8"), errors="strict")
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    read = getattr(stream, "raw", stream).read  # A buffered read would wait for a full chunk.
    n_lines = 0
    unfinished: list[str] = []
    n_unfinished = 0
    while True:
        chunk = read(_CHUNK_BYTES)
        # The decoder would hold back a first line that is shorter than a byte order mark.
        flush = not chunk or (decoder.encoding is None and len(chunk) < 3 and b"\n" in chunk)
        try:
            text = newlines.decode(decoder.decode(chunk, final=flush), final=not chunk)
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(error.encoding, errors="replace")
            line = n_lines + newlines.decode(before, final=True).count("\n") + 1
            advice = _NAME_THE_ENCODING if encoding else "save the file as UTF-8 text"
            raise InputError(
                f"{name}, line {line}: not valid {decoder.encoding.name}; {advice}"
            ) from error
        lines, line_end, rest = text.rpartition("\n")
        if line_end:
            n_lines += text.count("\n")
            yield "".join([*unfinished, lines, line_end])
            unfinished, n_unfinished = [], 0
        unfinished.append(rest)
        n_unfinished += len(rest)
        if n_unfinished > MAX_LINE_LENGTH:
            raise InputError(
                f"{name}, line {n_lines + 1}: longer than {MAX_LINE_LENGTH:,} characters; "
                "break it into shorter lines"
            )
        if not chunk:
            break
    if n_unfinished:
        yield "".join([*unfinished, "\n"])


def _look_up(label: str) -> webencodings.Encoding:
    encoding = webencodings.lookup(_SUPERSETS.get(label.lower(), label))
    if encoding is None or encoding.name == "replacement":
        raise InputError(f"unknown encoding {label!r}; try utf-8, utf-16, gbk, gb18030 or big5")
    return encoding
