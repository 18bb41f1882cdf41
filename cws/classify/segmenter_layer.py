"""A segmenter's embeddings and shared encoder, as a classifier's frozen first layer."""

from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from cws.classify.embedders import Embedder
from cws.classify.tasks import Texts
from cws.classify.tokens import both_ends
from cws.errors import InputError
from cws.features.extraction import extract
from cws.features.vocabulary import Vocabulary
from cws.files.reading import StrPath
from cws.model.spec import Spec
from cws.model.tagger import StoredTagger
from cws.tagging.examples import Inputs
from cws.tagging.network import Tagger
from cws.tagging.storing import to_tagger
from cws.text.alphabet import Alphabet
from cws.text.rules import find_gaps


class SegmenterLayer(Embedder):
    """Reads characters with the features of the segmenter's default criterion.

    It carries the segmenter's vocabulary, so the classifier goes on working without the segmenter.
    """

    def __init__(self, spec: Spec, tagger: Tagger, tables: list[Tensor], max_length: int) -> None:
        super().__init__()
        assert tagger.encoders.shared is not None
        self.spec, self.tagger, self.max_length = spec, tagger, max_length
        self.output_width = tagger.encoders.shared.output_width
        self.tables = nn.ParameterList(nn.Parameter(t, requires_grad=False) for t in tables)

    @classmethod
    def load(cls, model: StrPath, max_length: int) -> "SegmenterLayer":
        stored = StoredTagger.load(model)
        if stored.spec.shape.transformer is not None or not stored.spec.shape.shared_width:
            raise InputError(f"{model} has no small shared layer; use --from base, or --bert")
        known = stored.vocabulary
        arrays = (known.alphabet.folds, known.characters, known.bigrams, known.words)
        return cls(stored.spec, to_tagger(stored), list(map(torch.tensor, arrays)), max_length)

    @classmethod
    def from_description(
        cls, spec: dict[str, Any], tables: list[Any], max_length: int
    ) -> "SegmenterLayer":
        arrays = [np.zeros(shape, dtype) for shape, dtype in tables]
        n_character_rows = _vocabulary(arrays).n_character_rows
        parsed = Spec.from_json(spec)
        tagger = Tagger(parsed, n_character_rows, len(arrays[2]))
        return cls(parsed, tagger, list(map(torch.from_numpy, arrays)), max_length)

    def description(self) -> dict[str, Any]:
        return {
            "kind": "segmenter",
            "spec": self.spec.to_json(),
            "tables": [(array.shape, array.dtype.name) for array in self._arrays()],
            "max_length": self.max_length,
        }

    def read(self, texts: Texts) -> list[np.ndarray]:
        return [self._features(text) for text in texts]

    def forward(self, ids: Tensor, lengths: Tensor | None = None) -> Tensor:
        characters, before, after, patterns = ids.unbind(-1)
        inputs = Inputs(characters, torch.cat([before[:, :1], after], 1), patterns)
        assert self.tagger.encoders.shared is not None
        return self.tagger.encoders.shared(
            self.tagger.embed(inputs, self.spec.index(None)), lengths
        )

    def _features(self, text: str) -> np.ndarray:
        """(time, 4): each character's row, the bigrams on either side, and its lexicon pattern."""
        criterion = self.spec.criteria[self.spec.index(None)]
        extractor = self._vocabulary.extractor(criterion.own_flags, criterion.other_flags)
        traits = self._vocabulary.alphabet.traits(
            "".join(both_ends([*text], self.max_length)) or " "
        )
        characters, bigrams, patterns = extract(extractor, traits, find_gaps(traits))
        return np.stack([characters, bigrams[:-1], bigrams[1:], patterns], -1, dtype=np.int64)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return _vocabulary(self._arrays())

    def _arrays(self) -> list[np.ndarray]:
        return [table.cpu().numpy() for table in self.tables]


def _vocabulary(arrays: list[np.ndarray]) -> Vocabulary:
    folds, *tables = arrays
    return Vocabulary(Alphabet(folds), *tables)
