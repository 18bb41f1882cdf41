import inspect
import io
import pickle
import subprocess
import sys

import jieba as real_jieba
import pytest

from cws import Segmenter
from cws.errors import InputError
from cws.integrations import jieba

TEXT = "他来到了北京大学， 研究生命起源"
ODD_WORD = "到了北"  # No model would choose it.
CALLS = [
    "cut",
    "cut_for_search",
    "tokenize",
    "add_word",
    "del_word",
    "suggest_freq",
    "load_userdict",
    "set_dictionary",
    "initialize",
    "setLogLevel",
    "enable_parallel",
    "disable_parallel",
    "enable_paddle",
]


@pytest.fixture
def tokenizer():
    return jieba.Tokenizer()


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jieba")
    (folder / "dict.txt").write_text("北京 5\n", encoding="utf-8")
    tokenizer = real_jieba.Tokenizer(str(folder / "dict.txt"))
    tokenizer.tmp_dir = str(folder)
    return tokenizer


@pytest.mark.parametrize("name", CALLS)
def test_signatures_are_jiebas(name):
    def parameters(module):
        found = inspect.signature(getattr(module, name)).parameters.values()
        return [(p.name, p.default) for p in found if p.kind != p.KEYWORD_ONLY]

    assert parameters(jieba) == parameters(real_jieba)


def test_calls_give_the_segmenters_words():
    words = Segmenter().cut(TEXT, keep_whitespace=True)
    assert jieba.lcut(TEXT) == list(jieba.cut(TEXT, HMM=False)) == words
    assert next(jieba.cut(TEXT)) == words[0]
    assert [TEXT[start:end] for _, start, end in jieba.tokenize(TEXT)] == words


@pytest.mark.parametrize("text", ["", " ", " a  b\t\r\n\n好\u3000\u3000c\xa0"])
def test_whitespace_comes_back_as_from_jieba(text, real):
    assert jieba.lcut(text) == real.lcut(text)
    assert jieba.lcut_for_search(text) == real.lcut_for_search(text)
    assert list(jieba.tokenize(text)) == list(real.tokenize(text))


def test_search_and_full_mode_add_inner_words(tokenizer):
    tokenizer.add_word("到了北京")
    tokenizer.add_word("了北")
    words = tokenizer.lcut_for_search(TEXT)
    assert {"到了北京", "了北", " "} <= set(words)
    assert "了北" not in tokenizer.lcut(TEXT)
    assert list(tokenizer.cut_for_search(TEXT)) == list(tokenizer.cut(TEXT, cut_all=True)) == words
    assert ("了北", 3, 5) in tokenizer.tokenize(TEXT, mode="search")
    with pytest.raises(InputError, match="default or search"):
        tokenizer.tokenize(TEXT, mode="serach")


def test_bytes_are_decoded():
    assert jieba.lcut(TEXT.encode()) == jieba.lcut(TEXT)


def test_undecodable_bytes_are_refused():
    with pytest.raises(InputError, match="decode them first"):
        jieba.lcut(b"\xff\xff")


def test_an_added_word_comes_out_until_deleted(tokenizer):
    tokenizer.add_word(" \n")
    tokenizer.add_word(ODD_WORD, freq="3", tag="n")
    assert ODD_WORD in tokenizer.lcut(TEXT)
    assert ODD_WORD in pickle.loads(pickle.dumps(tokenizer.lcut))(TEXT)
    assert ODD_WORD not in jieba.lcut(TEXT)
    tokenizer.del_word(ODD_WORD)
    assert ODD_WORD not in tokenizer.lcut(TEXT)


def test_del_word_splits_the_models_own_word(tokenizer):
    word = max(tokenizer.lcut(TEXT), key=len)
    tokenizer.del_word(word)
    assert word not in tokenizer.lcut(TEXT)


def test_suggest_freq_changes_nothing_unless_tuned(tokenizer):
    tokenizer.add_word(ODD_WORD, tokenizer.suggest_freq(ODD_WORD))
    assert tokenizer.suggest_freq(("到", "了北")) == 0
    assert ODD_WORD in tokenizer.lcut(TEXT)
    tokenizer.suggest_freq(("到", "了北"), tune=True)
    assert "/到/了北/" in "/".join(tokenizer.cut(TEXT))
    tokenizer.suggest_freq(ODD_WORD, True)
    assert ODD_WORD in tokenizer.lcut(TEXT)


def test_splitting_two_characters_leaves_their_neighbours_alone(tokenizer):
    text = "其中将有"
    before = tokenizer.lcut(text)
    tokenizer.suggest_freq(("中", "将"), True)
    assert tokenizer.lcut(text) == before
    assert tokenizer.lcut("中将") == ["中", "将"]


@pytest.mark.parametrize("source", [str, lambda path: path, "rb", "r"])
def test_a_short_dictionary_is_forced(source, tokenizer, tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes(f"\ufeff{ODD_WORD} 2 nz\r\n\r\n起源 0\n研究生命\t研 究生命".encode())
    if callable(source):
        tokenizer.load_userdict(source(path))
    else:
        with path.open(source, encoding=None if "b" in source else "utf-8") as file:
            tokenizer.load_userdict(file)
    words = tokenizer.lcut(TEXT)
    assert {ODD_WORD, "研", "究生命"} <= set(words)
    assert "起源" not in words


@pytest.mark.parametrize(
    ("n_entries", "soft", "is_forced"),
    [(1000, None, True), (1001, None, False), (1001, False, True), (1, True, False)],
)
def test_a_long_dictionary_is_soft(n_entries, soft, is_forced, tokenizer):
    spaced = "大学， 研究"  # Only force takes a word across whitespace.
    lines = [f"{spaced}\t9", *(f"词{number}" for number in range(1, n_entries))]
    tokenizer.load_userdict(io.StringIO("\n".join(lines)), soft=soft)
    assert (spaced in tokenizer.lcut(TEXT)) == is_forced


def test_a_faulty_dictionary_adds_nothing(tokenizer):
    with pytest.raises(InputError, match="line 2"):
        tokenizer.load_userdict(io.StringIO(f"{ODD_WORD}\n{'长' * 500}\n"))
    assert ODD_WORD not in tokenizer.lcut(TEXT)


def test_a_main_dictionary_is_soft(tmp_path):
    path = tmp_path / "dict.txt"
    path.write_text(f"{ODD_WORD} 5 n\n", encoding="utf-8")
    expected, initialized = Segmenter(), jieba.Tokenizer()
    expected.load_user_dict(path, soft=True)
    initialized.initialize(path)
    for tokenizer in (initialized, jieba.Tokenizer(path)):
        assert tokenizer.segmenter.__getstate__() == expected.__getstate__()


def test_what_is_left_out_says_so():
    with pytest.raises(AttributeError, match="for analyse, use jieba itself"):
        jieba.analyse.extract_tags(TEXT)


def test_it_is_silent_and_needs_no_host():
    program = (
        "import sys; from cws.integrations import jieba; jieba.setLogLevel(20); jieba.initialize();"
        "assert not {'jieba', 'spacy', 'sklearn', 'tokenizers', 'pyspark'} & set(sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
