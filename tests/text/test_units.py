"""What the rules keep whole or apart, under every criterion of both bundled models."""

import re

import numpy as np
import pytest

from cws import Segmenter
from cws.text.kinds import derive_kind_table, kind_table


def everywhere(model, text):
    return [Segmenter(name, model).tokenize(text) for name in Segmenter(model=model).criteria]


@pytest.mark.parametrize(
    ("before", "word", "after"),
    [
        ("详见", "https://example.org/a/b?id=7&x=y", "，谢谢"),
        ("详见", "https://example.org/a", "，2031年更新"),
        ("网址(", "http://example.org/Tea_(drink)", ")如上"),
        ("打开", "www.example.com/x?y=1", "。"),
        ("打开", "example.com/docs#top", "即可"),
        ("打开", "example.com:8080/a?b=1", "即可"),
        ("打开", "taobao.com?id=3", "即可"),
        ("会用", "Node.js", "/React"),
        ("", "Nike", "の"),
        ("等3", "-", "5天"),
        ("1.", "http://example.org", "."),
        ("请寄到", "help.desk42@example.com", "再等回复"),
        ("邮箱", "12345+tag@mail.example.cn", "。"),
        ("她常用", "Inkscape", "画草图"),
        ("这家", "café", "不错"),
        ("这家", "cafe\u0301", "不错"),
        ("他说", "don't", "就走了"),
        ("他说", "спасибо", "就走了"),
        ("他说", "안녕하세요", "就走了"),
        ("他说", "नमस्ते", "就走了"),
        ("连上", "Wi-Fi", "了"),
        ("我学", "C++", "三年了"),
        ("升级到", "QX-2.10.7", "之后"),
        ("我爱", "ChatGPT", "恤"),
        ("出发", "👩\u200d🚀", "加油"),
        ("加油", "💪🏽", "💪"),
        ("到🇨🇳", "🇸🇬", "了"),
        ("作者\u3000佚名", "(", "待考)"),
        ("作者\u3000佚名(待考", ")", ""),
        ("零宽", "\u200b", "空格"),
    ],
)
def test_is_a_word_of_its_own(bundled, before, word, after):
    expected = (word, len(before), len(before) + len(word))
    for tokens in everywhere(bundled, before + word + after):
        assert expected in tokens


@pytest.mark.parametrize(
    ("before", "unit", "after"),
    [
        ("货架7 ", "2.4", "米高"),
        ("截止日是", "2031/07/09", "当天"),
        ("管壁厚度不超过", "0.35", "mm"),
        ("湿度降到", "37.5", "%以下"),
        ("共", "1,234,567.89", "元"),
        ("共", "１２．５", "元"),
        ("约为", "6.02e+23", "个"),
        ("气温为", "-12", "度"),
        ("地址是", "0xFF3A", "处"),
        ("日期", "2031-07-09", "当天"),
        ("电话", "010-12345678", "转"),
        ("下午", "12:30", "开会"),
        ("葛", "城\U000e0100", "市"),
    ],
)
def test_is_never_cut(bundled, before, unit, after):
    inside = range(len(before) + 1, len(before) + len(unit))
    for tokens in everywhere(bundled, before + unit + after):
        assert not any(token.start in inside for token in tokens)


@pytest.mark.parametrize(("text", "word"), [("买了一件T恤。", "T恤"), ("去唱卡拉OK吧", "卡拉OK")])
def test_a_known_word_may_mix_scripts(segmenter, text, word):
    assert word in segmenter.cut(text)


@pytest.mark.parametrize("text", ["1,2,3", "20230105,199", "98，100", "3.5,100"])
def test_a_list_of_numbers_is_not_one_number(segmenter, text):
    assert set(re.split("[,，]", text)) <= set(segmenter.cut(f"依次是{text}。"))


def test_a_dash_in_a_title_is_not_a_sign(segmenter):
    segmenter.add_word("42码")
    assert segmenter.cut("黑色-42码") == ["黑色", "-", "42码"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("圖書館週末開放時間延長", "图书馆周末开放时间延长"),
        ("他穿著「藍色」的外套", "他穿着“蓝色”的外套"),
        ("ＧＤＰ增长７．５％，好！", "GDP增长7.5%,好!"),
        ("⼈民的⽣活", "人民的生活"),
    ],
)
def test_spellings_that_fold_alike_get_the_same_cuts(segmenter, one, other):
    assert np.array_equal(segmenter.spans(one), segmenter.spans(other))
    assert "".join(segmenter.cut(one)) == one


def test_the_stored_kinds_are_those_of_unicode():
    # Only long-assigned blocks are compared, so that a new Unicode version breaks nothing.
    for block in (slice(0, 0x530), slice(0x2000, 0x2070), slice(0x3000, 0xA000)):
        assert np.mean(derive_kind_table()[block] != kind_table()[block]) < 0.001
