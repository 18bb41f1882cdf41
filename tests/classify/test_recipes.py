from pathlib import Path

import pytest

from cws import classify, stance
from cws.errors import InputError
from cws.training.recipe import load_recipe


@pytest.mark.parametrize(
    ("recipe", "key", "value"),
    [
        (classify.Recipe, "method", "ASP"),
        (classify.Recipe, "encoder", "LSTM"),
        (classify.Recipe, "epochs", True),
        (stance.Recipe, "variant", "Adversarial"),
    ],
)
def test_a_mistyped_choice_is_refused_in_python_too(recipe, key, value):
    with pytest.raises(InputError, match=f"{key} is {value!r}; it must be"):
        recipe(**{key: value})


def test_a_path_is_held_as_text():
    assert classify.Recipe(embeddings=Path("v.txt")).embeddings == "v.txt"


def test_a_file_may_rely_on_an_option(tmp_path):
    (tmp_path / "r.toml").write_text("reversal = false")
    recipe = load_recipe(classify.Recipe(), tmp_path / "r.toml", purify=True)
    assert recipe == classify.Recipe(purify=True, reversal=False)


def test_a_file_in_another_encoding_gets_advice_that_works(tmp_path):
    (tmp_path / "r.toml").write_bytes("# 配方".encode("gbk"))
    with pytest.raises(InputError, match="save the file as UTF-8"):
        load_recipe(classify.Recipe(), tmp_path / "r.toml")
