"""Converts source files into corpora in the data folder: all of them, or none."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from cws.corpora.checks import require_segmented
from cws.corpora.formats import read_sentences
from cws.files.reading import decode_blocks
from cws.files.writing import atomic_file, atomic_folder


@dataclass(frozen=True)
class Source:
    """A file on disk, in an archive or on a server. `name` stands for it in messages."""

    name: str
    open: Callable[[], IO[bytes]]
    encoding: str = "utf-8"
    format: str | None = None

    def lines(self) -> Iterator[str]:
        with self.open() as stream:
            for block in decode_blocks(stream, self.name, self.encoding):
                yield from block[:-1].split("\n")


def install(corpora: dict[str, dict[str, Source]], data_folder: Path) -> list[Path]:
    """Write each part of each corpus as plain UTF-8, and return the paths."""
    written = []
    with ExitStack() as drafts:
        for name, sources in corpora.items():
            folder = drafts.enter_context(_folder_to_fill(data_folder / name))
            for part, source in sources.items():
                stream = drafts.enter_context(atomic_file(folder / f"{part}.txt"))
                stream.writelines(f"{line}\n".encode() for line in _plain_lines(source, part))
                stream.flush()  # A full disk must show before any draft is put in place.
                written.append(data_folder / name / f"{part}.txt")
    return written


@contextmanager
def _folder_to_fill(folder: Path) -> Iterator[Path]:
    if folder.is_dir():
        yield folder
    else:
        with atomic_folder(folder) as draft:
            yield draft


def _plain_lines(source: Source, part: str) -> Iterator[str]:
    if part == "words":
        return (word for line in source.lines() for word in line.split())
    sentences = read_sentences(source.lines(), source.name, source.format)
    return map(" ".join, require_segmented(sentences, source.name))
