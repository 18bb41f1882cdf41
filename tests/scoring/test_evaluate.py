import json

import pytest
from click.testing import CliRunner

import cws
from cws.cli import main
from cws.errors import InputError
from cws.scoring import evaluate


class FixedWidthSegmenter:
    """Cuts after every character under `single`, and after every second one otherwise."""

    criteria = ("single", "double", "pku")

    def __init__(self, criterion, model):
        self.width = 1 if criterion == "single" else 2

    def cut_many(self, texts):
        for text in texts:
            yield [text[at : at + self.width] for at in range(0, len(text), self.width)]


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setitem(vars(cws), "Segmenter", FixedWidthSegmenter)
    monkeypatch.setenv("CWS_DATA", str(tmp_path))
    for path, text in {
        "single/train.txt": "我 来",
        "single/test.txt": "我 来 北京\n\n",
        "double/train.txt": "我们 北京",
        "double/words.txt": "来到",
        "double/dev.txt": "我 来到",
        "double/test.txt": "我们 来到 北京 大学",
        "novel/test.txt": "他 去 上海",
    }.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text, encoding="utf-8")


def test_each_present_criterion_is_scored_on_its_own_corpus():
    assert {name: score.f1 for name, score in evaluate().items()} == {"single": 4 / 7, "double": 1}
    assert {name: score.f1 for name, score in evaluate(split="dev").items()} == {"double": 0}


def test_the_vocabulary_is_the_word_list_else_the_training_words():
    scores = evaluate(corpora=["single", "double", "novel"], criterion="double")
    assert [score.oov_rate for score in scores.values()] == [1 / 3, 3 / 4, None]


def test_a_corpus_that_is_no_criterion_needs_one():
    with pytest.raises(InputError, match="--criterion: single, double, pku"):
        evaluate(corpora=["novel"])
    assert evaluate(corpora=["novel"], criterion="single")["novel"].recall == 2 / 3


def test_without_data_the_error_says_how_to_get_it(tmp_path):
    with pytest.raises(InputError, match="cws corpora download pku"):
        evaluate(data_dir=tmp_path / "empty")


def test_the_command_prints_a_table_or_json():
    rows = [line.split() for line in CliRunner().invoke(main, ["evaluate"]).stdout.splitlines()]
    assert rows[1] == ["single", "50.00", "66.67", "57.14", "33.33", "0.00"]
    assert rows[3] == ["mean", "78.57"]
    result = CliRunner().invoke(main, ["evaluate", "--json", "--corpora", "single"])
    assert json.loads(result.stdout)["single"]["f1"] == 4 / 7
