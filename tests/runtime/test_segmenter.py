import itertools
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import cws
from cws import Segmenter, Token
from cws.errors import InputError

TEXT = "列车准点到达终点站"


def test_criteria_differ(bundled):
    assert cws.cut("他来到了北京大学", "pku", bundled) == ["他", "来到", "了", "北京大学"]
    assert cws.cut("他来到了北京大学", "ctb", bundled) == ["他", "来到", "了", "北京", "大学"]


def test_tokens_are_ordinary_named_tuples(segmenter):
    tokens = segmenter.tokenize(" 早上   晚上 ")
    assert tokens == [Token("早上", 1, 3), Token("晚上", 6, 8)]
    assert {("早上", 1, 3): True}[tokens[0]]
    assert pickle.loads(pickle.dumps(tokens))[1].end == 8


def test_search_gives_known_words_inside_long_ones(segmenter):
    found = segmenter.cut_for_search("中华人民共和国")
    assert {"中华", "人民", "共和国"} <= set(found)
    assert not {"华人民", "民共"} & set(found)


def test_a_mistyped_criterion_lists_the_real_ones():
    with pytest.raises(InputError, match="'pkuu'; choose from pku, msr"):
        Segmenter("pkuu")


@pytest.mark.parametrize("wrong", ["模式".encode(), None, 7])
def test_only_strings_are_text(segmenter, wrong):
    with pytest.raises(TypeError, match="str"):
        segmenter.cut(wrong)
    with pytest.raises(TypeError, match="str"):
        list(segmenter.cut_many([wrong]))


def test_a_bare_string_is_not_a_batch(segmenter):
    with pytest.raises(TypeError, match="call cut"):
        segmenter.cut_many("明天见")


def test_batches_are_lazy_and_in_order(segmenter):
    endless = (f"第 {number} 号" for number in itertools.count())
    firsts = list(itertools.islice(segmenter.cut_many(endless, jobs=3), 30_000))
    assert firsts == [["第", str(number), "号"] for number in range(30_000)]
    assert list(segmenter.cut_many(["", " ", "\n"])) == [[], [], []]
    assert list(segmenter.cut_many([])) == []


def test_threads_may_share_a_segmenter_while_words_are_added(segmenter):
    expected = segmenter.cut(TEXT * 40)

    def work(number):
        segmenter.add_word(f"甲乙{number}丙")
        return segmenter.cut(TEXT * 40), segmenter.cut(f"甲乙{number}丙")

    with ThreadPoolExecutor(8) as pool:
        for number, results in enumerate(pool.map(work, range(200))):
            assert results == (expected, [f"甲乙{number}丙"])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_segmenter_travels_to_workers_with_its_words(method):
    segmenter = Segmenter("msr", "fast")
    segmenter.add_word("试松果")
    assert len(pickle.dumps(segmenter)) < 500
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.map(segmenter.cut, ["试试松果引擎"]) == [["试", "试松果", "引擎"]]


def test_segmenting_leaves_torch_and_logging_alone(python):
    program = (
        "import logging, sys, cws; light = 'numpy' not in sys.modules; cws.cut('下雨了')\n"
        "print(light, 'torch' in sys.modules, logging.root.level, logging.root.handlers)"
    )
    assert python("-c", program) == "True False 30 []\n"
