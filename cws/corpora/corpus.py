"""Finds a corpus from its name or from NAME=PATH, and reads its sentences."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from cws.errors import InputError
from cws.files.reading import StrPath, read_lines


@dataclass(frozen=True)
class Corpus:
    """The files of one corpus. Only `train` is needed for training, only `test` for scoring."""

    name: str
    train: Path | None = None
    dev: Path | None = None
    test: Path | None = None
    words: Path | None = None
    encoding: str = "utf-8"

    def sentences(self, split: str) -> Iterator[list[str]]:
        """The words of each non-empty line of `split`: train, dev or test."""
        path = getattr(self, split)
        if path is None:
            raise InputError(f"corpus {self.name} has no {split}.txt; add one to its folder")
        return (words for line in read_lines(path, self.encoding) if (words := line.split()))

    def word_list(self) -> list[str]:
        """The entries of words.txt, if there is one."""
        if self.words is None:
            return []
        return [word for line in read_lines(self.words, self.encoding) for word in line.split()]


def data_folder(data_dir: StrPath | None = None) -> Path:
    return Path(data_dir or os.environ.get("CWS_DATA") or platformdirs.user_data_dir("cws"))


def find_corpora(
    items: Sequence[str],
    data_dir: StrPath | None = None,
    *,
    split: str = "train",
    encoding: str = "utf-8",
) -> list[Corpus]:
    """Resolve NAME and NAME=PATH items, each of which must have `split`. A file is that split."""
    corpora = []
    for item in items:
        name, _, location = item.partition("=")
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise InputError(f"{name!r} is not a corpus name; give a file or folder as NAME=PATH")
        path = Path(location).expanduser() if location else data_folder(data_dir) / name
        files = {s: path / f"{s}.txt" for s in ("train", "dev", "test", "words")}
        files = {split: path} if path.is_file() else {s: p for s, p in files.items() if p.is_file()}
        if split not in files:
            raise InputError(f"corpus {name} has no {split}.txt in {path}")
        corpora.append(Corpus(name, encoding=encoding, **files))
    return corpora
