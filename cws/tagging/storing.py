"""Converts between a torch tagger and its stored form."""

import math

import numpy as np
import torch

from cws.features.vocabulary import Vocabulary
from cws.model.spec import Spec
from cws.model.tagger import StoredTagger
from cws.tagging.network import Tagger

_STEP_RESOLUTION = 256  # The runtime's activations can hold any multiple of 1/256 exactly.


def to_stored(
    tagger: Tagger, spec: Spec, vocabulary: Vocabulary, bigram_step: float | None = None
) -> StoredTagger:
    """Bigram vectors, most of a model's size, shrink to int8. Keep the step if they are frozen."""
    weights = {name: tensor.cpu().numpy() for name, tensor in tagger.state_dict().items()}
    bigrams = weights["bigrams.weight"]
    if bigram_step is None:
        bigram_step = max(1, math.ceil(np.abs(bigrams).max() / 127 * _STEP_RESOLUTION))
        bigram_step /= _STEP_RESOLUTION
    weights["bigrams.weight"] = np.rint(bigrams / bigram_step).astype(np.int8)
    weights["bigrams.step"] = np.array([bigram_step], np.float32)
    return StoredTagger(spec, vocabulary, weights)


def to_tagger(stored: StoredTagger) -> Tagger:
    """In evaluation mode."""
    weights = dict(stored.weights)
    weights["bigrams.weight"] = weights["bigrams.weight"] * weights.pop("bigrams.step")
    vocabulary = stored.vocabulary
    tagger = Tagger(stored.spec, vocabulary.n_character_rows, len(vocabulary.bigrams))
    tagger.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return tagger.eval()
