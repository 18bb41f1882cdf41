import json
import shutil
from pathlib import Path

import pytest

from cws import Segmenter
from cws.errors import ModelError
from cws.model.tagger import find_model

RELEASED = Path(__file__).parent / "released"


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(RELEASED / "format-1", tmp_path / "model"))


def edit_metadata(folder, change):
    metadata = json.loads((folder / "model.json").read_bytes())
    change(metadata)
    (folder / "model.json").write_text(json.dumps(metadata))


@pytest.mark.parametrize("model", sorted(RELEASED.iterdir()), ids=lambda path: path.name)
def test_every_released_format_still_opens(model):
    text = "王明是北京大学的学生。"
    assert " ".join(Segmenter("fine", model).cut(text)) == "王 明 是 北京 大学 的 学生 。"
    assert " ".join(Segmenter("coarse", model).cut(text)) == "王明 是 北京大学 的 学生 。"


def test_a_newer_format_asks_for_an_upgrade(folder):
    edit_metadata(folder, lambda metadata: metadata.update(format_version=99))
    with pytest.raises(ModelError, match=r"format 99.*upgrade"):
        Segmenter(model=folder)


@pytest.mark.parametrize("name", ["model.json", "weights.safetensors"])
def test_a_truncated_file_is_called_damaged(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-20])
    with pytest.raises(ModelError, match=f"damaged: {name}"):
        Segmenter(model=folder)


@pytest.mark.parametrize("key", ["embedding_width", "shared_width", "private_width"])
def test_weights_that_belie_their_description_never_reach_a_kernel(folder, key):
    edit_metadata(folder, lambda metadata: metadata["model"]["shape"].update({key: 48}))
    with pytest.raises(ModelError, match="damaged"):
        Segmenter(model=folder)


def test_a_missing_model_says_what_to_name(tmp_path):
    with pytest.raises(ModelError, match="choose base, fast"):
        Segmenter(model="bsae")
    with pytest.raises(ModelError, match="no model in"):
        Segmenter(model=tmp_path)


def test_a_model_holds_no_readable_words(folder):
    stored = b"".join(path.read_bytes() for path in folder.iterdir())
    assert not any("北京大学".encode(codec) in stored for codec in ("utf-8", "utf-32-le"))


def test_the_bundled_models_stay_small():
    base, fast = (
        sum(path.stat().st_size for path in find_model(name).iterdir()) for name in ("base", "fast")
    )
    assert base <= 25e6
    assert base + fast < 40e6
