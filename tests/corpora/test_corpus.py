import os
from pathlib import Path

import pytest

from cws.corpora.corpus import Corpus, find_corpora, installed_corpora
from cws.errors import InputError

SAMPLE = Path(__file__).parents[2] / "corpora" / "sample"
RAW = "今天天气很好，我们去公园散步。\n"


def read(tmp_path, text):
    (tmp_path / "mine.txt").write_text(text, encoding="utf-8")
    return list(Corpus("mine", train=tmp_path / "mine.txt").sentences("train"))


@pytest.mark.parametrize("split", ["train", "dev", "test"])
def test_the_sample_criteria_cut_the_same_text_differently(split):
    fine, coarse = (list(c.sentences(split)) for c in find_corpora(["fine", "coarse"], SAMPLE))
    assert list(map("".join, fine)) == list(map("".join, coarse))
    assert fine != coarse


def test_a_file_is_the_split_that_was_asked_for():
    (corpus,) = find_corpora([f"mine={SAMPLE / 'fine/dev.txt'}"], split="test")
    assert corpus == Corpus("mine", test=SAMPLE / "fine/dev.txt")


@pytest.mark.parametrize(
    ("items", "message"),
    [
        (["msr", "fine", "as", "pku"], "run: cws corpora download msr as pku --data-dir .*sample"),
        (["ckip"], "cws corpora import PATH --name ckip"),
        (["fine", "fine=elsewhere"], "named twice"),
        (["data/mine.txt"], "NAME=PATH"),
        (["mine=nowhere.txt"], "no file or folder nowhere.txt"),
        ([f"mine={SAMPLE}"], "has no train.txt in"),
        ([], "no corpus is named"),
    ],
)
def test_a_corpus_that_cannot_be_found_gets_the_next_step(items, message):
    with pytest.raises(InputError, match=message):
        find_corpora(items, SAMPLE)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        pytest.param("\n \n", "is empty", id="empty"),
        pytest.param(RAW * 3, "not segmented", id="raw"),
        pytest.param(f"新闻 {RAW}" * 3, "not segmented", id="raw with spaces"),
        pytest.param("你好\n谢谢\n", "no line has a space", id="word list"),
        pytest.param("我 来\n" * 1000 + RAW * 1000, "after sentence 1000", id="raw appended"),
        pytest.param("我/r 来到/v 北京/ns\n", "word/TAG", id="slash tags"),
        pytest.param("我_PN 来到_VV 北京_NR\n", "word/TAG", id="underscore tags"),
        pytest.param("1\t我\t_\tPN\n2\t来\t_\tVV\n", "CoNLL", id="conll"),
        pytest.param("我/ 来到/ 北京\n", "between its words", id="slashes"),
        pytest.param("北 B\n京 E\n好 S\n", "character and its tag", id="bmes"),
    ],
)
def test_other_text_is_refused_with_the_reason(tmp_path, text, reason):
    with pytest.raises(InputError, match=f"mine.txt.*{reason}"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "line", ["中华人民共和国 成立", "1 号 线 通车", "支持 TCP/IP 和 my_var 吗", "a\tb　c"]
)
def test_unusual_segmented_text_is_accepted(tmp_path, line):
    assert read(tmp_path, f"\n{line}\n") == [line.split()]


def test_no_real_corpus_is_refused():
    installed = installed_corpora() if "CWS_DATA" in os.environ else {}
    if not installed:
        pytest.skip("needs corpora in $CWS_DATA")
    for name, parts in installed.items():
        for split in set(parts) - {"words"}:
            (corpus,) = find_corpora([name], split=split)
            assert sum(1 for _ in corpus.sentences(split))
