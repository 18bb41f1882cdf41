"""Adds the corpora in a user's file, folder or archive to the data folder."""

import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath
from typing import IO, cast

from cws.corpora.corpus import PARTS, data_folder, is_name
from cws.corpora.file_names import corpus_named_in, part_named_in, released_as
from cws.corpora.installing import Source, install
from cws.errors import InputError
from cws.files.reading import StrPath

Files = dict[str, Callable[[], IO[bytes]]]  # Path -> what opens it.
Layout = dict[str, dict[str, str]]  # Corpus -> part -> path.

_TAR_SUFFIXES = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_ARCHIVE_ERRORS = (
    zipfile.BadZipFile,
    tarfile.TarError,
    gzip.BadGzipFile,
    lzma.LZMAError,
    zlib.error,
    EOFError,
    RuntimeError,  # zipfile's answer to a password or an unknown compression.
)


def import_corpora(
    path: StrPath,
    data_dir: StrPath | None = None,
    *,
    name: str | None = None,
    split: str | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    force: bool = False,
) -> list[Path]:
    """Convert what `path` holds and return the files written. Only `force` replaces a file."""
    path, folder = Path(path), data_folder(data_dir)
    with _files_in(path) as files:
        if list(files) == [str(path)]:
            layout = _single_file_layout(path, split)
        elif split:
            raise InputError(f"--split goes with a single file, which {path} is not; leave it out")
        else:
            layout = _released_layout(files) or _own_layout(path, files)
        corpora: dict[str, dict[str, Source]] = {}
        for corpus, parts in _named(layout, name, path).items():
            for part, file in parts.items():
                if (target := folder / corpus / f"{part}.txt").exists() and not force:
                    raise InputError(
                        f"{target} already exists; choose another --name, or pass --force"
                    )
                source = Source(file, files[file], _encoding_of(file, encoding), format)
                corpora.setdefault(corpus, {})[part] = source
        return install(corpora, folder)


@contextmanager
def _files_in(path: Path) -> Iterator[Files]:
    """Archives are read in place, so no member's name ever becomes a path to write."""
    if path.is_dir():
        found = (file for file in sorted(path.rglob("*")) if _is_visible(file.relative_to(path)))
        yield {str(file): _opener(file) for file in found if file.is_file()}
    elif path.name.lower().endswith((".zip", *_TAR_SUFFIXES)):
        try:
            with _members(path) as members:
                yield {f"{path}/{n}": o for n, o in members.items() if _is_visible(PurePath(n))}
        except _ARCHIVE_ERRORS as error:
            raise InputError(
                f"{path} is damaged or locked; get it again, or unpack it and import the folder"
            ) from error
    elif path.suffix.lower() in (".rar", ".7z", ".gz", ".bz2", ".xz"):
        raise InputError(f"{path} is not a zip or tar archive; unpack it and import what it holds")
    else:
        yield {str(path): _opener(path)}


@contextmanager
def _members(archive: Path) -> Iterator[Files]:
    if archive.suffix.lower() == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            yield {m.filename: partial(zipped.open, m) for m in zipped.infolist() if not m.is_dir()}
    else:
        with tarfile.open(archive) as tar:
            yield cast(Files, {m.name: partial(tar.extractfile, m) for m in tar if m.isfile()})


def _opener(file: Path) -> Callable[[], IO[bytes]]:
    return lambda: file.open("rb")


def _is_visible(path: PurePath) -> bool:
    return not any(part.startswith(".") for part in path.parts)


def _single_file_layout(path: Path, split: str | None) -> Layout:
    if split is not None and split not in PARTS:
        raise InputError(f"unknown split {split!r}; choose from {', '.join(PARTS)}")
    named = corpus_named_in(path.absolute()), part_named_in(path.name) or "train"
    corpus, part = released_as(path.name) or named
    return {corpus: {split or part: str(path)}}


def _released_layout(files: Files) -> Layout:
    layout: Layout = {}
    for file in files:
        if released := released_as(file):
            corpus, part = released
            _add(layout.setdefault(corpus, {}), part, file)
    return layout


def _own_layout(path: Path, files: Files) -> Layout:
    parts: dict[str, str] = {}
    # A Universal Dependencies release has the raw text beside each CoNLL-U file.
    for file in [file for file in files if file.endswith(".conllu")] or files:
        if part := part_named_in(file):
            _add(parts, part, file)
    if not parts:
        raise InputError(
            f"{path} has no file with train, dev or test in its name; import one file at a time"
        )
    return {path.resolve().name if path.is_dir() else corpus_named_in(path.absolute()): parts}


def _add(parts: dict[str, str], part: str, file: str) -> None:
    if parts.setdefault(part, file) != file:
        raise InputError(
            f"both {parts[part]} and {file} look like the {part} file; import one file at a time"
        )


def _named(layout: Layout, name: str | None, path: Path) -> Layout:
    """`name` renames a lone corpus, and picks one of several."""
    if name is not None:
        if len(layout) > 1 and name not in layout:
            raise InputError(f"{path} holds {', '.join(layout)}; give --name one of these")
        layout = {name: layout.get(name) or next(iter(layout.values()))}
    for corpus in layout:
        if not is_name(corpus):
            raise InputError(f"{corpus!r} is not a corpus name; give --name letters and digits")
    return layout


def _encoding_of(file: str, encoding: str) -> str:
    # SIGHAN 2008 names the encoding in its files' names.
    return "utf-16" if encoding == "utf-8" and file.lower().endswith("_utf16.seg") else encoding
