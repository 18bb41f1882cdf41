import numpy as np
import pytest

from cws import Segmenter
from cws.discovery import discover, ranking
from cws.discovery.statistics import find_candidates
from cws.errors import InputError

FRAMES = [
    "{}走进了房间。",
    "大家都看着{}。",
    "这是{}的剑。",
    "{}笑了。",
    "他和{}一起回家。",
    "于是{}说道。",
]


@pytest.fixture
def novel(tmp_path):
    path = tmp_path / "novel.txt"
    lines = [frame.format(name) for frame in FRAMES for name in ("夔牛", "陆雪琪")]
    path.write_text("\n".join(lines * 3), "utf-8")
    return path


def test_the_statistics_are_those_of_a_plain_count():
    text = " 甲乙丙 丁甲乙丙 甲乙丁 丁甲乙 "
    symbols = np.array([ord(character) for character in text], np.int32)
    cuts = np.ones(len(text), bool)
    cuts[2] = False  # The first 甲乙 is one word.
    pairs = next(find_candidates(symbols, symbols != 32, cuts))
    assert [text[start : start + 2] for start in pairs.first_starts] == ["甲乙"]
    assert (pairs.counts[0], pairs.whole_shares[0], pairs.cohesions[0]) == (4, 0.25, 1)
    assert pairs.varieties[0] == pytest.approx(1 - 2 / 12)


def test_names_are_found_but_not_known_words_or_fragments(novel):
    found = {word: count for word, count, _ in discover([novel], criterion="ctb")}
    assert found["夔牛"] == found["陆雪琪"] == 18
    assert not {"房间", "陆雪", "雪琪", "琪的"} & set(found)


def test_the_list_loads_as_a_dictionary(cli, novel, tmp_path):
    cli("discover", novel, "--criterion", "ctb", "--output", tmp_path / "words.txt")
    segmenter = Segmenter("ctb")
    segmenter.load_user_dict(tmp_path / "words.txt", soft=True)
    assert "夔牛" in segmenter.cut("他和夔牛一起回家")


def test_the_text_is_never_overwritten(cli, novel):
    before = novel.read_bytes()
    assert cli("discover", novel, "--output", novel).exit_code == 1
    assert novel.read_bytes() == before


def test_an_empty_file_has_no_words(tmp_path):
    (tmp_path / "empty.txt").touch()
    assert discover([tmp_path / "empty.txt"]) == []


def test_too_much_text_is_refused(novel, monkeypatch):
    monkeypatch.setattr(ranking, "MAX_CHARACTERS", 100)
    with pytest.raises(InputError, match="give a sample"):
        discover([novel])
