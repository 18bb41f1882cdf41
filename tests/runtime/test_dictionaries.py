import itertools

import pytest

import cws
from cws import Segmenter
from cws.dictionary.files import Entry, parse_entries
from cws.dictionary.soft import GENERAL_DICTIONARY_SIZE
from cws.errors import InputError

NOVEL = ["云朵酥", "星砂糖", "月光茶", "松果派", "雪顶咖"]
NOVEL += ["风铃饼", "蓝莓冻", "小火车", "大白鹅", "跳跳豆"]


def n_found(segmenter):
    return sum(word in segmenter.cut(f"他买了{word}就走了") for word in NOVEL)


def with_words(*words, soft=False):
    segmenter = Segmenter()
    for word in words:
        segmenter.add_word(word, soft=soft)
    return segmenter


@pytest.mark.parametrize(
    ("text", "word"),
    [
        (" 溶液\ufffd变成浅蓝色", "浅蓝色"),
        ("我们在𠮷祥㐀舍门口集合", "𠮷祥㐀舍"),
        ("回了个[狗头]和#周末去哪#", "[狗头]"),
        ("回了个[狗头]和#周末去哪#", "#周末去哪#"),
        ("新款Aero Max 2很轻", "Aero Max 2"),
        ("慢慢来吧", "慢慢来吧"),
        ("他说你好，世界就走了", "你好，世界"),
        ("他来到了北京", "到了北"),
        ("中华人民", "华"),
    ],
)
def test_a_forced_word_comes_out_whole(text, word):
    start = text.index(word)
    assert (word, start, start + len(word)) in with_words(word).tokenize(text)


def test_the_leftmost_then_the_longest_match_wins_in_any_order():
    for words in itertools.permutations(["火", "车票已经", "火车票", "火车"]):
        assert with_words(*words).cut("火车票已经售完")[0] == "火车票"


def test_a_match_must_not_break_a_unit():
    text = "用Inkscape画了3.14米"
    assert with_words("Ink", "scape画", "14米").cut(text) == cws.cut(text)


def test_forced_words_match_across_scripts_but_not_across_digits():
    segmenter = with_words("图书馆周", "第5号线")
    assert segmenter.cut("圖書館週末")[0] == "圖書館週"
    assert "第6号线" not in segmenter.cut("第6号线")


def test_words_affect_neither_other_texts_nor_other_segmenters():
    before = cws.cut("买了蓝莓汽水糖")
    segmenter = with_words("莓汽水")
    assert "莓汽水" in segmenter.cut("买了蓝莓汽水糖")
    assert segmenter.cut("仓库管理员正在清点货物") == cws.cut("仓库管理员正在清点货物")
    assert Segmenter().cut("买了蓝莓汽水糖") == cws.cut("买了蓝莓汽水糖") == before


def test_the_latest_instruction_for_a_word_holds():
    segmenter = Segmenter()
    for pieces in (["北", "京大学"], ["北京大", "学"]):
        segmenter.split_word("北京大学", pieces)
        assert segmenter.cut("在北京大学") == ["在", *pieces]
    segmenter.add_word("北京大学")
    assert segmenter.cut("在北京大学") == ["在", "北京大学"]
    segmenter.split_word("北京大学")
    assert segmenter.cut("在北京大学") == ["在", "北京", "大学"]


def test_an_unnamed_split_leaves_units_whole():
    segmenter = Segmenter()
    segmenter.split_word("iPhone")
    assert segmenter.cut("iPhone") == ["iPhone"]
    segmenter.split_word("green tea")
    assert segmenter.cut("green tea") == ["green", "tea"]


@pytest.mark.parametrize("word", ["", " ", "甲\n乙", "长" * 201])
def test_an_impossible_word_is_refused(word):
    segmenter = Segmenter()
    with pytest.raises(ValueError, match="give"):
        segmenter.add_word(word)
    assert segmenter.cut("今天有雨") == cws.cut("今天有雨")


def test_a_soft_word_informs_without_overruling():
    assert n_found(with_words(*NOVEL, soft=True)) >= n_found(Segmenter()) + 3
    assert with_words("国人", soft=True).cut("中国人民") == ["中国", "人民"]


def test_a_general_dictionary_leaves_known_words_to_the_criterion():
    pairs = itertools.product(map(chr, range(0x3400, 0x3500)), repeat=2)
    filler = map(
        "".join, itertools.islice(pairs, GENERAL_DICTIONARY_SIZE + 5000)
    )  # Some fold alike.
    known = ["北京大学", "一个", "这个", "不是", "第一", "一些", "不能", "两个", "很多", "一下"]
    text = "这个不是第一个，很多人不能去北京大学，两个人看了一下，买了一些"
    segmenters = [Segmenter(name) for name in Segmenter().criteria]

    def cuts_with(words):
        for segmenter, word in itertools.product(segmenters, words):
            segmenter.add_word(word, soft=True)
        return [segmenter.cut(text) for segmenter in segmenters]

    before = cuts_with([])
    assert cuts_with(known) != before
    assert cuts_with(filler) == before


@pytest.mark.parametrize(
    ("line", "entry"),
    [
        ("星砂糖", Entry("星砂糖")),
        ("星砂糖 40", Entry("星砂糖", 40)),
        ("月光茶 12 n", Entry("月光茶", 12)),
        ("月光茶 nz", Entry("月光茶")),
        ("Edu Trust认证 2000", Entry("Edu Trust认证", 2000)),
        ("New York 100 ns", Entry("New York", 100)),
        ("C++ n", Entry("C++")),
        ("机器学习,10", Entry("机器学习", 10)),
        ("机器学习 0.5", Entry("机器学习", 1)),
        ("小米 pro", Entry("小米 pro")),
        ("vitamin c", Entry("vitamin c")),
        ("中将 0", Entry("中将", 0)),
        ("苹果\t0", Entry("苹果")),
        ("green tea", Entry("green tea")),
        ("Aero Max 2", Entry("Aero Max 2")),
        ("iPhone 15\t", Entry("iPhone 15")),
        ("月光茶\t12\tn", Entry("月光茶", 12)),
        ("北京大学\t北京 大学", Entry("北京大学", None, ("北京", "大学"))),
    ],
)
def test_dictionary_lines(line, entry):
    assert list(parse_entries(["", line, " "], "words")) == [entry]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_dictionary_file_as_people_save_it(tmp_path, encoding):
    path = tmp_path / "words.txt"
    path.write_bytes("砂糖配 40\r\n\r\n光茶 12 n\r\n".encode(encoding))
    segmenter = Segmenter()
    segmenter.load_user_dict(path)
    assert segmenter.cut("星砂糖配月光茶") == ["星", "砂糖配", "月", "光茶"]


def test_a_faulty_file_names_its_line_and_adds_nothing(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("到了北\n北京大学\t北京 小学\n", "utf-8")
    segmenter = Segmenter()
    with pytest.raises(InputError, match=r"words\.txt, line 2: .* does not spell"):
        segmenter.load_user_dict(path)
    assert "到了北" not in segmenter.cut("他来到了北京")
