import shutil

import pytest
from click.testing import CliRunner

from cws.cli import main
from cws.corpora.importing import import_corpora
from cws.errors import InputError

PLAIN = "北京 大学 #\n1 个\n"
CONLLU = (
    "# text = 北京大学#\n1-2\t北京大学\t_\t_\n1\t北京\t_\tPROPN\n2\t大学\t_\tNOUN\n2.1\t是\t_\t_\n"
    "3\t#\t_\tSYM\n\n1\t1\t_\tNUM\n2\t个\t_\tNOUN"
)
ICWB2 = {
    "icwb2/training/as_training.utf8": "我們　來\r\n",
    "icwb2/training/as_training.txt": "ignored",
    "icwb2/gold/as_testing_gold.utf8": "他　去\r\n",
    "icwb2/gold/as_training_words.utf8": "我們\n來\n",
    "icwb2/gold/pku_test_gold.utf8": "\ufeff你  好  \n\n",
    "icwb2/testing/pku_test.utf8": "你好\n",
    "icwb2/gold/._pku_test_gold.utf8": "ignored",
}
ICWB2_IMPORTED = {
    "as/train.txt": "我們 來\n",
    "as/test.txt": "他 去\n",
    "as/words.txt": "我們\n來\n",
    "pku/test.txt": "你 好\n",
}


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("CWS_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def save(tmp_path):
    def write(files, encoding="utf-8"):
        for name, text in files.items():
            (tmp_path / "mine" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "mine" / name).write_bytes(text.encode(encoding))
        return tmp_path / "mine"

    return write


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in files}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("news.txt", "北京\t大学　# \r\n\r\n1  个"),
        ("news.txt", "19980101-01-001-001/m [北京/ns 大学/n]nt #/w\n1/m 个/q\n"),
        ("news.wordpos", "北京_NR 大学_NN #_PU\n1_CD 个_M\n"),
        ("news.conllu", CONLLU),
        ("news.txt", CONLLU.replace("\n", "\n\n")),
        ("news.conll", "北京\tNR\n大学\tNN\n#\tPU\n\n1\tCD\n个\tM\n"),
    ],
)
def test_every_format_gives_the_same_corpus(save, data, name, text):
    import_corpora(save({name: text}) / name)
    assert contents(data) == {"news/train.txt": PLAIN}


def test_slashes_and_brackets_can_be_tagged_words(save, data):
    import_corpora(save({"train.txt": "[/w 1/2/m //w ]/w a_b/nx"}))
    assert contents(data) == {"mine/train.txt": "[ 1/2 / ] a_b\n"}


@pytest.mark.parametrize("archive", [None, "zip", "gztar", "bztar"])
def test_icwb2_as_a_folder_or_an_archive(save, data, archive):
    folder = save(ICWB2)
    import_corpora(shutil.make_archive(folder, archive, folder) if archive else folder)
    assert contents(data) == ICWB2_IMPORTED


def test_name_picks_one_corpus_of_several(save, data):
    import_corpora(save(ICWB2), name="pku")
    assert list(contents(data)) == ["pku/test.txt"]
    with pytest.raises(InputError, match="holds as, pku"):
        import_corpora(save(ICWB2), name="msr")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_sighan_2008(save, data, encoding):
    files = {"ckip_train_utf16.seg": PLAIN, "ckip_truth_utf16.seg": "他 去"}
    import_corpora(save(files | {"ckip_test_utf16.seg": "他去"}, encoding))
    assert contents(data) == {"ckip/train.txt": PLAIN, "ckip/test.txt": "他 去\n"}


def test_nlpcc_2016(save, data):
    names = "nlpcc2016-word-seg-train.dat", "nlpcc2016-wordseg-dev.dat"
    import_corpora(save(dict.fromkeys(names, PLAIN)))
    assert contents(data) == {"weibo/train.txt": PLAIN, "weibo/dev.txt": PLAIN}


def test_a_treebanks_raw_text_is_passed_over(save, data):
    import_corpora(save({"zh-ud-dev.conllu": CONLLU, "zh-ud-dev.txt": "北京大学"}), name="ud")
    assert contents(data) == {"ud/dev.txt": PLAIN}


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"train.txt": PLAIN, "test.txt": "今天天气很好"}, {}, "test.txt is not segmented"),
        (ICWB2 | {"z/zx_training.utf8": ""}, {}, "zx_training.utf8 is empty"),
        ({"train.conllu": CONLLU + "\n断行"}, {}, "line 10: not a CoNLL row"),
        ({"train1.txt": PLAIN}, {}, "no file with train, dev or test"),
        ({"a.train": PLAIN, "b.train": PLAIN}, {}, "both .* look like the train file"),
        ({"train.txt": PLAIN}, {"name": "../up"}, "not a corpus name"),
        ({"train.txt": PLAIN}, {"split": "test"}, "single file"),
    ],
)
def test_a_refused_import_leaves_nothing(save, data, files, options, message):
    with pytest.raises(InputError, match=message):
        import_corpora(save(files), **options)
    assert not list(data.glob("*"))


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_a_truncated_archive_is_named(save, kind):
    folder = save(ICWB2)
    archive = folder.parent / shutil.make_archive(folder, kind, folder)
    archive.write_bytes(archive.read_bytes()[:150])
    with pytest.raises(InputError, match="is damaged"):
        import_corpora(archive)


def test_files_are_added_but_replaced_only_by_force(save, data):
    folder = save({"train.txt": PLAIN, "new.txt": "他 去"}, "gb18030")

    def run(file, *options):
        arguments = [str(folder / file), "--name=mine", "--encoding=gb18030", *options]
        return CliRunner().invoke(main, ["corpora", "import", *arguments])

    assert run("train.txt").exit_code == run("new.txt", "--split=test").exit_code == 0
    assert "--force" in run("new.txt").stderr
    assert contents(data) == {"mine/train.txt": PLAIN, "mine/test.txt": "他 去\n"}
    run("new.txt", "--force")
    assert contents(data)["mine/train.txt"] == "他 去\n"


def test_list_shows_the_catalogue_and_what_is_installed(save):
    import_corpora(save({"train.txt": PLAIN, "Dev.TXT": PLAIN}))
    lines = CliRunner().invoke(main, ["corpora", "list"]).stdout.splitlines()[3:]
    rows = {name: cells for name, *cells in map(str.split, lines)}
    assert rows["mine"] == ["train", "dev", "yours"]
    assert (rows["msr"][:2], rows["ncc"][:2]) == (["-", "download"], ["-", "import"])
