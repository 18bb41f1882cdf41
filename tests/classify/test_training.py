import itertools
import json
import shutil
from pathlib import Path

import pytest
import torch

from cws.classify import Classifier, Example, Recipe, Report, Task, train
from cws.classify.embedders import TokenTable
from cws.errors import InputError, ModelError
from cws.training import loop
from cws.training.run import Run

TEXTS = ["prize", "", "the payment " * 30, "\ud800 hello", "about your party"]


def probabilities(classifier, texts, task="mail"):
    predictions = classifier.predict_many(texts, task)
    return torch.tensor([list(p.probabilities.values()) for p in predictions])


def assert_survives_saving_and_padding(classifier, folder, texts=TEXTS, task="mail", atol=1e-5):
    loaded = Classifier.load(folder)
    alone = torch.cat([probabilities(loaded, [text], task) for text in texts])
    torch.testing.assert_close(probabilities(classifier, texts, task), alone, atol=atol, rtol=0)


@pytest.mark.parametrize(
    "options",
    [
        {"method": "single"},
        {"method": "fs", "pooling": "last"},
        {"method": "sp", "encoder": "cnn"},
        {"method": "asp"},
        {"method": "fs", "encoder": "transformer", "purify": True},
        {"method": "fs", "purify": True},
    ],
    ids=str,
)
def test_each_network_learns_unaided(tasks, tiny, tmp_path, options):
    classifier = train(tasks, tmp_path, tiny(ngrams=False, epochs=10, **options))
    for name in ("food", "mail"):
        assert classifier.evaluate(tasks / name, name).accuracy > 0.9
    assert_survives_saving_and_padding(classifier, tmp_path)


def test_the_ngram_model_learns_unaided_and_leaves_the_network_as_it_was(tasks, tiny, tmp_path):
    idle = {"learning_rate": 1e-4, "embedding_learning_rate": 0, "epochs": 1}
    both = train(tasks, tmp_path / "both", tiny(**idle))
    alone = train(tasks, tmp_path / "alone", tiny(ngrams=False, **idle))
    torch.testing.assert_close(both.network.state_dict(), alone.network.state_dict())
    assert alone.evaluate(tasks / "mail", "mail").accuracy < 0.6
    assert both.evaluate(tasks / "mail", "mail").accuracy > 0.9
    assert_survives_saving_and_padding(both, tmp_path / "both")


def test_pairs_are_compared(tiny, tmp_path):
    pairs = list(itertools.product(["cat", "dog"], repeat=2))
    examples = [Example(pair, "same" if pair[0] == pair[1] else "other") for pair in pairs]
    classifier = train([Task("pairs", examples * 40)], tmp_path, tiny())
    assert classifier.evaluate(examples).accuracy == 1
    assert_survives_saving_and_padding(classifier, tmp_path, [*pairs, ("", "cat " * 9)], None)
    with pytest.raises(InputError, match="a pair of strings"):
        classifier.predict("cat")


def test_bert_learns_and_opens_without_its_source(tasks, tiny, tiny_bert, tmp_path):
    source = shutil.copytree(tiny_bert, tmp_path / "bert")
    recipe = tiny(bert=str(source), bert_learning_rate=0.01, purify=True, ngrams=False)
    classifier = train(tasks / "mail", tmp_path / "model", recipe)
    shutil.rmtree(source)
    assert classifier.evaluate(tasks / "mail").accuracy > 0.9
    assert_survives_saving_and_padding(classifier, tmp_path / "model", atol=0.03)
    assert str(tmp_path) not in (tmp_path / "model" / "model.json").read_text("utf-8")


def test_a_pretrained_table_knows_words_that_training_never_saw(tiny_bert):
    table = TokenTable.for_texts(["hello hellos xyz xyz once"], 4, 9, tiny_bert)
    (ids,) = table.read(("hello hellos xyz unseen once",))
    assert (ids > 0).tolist() == [True, True, True, True, False]


@pytest.mark.parametrize("channel", ["single", "bi"])
def test_transfer_keeps_the_shared_encoder_frozen(tasks, tiny, model, tmp_path, channel):
    recipe = tiny(channel=channel, ngrams=False)
    classifier = train(tasks / "mail", tmp_path, recipe, source=model)
    source, frozen = Classifier.load(model).network.main.extractor, classifier.network.main.frozen
    torch.testing.assert_close(frozen.encoder.state_dict(), source.encoders.shared.state_dict())
    torch.testing.assert_close(frozen.embedder.state_dict(), source.embedders[0].state_dict())
    assert (classifier.network.main.extractor is None) == (channel == "single")
    assert classifier.evaluate(tasks / "mail").accuracy > 0.8
    assert_survives_saving_and_padding(classifier, tmp_path)


def test_transfer_from_the_segmenter(tasks, tiny, tmp_path):
    recipe = tiny(channel="single", ngrams=False, epochs=20, learning_rate=0.1)
    classifier = train(tasks / "food", tmp_path, recipe, source="base")
    # A layer made for segmenting holds little sentiment: it need only beat a guess.
    assert classifier.evaluate(tasks / "food").accuracy > 0.6
    assert_survives_saving_and_padding(classifier, tmp_path, ["好吃", *TEXTS], "food")


@pytest.mark.parametrize(
    "options", [{"seed": 1}, {"task_weights": {"MAIL": 5}}, {"unlabeled": False}], ids=str
)
def test_seed_weights_and_unlabeled_text_all_shape_the_network(
    tasks, tiny, model, tmp_path, options
):
    changed, usual = train(tasks, tmp_path, tiny(**options)), Classifier.load(model)
    assert not changed.network.main.heads[1].weight.equal(usual.network.main.heads[1].weight)


@pytest.mark.parametrize("stage", ["network", "n-grams"])
def test_a_resumed_run_ends_as_an_unbroken_one(tasks, tiny, model, tmp_path, monkeypatch, stage):
    def interrupt(status):
        if (status.stage, status.epoch) == (stage, 2):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
        patch.setattr(loop, "_MAX_CHECKPOINT_SHARE", 1e9)
        train(tasks, tmp_path, tiny(), observer=interrupt)
    resumed = train(tasks, Run(tmp_path, resume=True), tiny())
    torch.testing.assert_close(resumed.state_dict(), Classifier.load(model).state_dict())


def test_a_model_holds_no_words(model):
    assert sorted(path.name for path in model.iterdir()) == ["model.json", "weights.safetensors"]
    stored = b"".join(map(Path.read_bytes, model.iterdir()))
    assert b"invoice" not in stored
    assert "难吃".encode() not in stored


def test_edited_metadata_is_reported_as_damage(model, tmp_path):
    path = shutil.copytree(model, tmp_path / "copy") / "model.json"
    header = json.loads(path.read_bytes())
    header["model"]["recipe"]["hidden_width"] += 1
    path.write_text(json.dumps(header))
    with pytest.raises(ModelError, match="damaged"):
        Classifier.load(path.parent)


def test_an_endless_stream_is_predicted_lazily_and_in_order(model):
    predictions = Classifier.load(model).predict_many(
        itertools.cycle(["the the the prize a", "hello"]), "mail"
    )
    assert [p.label for p in itertools.islice(predictions, 2100)] == ["spam", "chat"] * 1050


def test_two_rows_are_enough_to_train_on(tmp_path):
    task = Task("t", [Example(("yes",), "1"), Example(("no",), "0")])
    assert train([task], tmp_path, Recipe(epochs=1)).evaluate(task.train).accuracy == 1


def test_report_by_hand():
    truths = [Example(("",), label) for label in "aAbc"]
    report = Report.of(truths, "abbb", ["a", "b"])
    assert (report.accuracy, report.f1) == (0.5, {"a": 2 / 3, "b": 0.5, "c": 0})
