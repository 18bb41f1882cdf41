"""Loads each model once, on the backend that can run it."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from cws.model.store import METADATA_FILE
from cws.model.tagger import StoredTagger
from cws.runtime.backend import CompiledBackend

if TYPE_CHECKING:
    from cws.tagging.backend import TorchBackend


def load_backend(folder: Path) -> "CompiledBackend | TorchBackend":
    metadata = folder / METADATA_FILE
    # The time tells a model from one that has since taken its place.
    return _load(folder, metadata.stat().st_mtime_ns if metadata.is_file() else 0)


@lru_cache(maxsize=4)
def _load(folder: Path, modified: int) -> "CompiledBackend | TorchBackend":
    model = StoredTagger.load(folder)
    if model.spec.shape.transformer is None:
        return CompiledBackend(model, folder)
    from cws.tagging.backend import TorchBackend

    return TorchBackend(model)
