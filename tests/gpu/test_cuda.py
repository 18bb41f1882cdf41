"""Every trainer on a GPU, and its model back on a CPU. Skipped without CUDA."""

import pytest
import torch

from cws import Segmenter, classify, stance
from cws.classify import Classifier, Example, Task
from cws.scoring import evaluate
from cws.tagging import training as tagging
from cws.tagging.distilling import distill
from cws.tagging.transferring import transfer
from cws.training import loop
from cws.training.run import Run

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")

CUES = {"FAVOR": "好", "AGAINST": "不", "NONE": "的"}
TEXTS = [(f"{'我们' * n}{cue}{'今天' * (n % 3)}", y) for n in range(20) for y, cue in CUES.items()]
TASKS = [Task(name, [Example((text,), y) for text, y in TEXTS], (), [("天气",)]) for name in "ab"]
PAIRS = Task("c", [Example((first, text), y) for first in ("北京", "公园") for text, y in TEXTS])
FAST = {"epochs": 15, "learning_rate": 0.01, "bert_learning_rate": 0.003, "dropout_prob": 0.1}


def assert_alike(on_gpu, on_cpu):
    for first, second in zip(on_gpu, on_cpu, strict=True):
        assert first.probabilities == pytest.approx(second.probabilities, abs=0.03)


@pytest.mark.parametrize(
    "options",
    [{"arch": "parallel"}, {"arch": "stacked"}, {"arch": "skip"}, {"encoder": "window"}],
    ids=str,
)
def test_a_segmenter_trains_and_transfers(trained, sample, tmp_path, options):
    model = trained(device="cuda", **options)
    assert evaluate(model, ["fine"], data_dir=sample)["fine"].f1 > 0.9
    item = f"again={sample / 'coarse'}"
    assert transfer([item], source=model, output=tmp_path, device="cuda").dev_f1["again"] > 0.9


def test_a_transformer_trains_segments_and_teaches(trained, tiny_transformer, sample, tmp_path):
    teacher = trained(device="cuda", transformer=tiny_transformer, transformer_layers=1)
    lines = ["今天天气很好"] * 5000
    segmenter = Segmenter("fine", teacher)
    assert list(segmenter.cut_many(lines, jobs=2)) == [["今天", "天气", "很", "好"]] * len(lines)
    options = {"data_dir": sample, "device": "cuda", "epochs": 3, "learning_rate": 0.01}
    student = distill(["fine"], teacher=teacher, output=tmp_path, **options).folder
    assert evaluate(student, ["fine"], data_dir=sample)["fine"].f1 > 0.9


@pytest.mark.parametrize("device", ["cuda", "cpu"])
def test_a_gpu_run_resumes_on_either_device(sample, tmp_path, monkeypatch, device):
    def interrupt(status):
        if status.done > 0.6:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(loop, "_MAX_CHECKPOINT_SHARE", 0.5)
    options = {"data_dir": sample, "output": tmp_path, "epochs": 3, "learning_rate": 0.01}
    with pytest.raises(KeyboardInterrupt):
        tagging.train(["fine"], device="cuda", observer=interrupt, **options)
    tagging.train(["fine"], device=device, resume=True, **options)
    assert evaluate(tmp_path, ["fine"], data_dir=sample)["fine"].f1 > 0.9


@pytest.mark.parametrize("purify", [False, True])
@pytest.mark.parametrize("encoder", ["lstm", "cnn", "transformer", "bert"])
@pytest.mark.parametrize("tasks", [TASKS, [PAIRS]], ids=["tasks", "pairs"])
def test_a_classifier(tiny_transformer, tmp_path, tasks, encoder, purify):
    bert = tiny_transformer if encoder == "bert" else None
    recipe = classify.Recipe(encoder=encoder, bert=bert, purify=purify, **FAST)
    model = classify.train(tasks, Run(tmp_path, device="cuda"), recipe)
    name, examples = tasks[0].name, tasks[0].train
    assert model.evaluate(examples, name).accuracy > 0.9
    texts = [example.texts for example in examples]
    assert_alike(
        *(Classifier.load(tmp_path, on).predict_many(texts, name) for on in ("cuda", "cpu"))
    )


@pytest.mark.parametrize("from_segmenter", [False, True])
def test_a_classifier_on_a_frozen_layer(tmp_path, from_segmenter):
    source, recipe = "base", classify.Recipe(pooling="last", **FAST)
    if not from_segmenter:
        source = tmp_path / "source"
        classify.train(TASKS, source, recipe)
    model = classify.train(TASKS, Run(tmp_path / "new", device="cuda"), recipe, source=source)
    assert model.evaluate(TASKS[0].train, "a").accuracy > 0.9


@pytest.mark.parametrize("with_bert", [False, True])
@pytest.mark.parametrize("variant", ["dual", "concat"])
def test_a_stance_detector(tiny_transformer, tmp_path, variant, with_bert):
    recipe = stance.Recipe(variant=variant, bert=tiny_transformer if with_bert else None, **FAST)
    detector = stance.train(PAIRS, Run(tmp_path, device="cuda"), recipe)
    assert stance.stance_f1(detector.evaluate(PAIRS.train)) > 0.7
    pairs = [example.texts for example in PAIRS.train]
    assert_alike(
        detector.predict_many(pairs), stance.StanceDetector.load(tmp_path).predict_many(pairs)
    )
