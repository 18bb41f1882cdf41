"""A teacher's labels for raw text under every criterion, kept on disk as they are made."""

import hashlib
import itertools
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import safetensors.numpy
import torch

from cws.features.extraction import extract
from cws.files.writing import atomic_file
from cws.model.tagger import StoredTagger
from cws.tagging.network import Tagger
from cws.tagging.prediction import predict
from cws.tagging.storing import to_tagger
from cws.tagging.texts import Text
from cws.text.alphabet import EDGE
from cws.text.gaps import CUT

_CHUNK_CHARACTERS = 100_000
_PASSAGE_CHARACTERS = 1000


def spread_sample(text: Text, end: int, n_characters: int) -> tuple[Text, np.ndarray]:
    """Passages from all over `text[:end]`, each with a line end; and each character's origin."""
    bounds = np.unique(text.clause_bounds(np.append(np.arange(0, end, _PASSAGE_CHARACTERS), end)))
    n_passages = len(bounds) - 1
    n_taken = min(n_passages, -(-n_characters // _PASSAGE_CHARACTERS))
    taken = np.linspace(0, n_passages, n_taken, endpoint=False, dtype=np.int64)
    passages = [np.arange(bounds[index], bounds[index + 1] + 1) for index in taken]
    origins = np.concatenate([np.empty(0, np.int64), *passages])
    traits = text.traits[origins.clip(max=len(text) - 1)]
    traits[np.cumsum([len(passage) for passage in passages], dtype=np.int64) - 1] = EDGE
    return Text.of(traits), origins


class Labeller:
    def __init__(self, teacher: StoredTagger, folder: Path, device: torch.device) -> None:
        self._teacher, self._folder, self._device = teacher, folder, device
        self._identity = hashlib.sha256(repr(teacher.spec).encode())
        self._identity.update(teacher.weights["heads.0.scores.weight"].data)

    def label(self, text: Text, names: Sequence[str]) -> Iterator[np.ndarray]:
        """Chunk by chunk, (criterion, character) booleans that say where a word starts."""
        rows = [self._teacher.spec.index(name) for name in names]
        offsets = np.append(np.arange(0, len(text), _CHUNK_CHARACTERS), len(text))
        bounds = np.unique(text.clause_bounds(offsets))
        for start, end in itertools.pairwise(bounds):
            yield self._label_chunk(text.part(start, end))[rows]

    def _label_chunk(self, chunk: Text) -> np.ndarray:
        digest = self._identity.copy()
        digest.update(chunk.traits.data)
        path = self._folder / f"{digest.hexdigest()[:32]}.safetensors"
        if not path.exists():
            features = {
                index: extract(self._teacher.extractor(index), chunk.traits, chunk.gaps)
                for index in range(len(self._teacher.spec.criteria))
            }
            gaps = np.stack(list(predict(self._tagger, features, chunk.gaps).values()))
            self._folder.mkdir(parents=True, exist_ok=True)
            with atomic_file(path) as stream:
                stream.write(safetensors.numpy.save({"cuts": gaps[:, :-1] >= CUT}))
        return safetensors.numpy.load_file(path)["cuts"]

    @cached_property
    def _tagger(self) -> Tagger:
        return to_tagger(self._teacher).to(self._device)
