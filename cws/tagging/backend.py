"""Segments with a model that has a transformer, in torch, on a GPU if there is one."""

from functools import partial

import torch

from cws.features.extraction import Extractor, extract
from cws.features.table import Table
from cws.model.tagger import StoredTagger
from cws.runtime.backend import FindSpans
from cws.runtime.steps import apply_forced, spans_of
from cws.tagging.prediction import predict
from cws.tagging.storing import to_tagger
from cws.tagging.texts import Text


class TorchBackend:
    """Only the tag scores come from torch: rules, features and decoder are the compiled ones."""

    def __init__(self, model: StoredTagger) -> None:
        self.model = model
        self._tagger = to_tagger(model).to("cuda" if torch.cuda.is_available() else "cpu")

    def bind(self, criterion: int, extractor: Extractor, forced: Table) -> FindSpans:
        return partial(self._find_spans, criterion, extractor, forced)

    def _find_spans(
        self, criterion: int, extractor: Extractor, forced: Table, string: str, mode: int
    ) -> bytes:
        text = Text.of(self.model.vocabulary.alphabet.traits(string))
        apply_forced(forced, text.traits, text.gaps)
        features = extract(extractor, text.traits, text.gaps)
        gaps = predict(self._tagger, {criterion: features}, text.gaps)[criterion]
        return spans_of(extractor, forced, text.traits, gaps, mode)
