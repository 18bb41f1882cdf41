import shutil

import numpy as np
import pytest

from cws import Segmenter
from cws.model.tagger import StoredTagger
from cws.scoring import evaluate
from cws.tagging.transferring import transfer

pytestmark = pytest.mark.usefixtures("trained")  # For its single thread.


@pytest.fixture(scope="module")
def odd_corpus(sample, tmp_path_factory):
    """A criterion that no corpus has: 的 joins the word before it. It has new characters too."""
    lines = (sample / "fine" / "train.txt").read_text("utf-8").replace(" 的", "的").splitlines()
    path = tmp_path_factory.mktemp("odd") / "train.txt"
    path.write_text("\n".join(f"{line} 㐀㐁㐂 㐃" for line in lines), "utf-8")
    return path


def test_a_frozen_transfer_learns_and_changes_nothing_else(bundled, odd_corpus, tmp_path):
    result = transfer([f"odd={odd_corpus}"], source=bundled, output=tmp_path, epochs=4)
    assert result.dev_f1["odd"] > result.dev_f1_before["odd"] + 0.05
    assert Segmenter("odd", tmp_path).cut("大学的学生㐀㐁㐂㐃") == [
        "大学的",
        "学生",
        "㐀㐁㐂",
        "㐃",
    ]

    old, new = StoredTagger.load(bundled), StoredTagger.load(tmp_path)
    for name, array in old.weights.items():
        assert np.array_equal(new.weights[name][: len(array)], array)
    text = odd_corpus.read_text("utf-8").replace(" ", "")
    for name in (None, *old.spec.names):
        before, after = (Segmenter(name, model) for model in (bundled, tmp_path))
        assert after.tokenize(text, search=True) == before.tokenize(text, search=True)


def test_a_known_criterion_is_retrained_in_place_any_number_of_times(trained, odd_corpus, tmp_path):
    source = model = trained(arch="parallel")
    for round_ in range(21):  # More rounds than there are lexicon flags.
        options = {"epochs": 1, "max_characters": 1000 if round_ == 20 else 40}
        model = transfer(
            [f"fine={odd_corpus}"], source=model, output=tmp_path / str(round_), **options
        ).folder
    text = odd_corpus.read_text("utf-8").replace(" ", "")
    assert Segmenter(model=model).criteria == ("fine", "coarse")
    assert Segmenter("fine", model).cut(text) != Segmenter("fine", source).cut(text)
    assert Segmenter("coarse", model).cut(text) == Segmenter("coarse", source).cut(text)


def test_fine_tuning_keeps_only_what_it_trained(cli, trained, odd_corpus, tmp_path):
    source = trained(arch="parallel")
    arguments = ["--corpora", f"odd={odd_corpus}", "--epochs", 2, "--output", tmp_path]
    assert "before" in cli("transfer", "--from", source, *arguments).stdout
    old, new = StoredTagger.load(source), StoredTagger.load(tmp_path)
    name = "encoders.shared.lstm.weight_ih_l0"
    assert new.spec.names == ("odd",)
    assert not np.array_equal(old.weights[name], new.weights[name])


def test_the_default_is_the_traditional_corpora_at_hand(cli, trained, sample, tmp_path):
    command = ["transfer", "--freeze-shared", "--from", trained(arch="parallel"), "--epochs", 1]
    command += ["--data-dir", tmp_path, "--output", tmp_path / "out"]
    assert "cws corpora download" in cli(*command).stderr
    for name in ("cityu", "msr"):
        shutil.copytree(sample / "fine", tmp_path / name)
    assert cli(*command).stdout.startswith("Adapting to the traditional-script corpora: cityu\n")
    assert Segmenter(model=tmp_path / "out").criteria == ("fine", "coarse", "cityu")


def test_the_source_is_never_overwritten(cli, trained, odd_corpus):
    source = trained(arch="parallel")
    result = cli("transfer", "--from", source, "--output", source, "--corpora", f"odd={odd_corpus}")
    assert "already exists" in result.stderr


@pytest.mark.parametrize(("name", "floor"), [("wtb", 0.885), ("zx", 0.955), ("medforum", 0.86)])
def test_transfer_to_real_corpora(real_data, tmp_path, name, floor):
    transfer([name], data_dir=real_data, output=tmp_path)
    assert evaluate(tmp_path, [name], data_dir=real_data)[name].f1 >= floor


@pytest.mark.parametrize("name", ["first", "second"])
def test_a_second_transfer_is_not_flattered_by_the_first_ones_words(tmp_path, name):
    rng = np.random.default_rng(0)
    rare = ("".join(map(chr, rng.integers(0x4E00, 0x5200, rng.integers(2, 5)))) for _ in range(600))
    corpus = tmp_path / "train.txt"
    corpus.write_text("".join(f"他 说 {next(rare)} {next(rare)} 。\n" for _ in range(300)), "utf-8")
    first = transfer([f"first={corpus}"], source="fast", output=tmp_path / "1", epochs=1)
    second = transfer([f"{name}={corpus}"], source=first.folder, output=tmp_path / "2", epochs=1)
    assert second.dev_f1_before[name] == pytest.approx(first.dev_f1["first"], abs=0.02)
