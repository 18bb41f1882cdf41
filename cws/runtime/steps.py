"""The pipeline's steps one by one, on arrays, for networks that run in torch."""

from typing import NamedTuple

import numpy as np

from cws.dictionary.forced import force_words
from cws.features.extraction import Extractor
from cws.features.table import Table
from cws.jit.compiling import entry
from cws.jit.pointers import Int8s, Int32s, Packed, address_of, pointer, unpack
from cws.runtime.spans import find_spans, max_spans
from cws.text.rules import with_edges


class _Text(NamedTuple):
    forced: Table
    traits: Int32s
    gaps: Int8s
    length: int


def apply_forced(forced: Table, traits: np.ndarray, gaps: np.ndarray) -> None:
    if forced.n_homes:
        text = _packed(forced, traits, gaps)
        _force()(text.address)


def spans_of(
    extractor: Extractor, forced: Table, traits: np.ndarray, gaps: np.ndarray, mode: int
) -> bytes:
    spans = np.empty((max_spans.py_func(len(traits), mode), 2), np.int32)
    text, lexicon = _packed(forced, traits, gaps), Packed(extractor)
    return spans[: _spans()(text.address, lexicon.address, mode, address_of(spans))].tobytes()


def _packed(forced: Table, traits: np.ndarray, gaps: np.ndarray) -> Packed:
    return Packed(_Text(forced, with_edges(traits)[1:], gaps, len(traits)))


@entry
def _force(address: int) -> None:
    text = unpack(address, _Text)
    force_words(text.forced, text.traits, text.length, text.gaps)


@entry
def _spans(address: int, extractor_address: int, mode: int, spans: int) -> int:
    text, extractor = unpack(address, _Text), unpack(extractor_address, Extractor)
    out = pointer(spans, np.int32)
    return find_spans(extractor, text.forced, text.traits, text.gaps, text.length, mode, out)
