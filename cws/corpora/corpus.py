"""Finds a corpus from its name or from NAME=PATH, and reads its sentences."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from cws.corpora.catalogue import CATALOGUE
from cws.corpora.checks import require_segmented
from cws.errors import InputError
from cws.files.reading import StrPath, read_lines

PARTS = ("train", "dev", "test", "words")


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
        """The words of each non-empty line of `split`: train, dev or test.

        Reading a file that is empty, unsegmented or tagged raises `InputError`.
        """
        path = getattr(self, split)
        if path is None:
            raise InputError(f"corpus {self.name} has no {split}.txt; add one to its folder")
        rows = map(str.split, read_lines(path, self.encoding))
        return require_segmented(filter(None, rows), os.fspath(path))

    def word_list(self) -> list[str]:
        """The entries of words.txt, if there is one."""
        if self.words is None:
            return []
        return [word for line in read_lines(self.words, self.encoding) for word in line.split()]


def data_folder(data_dir: StrPath | None = None) -> Path:
    return Path(data_dir or os.environ.get("CWS_DATA") or platformdirs.user_data_dir("cws"))


def parts_in(folder: Path) -> dict[str, Path]:
    """Those of train.txt, dev.txt, test.txt and words.txt that `folder` has."""
    return {part: path for part in PARTS if (path := folder / f"{part}.txt").is_file()}


def installed_corpora(data_dir: StrPath | None = None) -> dict[str, list[str]]:
    """The parts of each corpus in the data folder."""
    folders = (path for path in sorted(data_folder(data_dir).glob("*/")) if is_name(path.name))
    return {folder.name: list(parts) for folder in folders if (parts := parts_in(folder))}


def is_name(text: str) -> bool:
    return re.fullmatch(r"\w[\w.-]*", text) is not None


def find_corpora(
    items: Sequence[str],
    data_dir: StrPath | None = None,
    *,
    split: str = "train",
    encoding: str = "utf-8",
) -> list[Corpus]:
    """Resolve NAME and NAME=PATH items, each of which must have `split`. A file is that split."""
    if isinstance(items, str):
        items = items.split(",")
    if not items:
        raise InputError("no corpus is named; give --corpora a list such as msr,as,pku")
    corpora: dict[str, Corpus] = {}
    for item in items:
        name, _, location = item.partition("=")
        if not is_name(name):
            raise InputError(f"{name!r} is not a corpus name; give a file or folder as NAME=PATH")
        if name in corpora:
            raise InputError(f"corpus {name} is named twice; drop one, or rename it as NAME=PATH")
        if location:
            files = _own_files(name, Path(location).expanduser(), split)
        else:
            files = parts_in(data_folder(data_dir) / name)
        corpora[name] = Corpus(name, encoding=encoding, **files)
    if missing := [name for name, corpus in corpora.items() if getattr(corpus, split) is None]:
        raise InputError(_how_to_get(missing, split, data_dir))
    return list(corpora.values())


def _own_files(name: str, path: Path, split: str) -> dict[str, Path]:
    if not path.exists():
        raise InputError(f"corpus {name}: there is no file or folder {path}; check the path")
    files = parts_in(path) if path.is_dir() else {split: path}
    if split not in files:
        raise InputError(f"corpus {name} has no {split}.txt in {path}; add it, or name a file")
    return files


def _how_to_get(names: list[str], split: str, data_dir: StrPath | None) -> str:
    option = f" --data-dir {shlex.quote(os.fspath(data_dir))}" if data_dir else ""
    public = [name for name in names if name in CATALOGUE and split in CATALOGUE[name].files]
    steps = []
    if others := [name for name in names if name not in public]:
        steps.append(
            f"give your own copy as {others[0]}=PATH, or add it with "
            f"`cws corpora import PATH --name {others[0]}{option}` "
            "(`cws corpora list` shows the known names)"
        )
    if public:
        steps.append(f"run: cws corpora download {' '.join(public)}{option}")
    return f"no {split}.txt for {', '.join(names)} in {data_folder(data_dir)}; {'; '.join(steps)}"
