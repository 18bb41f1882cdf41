import itertools
import json
import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy

from cws.classify import Example, Report, Task
from cws.classify.bert import Bert
from cws.classify.embedders import TokenTable
from cws.errors import InputError
from cws.stance import Recipe, StanceDetector, stance_f1, train, training
from cws.stance.network import StanceNetwork
from cws.stance.training import hold_out

VERBS = {"FAVOR": ["love", "支持"], "AGAINST": ["hate", "反对"], "NONE": ["saw", "路过"]}
TINY = Recipe(
    embedding_width=12,
    hidden_width=6,
    batch_size=16,
    epochs=8,
    learning_rate=0.02,
    embedding_learning_rate=0.05,
    dropout_prob=0.05,
    token_dropout_prob=0.02,
)
PAIRS = [("tea", "we love tea"), ("a very long target", ""), ("", "they hate it " * 20)]


def examples(*targets):
    return [
        Example((target, f"{who} {verb} {target}"), label)
        for target, who in itertools.product(targets, ["we", "they", "我们", "all of us"])
        for label, verbs in VERBS.items()
        for verb in verbs
    ]


TASK = Task("t", examples("cats", "dogs", "rain", "地铁"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stance")
    train(TASK, folder, TINY)
    return folder


def network(variant):
    torch.manual_seed(0)
    table = TokenTable.for_texts(["cats dogs we love"] * 2, 4, 9, None)
    return StanceNetwork(replace(TINY, variant=variant), table, 3, 2).eval()


@pytest.mark.parametrize("variant", ["adversarial", "conditional", "concat", "dual"])
def test_each_variant_carries_over_to_a_new_target(tmp_path, variant):
    detector = train(TASK, tmp_path, replace(TINY, variant=variant))
    assert stance_f1(detector.evaluate(examples("snow"))) > 0.9
    loaded = StanceDetector.load(tmp_path)
    for pair, padded in zip(PAIRS, detector.predict_many(PAIRS), strict=True):
        alone = loaded.predict(*pair)
        assert alone.probabilities == pytest.approx(padded.probabilities, abs=1e-5)
        assert dict(alone.attention) == pytest.approx(dict(padded.attention), abs=1e-5)


@pytest.mark.parametrize(("variant", "conditions"), [("conditional", True), ("concat", False)])
def test_the_target_shapes_the_texts_vector_unless_concatenated(variant, conditions):
    model = network(variant)
    output = model(model.read([(target, "we love") for target in ("cats", "dogs")]))
    assert torch.allclose(*output.vectors) != conditions
    assert not torch.allclose(*output.scores)


def test_the_adversary_sees_only_the_first_of_two_encodings():
    model = network("dual")
    model(model.read([("cats", "we love")])).vectors.sum().backward()
    reached = [encoder.text.lstm.weight_ih_l0.grad is not None for encoder in model.encoders]
    assert reached == [True, False]


def batch_loss(model, task=TASK):
    stage = training._stage(StanceDetector(model, list(VERBS), 4), task, torch.device("cpu"))
    return stage.loss(np.arange(len(task.train)), 0)


def test_the_encoder_works_against_the_discriminator():
    model, task = network("adversarial"), Task("t", examples("cats", "dogs"))
    weights = model.encoders[0].text.lstm.weight_ih_l0, model.adversary.discriminator.weight

    def gradients(adversary_weight):
        model.recipe = replace(model.recipe, adversary_weight=adversary_weight)
        return torch.autograd.grad(batch_loss(model, task), weights)

    encoder, discriminator = map(torch.sub, gradients(1), gradients(0))
    vectors = model(model.read([example.texts for example in task.train])).vectors
    truth = torch.tensor([int(example.texts[0] == "dogs") for example in task.train])
    honest = torch.autograd.grad(
        cross_entropy(model.adversary.discriminator(vectors), truth), weights
    )
    assert honest[0].abs().max() > 1e-4
    torch.testing.assert_close((encoder, discriminator), (-honest[0], honest[1]), atol=1e-6, rtol=0)


@pytest.mark.parametrize(("balance", "is_same"), [(0, False), (1, True)])
def test_balanced_a_targets_commonest_label_counts_no_more(balance, is_same):
    model = network("conditional")
    model.recipe = replace(model.recipe, balance=balance)
    repeats = [example for example in examples("cats") if example.label == "FAVOR"]
    skewed = Task("t", [*TASK.train, *9 * repeats])
    assert torch.isclose(batch_loss(model), batch_loss(model, skewed)) == is_same


def test_a_claim_is_weighed_once_by_a_frozen_model(tiny_bert, tmp_path, monkeypatch):
    words = {"FAVOR": "party", "AGAINST": "invoice", "NONE": "hello"}
    rows = [(("pills", f"{'the ' * n}{w}"), y) for n in range(12) for y, w in words.items()]
    seen, forward = [], Bert.forward
    monkeypatch.setattr(Bert, "forward", lambda *a: seen.extend(a[1].tolist()) or forward(*a))
    recipe = replace(TINY, claim="about {}", bert=tiny_bert, epochs=30)
    detector = train(Task("t", rows), tmp_path, recipe)
    assert len(seen) == len(rows)
    assert detector.f1(detector.evaluate(rows)) > 0.9
    pretrained = Bert.load(tiny_bert, None, recipe.max_length)
    torch.testing.assert_close(detector.network.embedder.state_dict(), pretrained.state_dict())

    loaded = StanceDetector.load(tmp_path)
    (pair,) = loaded.network.read([("pills", "The Party")])
    assert pair.tokens == ["[CLS]", "The", "Party", "[SEP]"]
    assert (len(pair.text), len(pair.target)) == (4, len(["about", "pills", "[SEP]"]))
    assert [segment for _, segment in seen[-1]] == [0, 0, 0, 0, 1, 1, 1]
    odd = [*PAIRS, ("a " * 99, "\ud800 the" * 99)]
    for pair, padded in zip(odd, detector.predict_many(odd), strict=True):
        alone = loaded.predict(*pair)
        assert alone.probabilities == pytest.approx(padded.probabilities, abs=0.03)
        assert sum(weight for _, weight in alone.attention) == pytest.approx(1)


def test_a_claim_needs_a_place_for_the_target():
    with pytest.raises(InputError, match="no place for the target"):
        Recipe(claim="I support it.")


def test_mentions_of_the_target_are_marked_even_in_unknown_words():
    pair = network("adversarial").read([("The EU Feminist 运动", "the #FeminismNow 动 eu")])[0]
    assert pair.mentions.tolist() == [False, False, True, False, True, True]


def test_the_penalty_lowers_the_odds_of_none():
    def odds(penalty):
        model = network("adversarial")
        model.recipe = replace(model.recipe, none_penalty=penalty)
        found = StanceDetector(model, list(VERBS), 2).predict(*PAIRS[0]).probabilities
        return found["NONE"] / found["FAVOR"]

    assert odds(0) / odds(2) == pytest.approx(math.exp(2), rel=1e-4)


def test_the_measure_leaves_none_out():
    counts = {("FAVOR", "FAVOR"): 1, ("NONE", "FAVOR"): 2, ("AGAINST", "NONE"): 1}
    assert stance_f1(Report(Counter({**counts, ("NONE", "NONE"): 9}))) == (0.5 + 0) / 2


def test_the_measure_is_not_diluted_by_a_mistyped_label():
    counts = Counter(
        {("支持", "支持"): 1, ("反对", "反对"): 1, ("中立", "中立"): 1, ("中力", "中立"): 1}
    )
    assert stance_f1(Report(counts, frozenset(["中力"]))) == 1


def test_an_unusual_label_for_no_stance_has_to_be_named(tmp_path):
    codes = {"FAVOR": 1, "AGAINST": 2, "NONE": 0}
    task = Task("t", [(texts, codes[label]) for texts, label in TASK.train])
    with pytest.raises(InputError, match="which of '0', '1', '2' means no stance"):
        train(task, tmp_path, TINY)
    detector = train(task, tmp_path, replace(TINY, epochs=1, none_label="0", none_penalty=100))
    assert detector.predict("cats", "we saw cats").probabilities["0"] < 1e-9
    assert detector.f1(Report(Counter({("1", "1"): 1, ("0", "3"): 1}), frozenset("3"))) == 1


def test_targets_are_scored_as_training_groups_them(folder):
    reports = StanceDetector.load(folder).evaluate_targets(iter(examples("Snow", "snow")))
    assert {target: report.n_examples for target, report in reports.items()} == {"Snow": 48}


def test_a_held_out_target_never_reaches_training():
    task = hold_out(replace(TASK, dev=examples("cats", "dogs")), "CATS")
    assert (task.train, task.dev) == (examples("dogs", "rain", "地铁"), 2 * examples("cats"))
    with pytest.raises(InputError, match="unknown target 'cows'; choose from cats, dogs"):
        hold_out(TASK, "cows")


def test_train_then_evaluate_from_the_command_line(cws, tmp_path):
    for split, rows in (("train", TASK.train), ("test", examples("snow", "[b]:cat:"))):
        lines = [",".join([*texts, label]) for texts, label in rows]
        (tmp_path / f"{split}.csv").write_text("\n".join(["target,text,label", *lines]), "utf-8")
    model = tmp_path / "model"
    cws("stance", "train", "--data", tmp_path, "--output", model, "--epochs", 10)
    command = ["stance", "evaluate", "--model", model, "--data", tmp_path]
    summary = json.loads(cws(*command, "--json").stdout)
    assert summary["n_examples"] == 48
    assert summary["targets"]["snow"]["stance_f1"] > 0.6
    assert "[b]:cat:" in cws(*command).stdout


def test_predictions_show_attention(cws, folder):
    command = ["stance", "predict", "--model", folder, "--attention"]
    result = cws(*command, "--target", "snow", stdin="We love snow\n\n我们反对\n")
    first, _, last = map(json.loads, result.stdout.splitlines())
    assert (first["label"], last["label"]) == ("FAVOR", "AGAINST")
    tokens, weights = zip(*first["attention"], strict=True)
    assert tokens == ("we", "love", "snow")
    assert sum(weights) == pytest.approx(1, abs=1e-3)
    assert "no column 'target'" in cws(*command, stdin="text\nhello\n").stderr
    assert "line 2: the target is empty" in cws(*command, stdin="target,text\n,hello\n").stderr


def test_a_classifier_is_not_a_stance_model(cws, model):
    assert "holds a classifier model" in cws("stance", "predict", "--model", model).stderr
