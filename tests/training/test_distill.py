import pytest

from cws import Segmenter
from cws.errors import InputError
from cws.scoring import evaluate
from cws.tagging import labelling
from cws.tagging.distilling import distill
from cws.tagging.transferring import transfer


@pytest.fixture(scope="module")
def teacher(trained, tiny_transformer):
    return trained(transformer=tiny_transformer, transformer_layers=1)


def test_a_transformer_model_segments_like_any_other(cli, teacher, sample):
    assert evaluate(teacher, ["fine"], data_dir=sample)["fine"].f1 > 0.9
    segmenter = Segmenter("fine", teacher)
    segmenter.add_word("天天")
    assert segmenter.cut("今天天气 a.b@example.com") == ["今", "天天", "气", "a.b@example.com"]
    assert segmenter.cut("") == []
    long_line = "我们去公园散步" * 200  # Far more than the encoder's 128 positions.
    assert cli("segment", "--model", teacher, stdin=long_line).stdout.split().count("公园") > 190
    assert "".join(segmenter.cut(long_line)) == long_line


def test_a_transformer_model_transfers(teacher, sample, tmp_path):
    item = f"again={sample / 'coarse'}"
    assert transfer([item], source=teacher, output=tmp_path, epochs=1).dev_f1["again"] > 0.9


def test_a_student_learns_words_that_only_the_teacher_knew(sample, tmp_path, monkeypatch):
    raw = tmp_path / "raw.txt"
    raw.write_text("宇航员驾驶航天飞机绕地球飞行\n" * 60, "utf-8")
    corpora = [f"pku={sample / 'fine'}", f"msr={sample / 'coarse'}"]
    options = {"teacher": "base", "labels": tmp_path / "labels", "raw": [raw], "private_epochs": 0}
    student = distill(corpora, output=tmp_path / "student", epochs=3, **options).folder
    text = "宇航员驾驶航天飞机绕地球飞行"
    for name in ("pku", "msr"):
        assert Segmenter(name, student).cut(text) == Segmenter(name).cut(text)

    monkeypatch.delattr(labelling, "predict")  # The next student needs no new labels.
    distill(corpora, output=tmp_path / "next", epochs=1, encoder="window", **options)


def test_the_command_leaves_only_the_student(cli, teacher, sample, tmp_path):
    arguments = ["--corpora", "fine,coarse", "--data-dir", sample, "--epochs", 1]
    cli("distill", "--teacher", teacher, "--output", tmp_path / "student", *arguments)
    assert [path.name for path in tmp_path.iterdir()] == ["student"]
    assert Segmenter(model=tmp_path / "student").criteria == ("fine", "coarse")


def test_the_teacher_must_know_every_criterion(sample, tmp_path):
    with pytest.raises(InputError, match="teacher has no criterion fine"):
        distill(["fine"], teacher="fast", data_dir=sample, output=tmp_path)
