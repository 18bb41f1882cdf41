"""Holds the compiled forward pass and the torch one together."""

import numpy as np
import pytest

from cws import Segmenter
from cws.features.extraction import extract
from cws.model.tagger import StoredTagger
from cws.tagging.prediction import predict
from cws.tagging.storing import to_tagger
from cws.tagging.texts import Text
from cws.text.gaps import CUT

SHAPES = [
    {"arch": "parallel"},
    {"arch": "stacked", "embedding_width": 20, "shared_width": 20, "private_width": 7},
    {"arch": "skip", "embedding_width": 100, "shared_width": 5, "private_width": 33},
    {"encoder": "window", "embedding_width": 40, "private_width": 5},
    {"corpora": ("fine",), "arch": "stacked"},
    {"corpora": ("fine",), "encoder": "window"},
]


def tag_agreement(model, string):
    stored = StoredTagger.load(model)
    index, text = len(stored.spec.criteria) - 1, Text.of(stored.vocabulary.alphabet.traits(string))
    features = extract(stored.extractor(index), text.traits, text.gaps)
    by_torch = predict(to_tagger(stored), {index: features}, text.gaps)[index] >= CUT
    compiled = np.zeros_like(by_torch)
    compiled[Segmenter(stored.spec.names[index], model).spans(string, keep_whitespace=True)] = True
    is_same = by_torch == compiled
    return np.mean(is_same[:-1] & is_same[1:])


@pytest.fixture(scope="module")
def shuffled(sample):
    """Words in random order leave a model in doubt, which shows up small differences."""
    words = (sample / "fine" / "train.txt").read_text("utf-8").split()
    return "".join(np.random.default_rng(0).choice(words, 12_000))


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_every_shape_agrees_with_torch(trained, shuffled, shape):
    assert tag_agreement(trained(**shape), shuffled) >= 0.999


def test_the_bundled_models_agree_with_torch(bundled, shuffled):
    assert tag_agreement(bundled, shuffled) >= 0.999


def test_a_generic_processor_gives_the_same_words(python, shuffled, tmp_path):
    program = (
        "import cws, sys; text = sys.stdin.buffer.read().decode()\n"
        "for model in 'base', 'fast': print(*cws.Segmenter(model=model).spans(text)[:, 0])"
    )
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    lines = python("-c", program, stdin=shuffled.encode(), **generic).splitlines()
    for model, line in zip(("base", "fast"), lines, strict=True):
        native = set(Segmenter(model=model).spans(shuffled)[:, 0])
        assert len(native ^ set(map(int, line.split()))) <= len(shuffled) // 2000
