"""What the trainers do around the losses: rates, schedules, the best epoch and the votes."""

import copy
from dataclasses import replace

import pytest
import torch

from cws import stance
from cws.classify import Task, network, train, training
from cws.classify.tasks import read_task


def record_start(monkeypatch):
    """Gives a list that receives a copy of the model as it is before training."""
    copies, fit = [], training.fit

    def copy_then_fit(module, *arguments, **options):
        copies.append(copy.deepcopy(module))
        fit(module, *arguments, **options)

    monkeypatch.setattr(training, "fit", copy_then_fit)
    return copies


def test_the_c_net_learns_as_the_reversal_grows(tasks, tiny, tmp_path, monkeypatch):
    strengths, reverse = [], network.reverse_gradient
    monkeypatch.setattr(
        network, "reverse_gradient", lambda x, s: strengths.append(s) or reverse(x, s)
    )
    start = record_start(monkeypatch)
    end = train(tasks / "food", tmp_path, tiny(purify=True, ngrams=False))
    assert list(dict.fromkeys(strengths)) == [0.05, 0.1, 0.2, 0.4, 0.8, 1.0]
    pairs = zip(start[0].network.common.parameters(), end.network.common.parameters(), strict=True)
    assert not any(before.equal(after) for before, after in pairs)


def test_self_attention_takes_smaller_steps_than_the_head(tasks, tiny, tmp_path, monkeypatch):
    start = record_start(monkeypatch)
    recipe = tiny(encoder="transformer", ngrams=False, epochs=1, batch_size=1000)
    end = train(tasks / "food", tmp_path, recipe)

    def step(name):
        before, after = (m.network.main.get_parameter(name) for m in (start[0], end))
        return (after - before).abs().max().item()

    attention = step("extractor.encoders.shared.entry.weight")
    assert attention / step("heads.0.weight") == pytest.approx(0.2, rel=0.01)


@pytest.fixture
def contrary(tasks):
    """A task whose dev labels are swapped, so that more training gives a worse score."""
    task = read_task(tasks / "food")
    swapped = [(texts, "bad" if label == "good" else "good") for texts, label in task.train]
    return replace(task, dev=swapped)


def scores_into(scores):
    return lambda status: status.epoch_ended and scores.append(status.dev_score)


def test_a_classifier_keeps_its_best_epoch(contrary, tiny, tmp_path):
    scores = []
    recipe = tiny(ngrams=False, epochs=8, batch_size=64)
    model = train([contrary], tmp_path, recipe, observer=scores_into(scores))
    assert model.evaluate(contrary.dev).accuracy == pytest.approx(max(scores))
    assert max(scores) > scores[-1]


def test_a_stance_detector_keeps_its_best_epoch(contrary, tmp_path):
    splits = ([(("food", *t), y) for t, y in rows] for rows in (contrary.train, contrary.dev))
    task, scores = Task("t", *splits), []
    recipe = stance.Recipe(epochs=20, batch_size=64, learning_rate=0.01)
    detector = stance.train(task, tmp_path, recipe, observer=scores_into(scores))
    assert detector.f1(detector.evaluate(task.dev)) == max(scores) > scores[-1]


def test_a_model_that_errs_on_dev_loses_its_vote(contrary, tiny, tmp_path):
    assert train([contrary], tmp_path, tiny()).votes[1] == torch.tensor(0.0)
