"""Segments with the torch network, through the same features and decoder as the compiled one."""

from collections.abc import Mapping

import numpy as np
import torch

from cws.features.extraction import Features
from cws.runtime.viterbi import N_TAGS, decode, make_decoder
from cws.tagging.examples import Examples, batches_of, clauses_of
from cws.tagging.network import Tagger
from cws.text.gaps import BLANK, CUT

_MAX_LENGTH = 126  # Longer clauses are scored in pieces, which any transformer can read.
_BATCH_CHARACTERS = 2048
_SCORE_SCALE = 1 << 16


@torch.inference_mode()
def predict(
    tagger: Tagger, features: Mapping[int, Features], gaps: np.ndarray
) -> dict[int, np.ndarray]:
    """The settled gaps of one text under each criterion whose features are given."""
    scores = {criterion: np.zeros((len(gaps) - 1, N_TAGS), np.int32) for criterion in features}
    for batch in batches_of(*clauses_of(gaps, _MAX_LENGTH), _BATCH_CHARACTERS):
        shared = None
        for criterion, own_features in features.items():
            inputs = batch.inputs(own_features, tagger.device)
            shared = tagger.transformer_states(inputs) if shared is None else shared
            states = tagger.encode(inputs, criterion, shared).output
            scaled = tagger.head(criterion).scores(states) * _SCORE_SCALE
            scores[criterion][batch.positions()] = scaled.cpu().numpy()
    settled = {criterion: gaps.copy() for criterion in features}
    for criterion, own_features in features.items():
        decoder = make_decoder(*tagger.crf_weights(criterion), _SCORE_SCALE)
        decode(decoder, scores[criterion], own_features.patterns, settled[criterion])
    return settled


def word_f1(tagger: Tagger, examples: Examples) -> float:
    """F1 on words, by span."""
    criterion = examples.criterion
    found = predict(tagger, {criterion: examples.features}, examples.gaps)[criterion] >= CUT
    edges = np.flatnonzero(found | examples.cuts)
    agreed = (found & examples.cuts)[edges]
    is_word = examples.gaps != BLANK
    n_right = np.count_nonzero(agreed[:-1] & agreed[1:] & is_word[edges[:-1]])
    n_words = sum(np.count_nonzero((cuts & is_word)[:-1]) for cuts in (found, examples.cuts))
    return 2 * int(n_right) / max(int(n_words), 1)
