"""The folder format that every kind of model shares: JSON metadata and safetensors arrays."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from cws.errors import ModelError
from cws.files.writing import atomic_file

FORMAT_VERSION = 1
METADATA_FILE = "model.json"
WEIGHTS_FILE = "weights.safetensors"

Arrays = dict[str, np.ndarray]


def write_model(
    folder: Path, kind: str, metadata: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> None:
    """Write a model. The metadata goes last, so a folder that has it is complete."""
    if (folder / METADATA_FILE).exists():
        raise ModelError(f"{folder} already holds a model; choose another folder")
    weights = safetensors.numpy.save({k: np.ascontiguousarray(v) for k, v in arrays.items()})
    header = {"format_version": FORMAT_VERSION, "kind": kind, "crc32": zlib.crc32(weights)}
    folder.mkdir(parents=True, exist_ok=True)
    with atomic_file(folder / WEIGHTS_FILE) as stream:
        stream.write(weights)
    with atomic_file(folder / METADATA_FILE) as stream:
        text = json.dumps({**header, "model": metadata}, ensure_ascii=False, indent=1)
        stream.write(f"{text}\n".encode(errors="backslashreplace"))


def read_metadata(folder: Path, kind: str) -> dict[str, Any]:
    """Read what a model says about itself, without loading its weights."""
    return _read_header(folder, kind)["model"]


def read_model(folder: Path, kind: str) -> tuple[dict[str, Any], Arrays]:
    """Read a model's metadata and arrays, having checked its version, kind and checksum."""
    header = _read_header(folder, kind)
    try:
        weights = (folder / WEIGHTS_FILE).read_bytes()
    except FileNotFoundError:
        raise damaged(folder, f"{WEIGHTS_FILE} is missing") from None
    if zlib.crc32(weights) != header["crc32"]:
        raise damaged(folder, f"{WEIGHTS_FILE} fails its checksum")
    return header["model"], safetensors.numpy.load(weights)


def damaged(folder: Path, cause: str) -> ModelError:
    return ModelError(f"the model in {folder} is damaged: {cause}; copy or train it again")


def _read_header(folder: Path, kind: str) -> dict[str, Any]:
    path = folder / METADATA_FILE
    if not path.is_file():
        raise ModelError(f"no model in {folder}; name a folder that holds {METADATA_FILE}")
    try:
        header = json.loads(path.read_bytes())
        if header["format_version"] > FORMAT_VERSION:
            raise ModelError(
                f"the model in {folder} has format {header['format_version']}, and this release "
                f"reads up to {FORMAT_VERSION}; upgrade cws"
            )
        header = {key: header[key] for key in ("kind", "crc32", "model")}
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(folder, f"{METADATA_FILE} cannot be read ({error})") from error
    if header["kind"] != kind:
        raise ModelError(f"{folder} holds a {header['kind']} model; name a {kind} model")
    return header
