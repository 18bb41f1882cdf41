"""Floors for the bundled models on the real corpora."""

from importlib.resources import files
from statistics import fmean

from cws import Segmenter
from cws.corpora.corpus import find_corpora
from cws.scoring import evaluate, evaluate_corpus

FLOORS = {"pku": 96.0, "msr": 96.8, "as": 94.8, "cityu": 95.6, "ctb": 96.4, "sxu": 96.6}


def f1(segmenter, name, data):
    return 100 * evaluate_corpus(segmenter.cut_many, find_corpora([name], data)[0]).f1


def test_base(real_data):
    scores = evaluate("base", list(FLOORS), data_dir=real_data)
    assert [name for name, floor in FLOORS.items() if 100 * scores[name].f1 < floor] == []


def test_fast(real_data):
    scores = evaluate("fast", list(FLOORS), data_dir=real_data)
    assert fmean(score.f1 for score in scores.values()) >= 0.951


def test_a_general_dictionary_does_no_harm(real_data):
    segmenter = Segmenter("pku")
    before = f1(segmenter, "pku", real_data)
    segmenter.load_user_dict(files("jieba") / "dict.txt", soft=True)
    assert f1(segmenter, "pku", real_data) > before - 0.3


def test_a_domain_dictionary_helps(real_data):
    segmenter = Segmenter("ctb")
    before = f1(segmenter, "zx", real_data)
    for word in set((real_data / "zx" / "train.txt").read_text("utf-8").split()):
        segmenter.add_word(word, soft=True)
    assert f1(segmenter, "zx", real_data) >= before + 2
