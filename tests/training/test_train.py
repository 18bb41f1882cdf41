import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from cws import Segmenter
from cws.corpora.corpus import find_corpora
from cws.errors import InputError
from cws.features.extraction import CHANNEL_MASK
from cws.model.tagger import StoredTagger
from cws.scoring import evaluate
from cws.tagging.recipe import DistillRecipe, Recipe
from cws.tagging.texts import read_gold
from cws.tagging.training import Course, train
from cws.text.alphabet import Alphabet, make_folds
from cws.training import loop
from cws.training.recipe import load_recipe
from cws.training.run import Run

MODELS = Path(__file__).parents[2] / "models"


@pytest.mark.parametrize(
    "shape",
    [{"arch": "parallel"}, {"arch": "stacked"}, {"arch": "skip"}, {"encoder": "window"}],
    ids=str,
)
def test_each_architecture_learns_both_criteria(trained, sample, shape):
    model = trained(**shape)
    for name, other in (("fine", "coarse"), ("coarse", "fine")):
        own, foreign = (
            evaluate(model, [name], criterion=criterion, data_dir=sample)[name].f1
            for criterion in (name, other)
        )
        assert own > max(0.9, foreign)


@pytest.mark.parametrize("arch", ["parallel", "stacked", "skip"])
def test_the_defaults_suit_small_corpora(real_data, tmp_path, arch):
    train(["wtb", "zx"], arch=arch, epochs=3, data_dir=real_data, output=tmp_path)
    assert evaluate(tmp_path, ["zx"], data_dir=real_data)["zx"].f1 > 0.85


def test_one_corpus_gives_a_plain_bilstm_crf(trained):
    weights = StoredTagger.load(trained(("fine",), arch="stacked")).weights
    assert not any("shared" in name for name in weights)


def test_the_adversary_acts_on_the_shared_layer(trained):
    with_it, without = (
        StoredTagger.load(trained(adversary_weight=weight, epochs=1)).weights
        for weight in (1.0, 1e-9)
    )
    name = "encoders.shared.lstm.weight_ih_l0"
    assert np.abs(with_it[name] - without[name]).mean() > 0.005


def test_the_paper_recipe_trains_on_stand_ins(sample, tmp_path):
    config = MODELS / "recipes" / "paper.toml"
    names = load_recipe(Recipe(), config).corpora
    for index, name in enumerate(names):
        shutil.copytree(sample / ("fine", "coarse")[index % 2], tmp_path / name)
    result = train(
        config=config, data_dir=tmp_path, output=tmp_path / "out", epochs=1, private_epochs=1
    )
    assert len(names) == 8
    assert tuple(result.dev_f1) == names
    assert min(result.dev_f1.values()) > 0.7


@pytest.mark.parametrize(
    "path", sorted(MODELS.glob("*/*.toml")), ids=lambda p: p.parent.name + p.stem
)
def test_every_shipped_recipe_is_valid(path):
    assert load_recipe(DistillRecipe(), path).corpora


def test_words_are_hidden_from_the_only_block_that_has_them(tmp_path):
    lines = ["我们 喜欢 唱歌"] * 100
    lines[5] = lines[99] = "我们 喜欢 跳舞"
    lines[50], lines[98] = "我们 喜欢 游泳", "我们 喜欢 滑雪"
    (tmp_path / "train.txt").write_text("\n".join(lines), "utf-8")
    alphabet, recipe = Alphabet(make_folds()), Recipe()
    gold = read_gold(find_corpora([f"own={tmp_path}"])[0], alphabet, recipe)
    lesson = Course(recipe, [gold], alphabet, "utf-8").lessons[0]
    patterns = np.append(lesson.train.features.patterns, lesson.dev.features.patterns)
    is_known = patterns.reshape(100, 7)[:, 4] & CHANNEL_MASK != 0
    assert len(lesson.dev) == 70
    assert np.flatnonzero(~is_known).tolist() == [50, 98]


@pytest.mark.parametrize("stage", ["all criteria", "coarse"])
def test_a_resumed_run_gives_the_same_model(sample, tmp_path, monkeypatch, stage):
    def interrupt(status):
        if status.stage == stage and status.done > 0.6:
            raise KeyboardInterrupt

    def run(name, **options):
        small = {"epochs": 2, "private_epochs": 1, "max_characters": 300, "data_dir": sample}
        return train(["fine", "coarse"], output=tmp_path / name, **small | options).folder

    whole = run("whole")
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(loop, "_MAX_CHECKPOINT_SHARE", 0.5)
    with pytest.raises(KeyboardInterrupt):
        run("resumed", observer=interrupt)
    with pytest.raises(InputError, match="--resume"):
        run("resumed")
    with pytest.raises(InputError, match="other options"):
        run("resumed", resume=True, seed=1)
    statuses = []
    resumed = run("resumed", resume=True, observer=statuses.append)
    assert (statuses[0].stage, statuses[0].done) != ("all criteria", 0)
    assert {p.name: p.read_bytes() for p in resumed.iterdir()} == {
        p.name: p.read_bytes() for p in whole.iterdir()
    }


def test_the_command_picks_a_new_folder_and_says_how_to_use_it(cli, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cws-model").mkdir()
    result = cli("train", "--corpora", f"mine={sample / 'fine' / 'train.txt'}", "--epochs", 2)
    command = shlex.split(result.stdout.rpartition("with: cws ")[2])
    assert "cws-model-2" in command
    assert cli(*command, stdin="今天天气很好").stdout == "今天 天气 很 好\n"
    assert str(sample) not in Path("cws-model-2/model.json").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "recipe", "message"),
    [
        (["--corpora", "fine,msr"], "", "cws corpora download msr"),
        (["--corpora", "empty=empty.txt"], "", "empty.txt"),
        (["--corpora", "fine", "--device", "cuda:99"], "", "--device cpu"),
        (["--corpora", "fine", "--output", "."], "", "already exists"),
        ([], "", "--corpora"),
        ([], "epoch = 3", "did you mean 'epochs'"),
        ([], "epochs = 'three'", "a whole number"),
        ([], "dropout = 2", "from 0 to 0.9"),
        ([], "arch = 'serial'", "parallel, stacked, skip"),
        ([], "epochs = ", "line 1"),
    ],
)
def test_mistakes_stop_before_any_work(
    cli, sample, tmp_path, monkeypatch, arguments, recipe, message
):
    monkeypatch.chdir(tmp_path)
    Path("empty.txt").write_text("\n")
    Path("recipe.toml").write_text(recipe)
    result = cli("train", "--data-dir", sample, "--config", "recipe.toml", *arguments)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr
    assert len([path for path in tmp_path.rglob("*") if path.is_file()]) == 2


def test_word_lists_and_vectors_reach_the_model(trained, tmp_path):
    (tmp_path / "words.txt").write_text("蓝鲸座 30\n", "utf-8")
    (tmp_path / "vectors.txt").write_text("天 9 9\n的 -9 -9\n", "utf-8")
    extras = {
        "word_lists": (str(tmp_path / "words.txt"),),
        "character_vectors": str(tmp_path / "vectors.txt"),
    }
    folder = trained(("fine",), epochs=1, learning_rate=1e-9, embedding_width=2, **extras)
    model = StoredTagger.load(folder)
    rows = model.weights["embedding.characters"][
        model.vocabulary.character_rows[[ord("天"), ord("的")]]
    ]
    assert rows[0] == pytest.approx(-rows[1], abs=1e-4)
    segmenter = Segmenter(model=folder)
    segmenter.add_word("大蓝鲸座")
    assert "蓝鲸座" in segmenter.cut_for_search("大蓝鲸座")
    assert model.spec.recipe["word_lists"] == ["words.txt"]


def test_a_corpus_too_small_to_hold_anything_out_gets_no_score(tmp_path):
    (tmp_path / "train.txt").write_text("今天 天气 很 好\n", "utf-8")
    result = train([f"tiny={tmp_path}"], output=tmp_path / "model", epochs=1)
    assert result.dev_f1 == {"tiny": None}


def test_two_runs_never_share_a_default_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = Run(None), Run(None)
    assert first.folder != second.folder
