import json
from pathlib import Path

import pytest

from cws.classify import Classifier
from cws.stance import StanceDetector

MODELS = sorted((Path(__file__).parent / "released").glob("*/*"))


@pytest.mark.parametrize("model", MODELS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_every_released_model_predicts_as_it_did(model):
    expected = json.loads((model / "expected.json").read_bytes())
    if model.name.startswith("stance"):
        predictions = StanceDetector.load(model).predict_many(("tea", text) for text in expected)
    else:
        predictions = Classifier.load(model).predict_many(expected, "b")
    found = [prediction.probabilities["FAVOR"] for prediction in predictions]
    assert found == pytest.approx(list(expected.values()), abs=0.02)
