"""Fetches catalogue corpora from their pinned addresses, and verifies every file."""

import hashlib
import io
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import httpx

from cws.corpora.catalogue import CATALOGUE, HOST, SCORER, SCORER_NAME, Entry, RemoteFile
from cws.corpora.corpus import data_folder
from cws.corpora.installing import Source, install
from cws.errors import CwsError, InputError
from cws.files.reading import StrPath
from cws.files.writing import atomic_file

# Told a file's name, its bytes so far, and its size if the server gives one.
Observer = Callable[[str, int, int | None], None]

# GitHub holds no larger file, so more than this is not the file that was asked for.
MAX_FILE_BYTES = 100 << 20
_TIMEOUT_SECONDS = 30
_RETRY = "try again, use --mirror, or get the file yourself and run `cws corpora import`"


class DownloadError(CwsError):
    """A file did not arrive, or is not the one that the catalogue pins."""


def look_up(names: Iterable[str]) -> dict[str, Entry]:
    """The entries for `names`, whose terms the caller should accept before a download."""
    known = {**CATALOGUE, SCORER_NAME: SCORER}
    entries = {}
    for name in map(str.lower, names):
        if name not in known:
            public = ", ".join(key for key, entry in known.items() if entry.files)
            raise InputError(f"{name!r} is not in the catalogue; choose from {public}")
        if not known[name].files:
            raise InputError(
                f"{name} has no download (terms: {known[name].terms}); "
                f"with your own copy, run: cws corpora import PATH --name {name}"
            )
        entries[name] = known[name]
    return entries


def missing_files(name: str, data_dir: StrPath | None = None) -> dict[Path, RemoteFile]:
    """What `download` would fetch, by the path that each file would get."""
    ((name, entry),) = look_up([name]).items()
    folder, suffix = data_folder(data_dir) / name, ".pl" if name == SCORER_NAME else ".txt"
    files = {folder / f"{part}{suffix}": file for part, file in entry.files.items()}
    return {path: file for path, file in files.items() if not path.exists()}


def download(
    name: str,
    data_dir: StrPath | None = None,
    *,
    mirror: str | None = None,
    observer: Observer | None = None,
) -> list[Path]:
    """Add the files of `name` that the data folder lacks, all or none, and return their paths."""
    name, host = name.lower(), (mirror or HOST).rstrip("/")
    missing = missing_files(name, data_dir)
    with httpx.Client(follow_redirects=True, timeout=_TIMEOUT_SECONDS) as client:
        contents = {path: _fetch(client, host, file, observer) for path, file in missing.items()}
    if name != SCORER_NAME:
        sources = {
            path.stem: Source(missing[path].path, partial(io.BytesIO, content))
            for path, content in contents.items()
        }
        return install({name: sources}, data_folder(data_dir))
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(path) as stream:
            stream.write(content)
    return list(contents)


def blob_id(content: bytes) -> str:
    """The id that git gives a file with this content."""
    digest = hashlib.sha1(b"blob %d\0" % len(content))
    digest.update(content)
    return digest.hexdigest()


def _fetch(client: httpx.Client, host: str, file: RemoteFile, observer: Observer | None) -> bytes:
    url = f"{host}/{file.path}"
    content = io.BytesIO()
    try:
        with client.stream("GET", url) as response:
            if not response.is_success:
                raise DownloadError(f"{url}: the server answered {response.status_code}; {_RETRY}")
            size = int(response.headers.get("content-length", 0)) or None
            for chunk in response.iter_bytes():
                content.write(chunk)
                if content.tell() > MAX_FILE_BYTES:
                    raise DownloadError(f"{url} is larger than any catalogue file; {_RETRY}")
                if observer:
                    observer(url.rpartition("/")[2], response.num_bytes_downloaded, size)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise DownloadError(f"{url}: {str(error) or 'no answer'}; {_RETRY}") from error
    if blob_id(content.getvalue()) != file.blob_id:
        raise DownloadError(f"{url} does not match its checksum; {_RETRY}")
    return content.getvalue()
