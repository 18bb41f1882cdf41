"""Binds a model, a criterion and a user's words into one function from text to spans."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from cws.features.extraction import Extractor
from cws.features.table import Table
from cws.jit.pointers import Packed
from cws.model.store import damaged
from cws.model.tagger import StoredTagger
from cws.runtime.layout import lay_out
from cws.runtime.network import Network
from cws.runtime.pipeline import Pipeline, compiled_spans
from cws.runtime.viterbi import Decoder

FindSpans = Callable[[str, int], bytes]
"""Takes a text and a mode of `cws.runtime.spans`."""


class CompiledBackend:
    """Runs a BiLSTM or window model. Segmenters share one for each model."""

    def __init__(self, model: StoredTagger, folder: Path) -> None:
        self.model, self._folder = model, folder
        self._layouts: dict[int, tuple[Network, Decoder]] = {}

    def bind(self, criterion: int, extractor: Extractor, forced: Table) -> FindSpans:
        if criterion not in self._layouts:
            try:
                self._layouts[criterion] = lay_out(self.model, criterion)
            except (KeyError, ValueError, TypeError) as error:
                cause = f"its weights do not match its description ({error})"
                raise damaged(self._folder, cause) from error
        traits = self.model.vocabulary.alphabet.table
        packed = Packed(Pipeline(traits, forced, extractor, *self._layouts[criterion]))
        find_spans = partial(compiled_spans(), packed.address)
        vars(find_spans)["keeps_alive"] = packed
        return find_spans
