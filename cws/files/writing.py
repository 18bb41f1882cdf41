"""Outputs appear whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from cws.errors import InputError
from cws.files.reading import StrPath

_STREAM_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


@contextmanager
def atomic_file(path: StrPath) -> Iterator[BinaryIO]:
    """Open a draft that replaces `path` if the block succeeds, so `path` may also be an input."""
    given = Path(path)
    # A pipe or a device must not be replaced, nor the file that /dev/stdout leads to.
    if given.exists() and (not given.is_file() or given.parent in _STREAM_FOLDERS):
        with given.open("ab") as stream:
            yield stream
        return
    target = given.resolve()
    if not target.parent.is_dir():
        raise InputError(f"cannot write {given}: there is no folder {given.parent}; create it")
    draft = _draft_beside(target)
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: StrPath) -> Iterator[Path]:
    """Give a draft folder that becomes `path` if the block succeeds. `path` must be unused."""
    target = Path(path).resolve()
    require_unused(path)
    draft = _draft_beside(target)
    draft.mkdir(parents=True)
    try:
        yield draft
        if target.exists():
            target.rmdir()
        draft.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def require_unused(folder: StrPath) -> None:
    """Refuse a path that holds anything, before work is spent on filling it."""
    path = Path(folder)
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path} already exists; choose another folder, or remove it first")


def _draft_beside(target: Path) -> Path:
    return target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
