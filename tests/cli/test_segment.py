import json
import os
import subprocess
import sys

import pytest

import cws
from cws.files import reading

TEXT = "臺灣的夜市很熱鬧\n\n濕度降到37.5%以下\n"
COMMAND = [sys.executable, "-m", "cws", "segment"]


def expected(text, delimiter=" "):
    return "".join(delimiter.join(cws.cut(line)) + "\n" for line in text.split("\n")[:-1])


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "input.txt"
    path.write_bytes(TEXT.encode())
    return path


def test_files_and_standard_input_give_a_line_for_each_line(cli, path):
    assert cli("segment", path, path).stdout == 2 * expected(TEXT)
    assert cli("segment", "--delimiter", "／|", stdin=TEXT[:-1]).stdout == expected(TEXT, "／|")
    assert cli("segment", stdin="").stdout == ""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_byte_order_marks_and_line_ends_change_nothing(cli, encoding, line_end):
    text = "\ufeff" * encoding.endswith("be") + TEXT.replace("\n", line_end)
    assert cli("segment", stdin=text.encode(encoding)).stdout == expected(TEXT)


def test_only_real_line_ends_end_a_line(cli):
    assert cli("segment", stdin="甲\u2028乙\x0b丙\x85丁\x0c\n").stdout == "甲 乙 丙 丁\n"


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [("gbk", "gbk", "模式\n"), ("GB18030", "gb18030", "𠮷祥\n"), ("big5", "big5hkscs", "佢嘅書\n")],
)
def test_a_named_encoding(cli, label, codec, text):
    assert cli("segment", "--encoding", label, stdin=text.encode(codec)).stdout == expected(text)


@pytest.mark.parametrize("name", ["pku", "msr", "as", "cityu"])
def test_the_bakeoff_files_in_their_own_encodings(cli, real_data, name):
    label = "gbk" if name in ("pku", "msr") else "big5"
    legacy = real_data.parent / "icwb2" / "testing" / f"{name}_test.txt"
    result = cli("segment", "--model", "fast", "--encoding", label, legacy)
    assert result.stderr == ""
    assert result.stdout.count("\n") == len(legacy.with_suffix(".utf8").read_bytes().splitlines())


@pytest.mark.parametrize("role", [[], ["--user-dict"]])
def test_undecodable_input_names_the_file_the_line_and_the_option(cli, tmp_path, role):
    path = tmp_path / "big5.txt"
    path.write_bytes(b"a\r\n" * 200_000 + "夜市\n".encode("big5"))
    result = cli("segment", "--output", tmp_path / "out.txt", *role, path, stdin="")
    assert result.exit_code == 1
    assert result.stderr.count("\n") == 1
    assert all(part in result.stderr for part in ("big5.txt", "line 200001", "--encoding"))
    assert list(tmp_path.iterdir()) == [path]


def test_an_endless_line_is_refused(cli, monkeypatch):
    monkeypatch.setattr(reading, "MAX_LINE_LENGTH", 1000)
    assert "line 2: longer than 1,000" in cli("segment", stdin="好\n" + "长" * 2000).stderr


@pytest.mark.parametrize("search", [False, True])
def test_jsonl_has_offsets_and_keeps_text_as_text(cli, search):
    lines = ['他说"a\\b"\x00\x1b 𠮷é中华人民共和国', "", "长" * 1200]
    output = cli("segment", "--format", "jsonl", *["--search"] * search, stdin="\n".join(lines))
    assert [json.loads(row) for row in output.stdout.splitlines()] == [
        {"tokens": [token._asdict() for token in cws.Segmenter().tokenize(line, search=search)]}
        for line in lines
    ]


def test_jobs_change_nothing(cli, tmp_path):
    (tmp_path / "words.txt").write_text("音洗涤\n", "utf-8")
    text = "".join(f"开启静音洗涤模式{number}\n" for number in range(60_000))
    one, three = (
        cli("segment", "--user-dict", tmp_path / "words.txt", "--jobs", jobs, stdin=text).stdout
        for jobs in (1, 3)
    )
    assert one == three
    assert one.count(" 音洗涤 ") == 60_000


def test_the_output_may_be_the_input(cli, path):
    path.chmod(0o600)
    cli("segment", path, "--output", path)
    assert path.read_text("utf-8") == expected(TEXT)
    assert path.stat().st_mode & 0o777 == 0o600


def test_the_locale_does_not_matter(python, path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert python(*COMMAND[1:], path, "-", stdin=TEXT.encode(), **ascii_only) == 2 * expected(TEXT)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_program_gets_each_answer_at_once_and_may_hang_up(jobs):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "--jobs", jobs], bufsize=0, **pipes) as process:
        for line in ("\n", "周末去爬山\n"):
            process.stdin.write(line.encode())
            assert process.stdout.readline().decode() == expected(line)
        process.stdout.close()
        process.stdin.write("再见\n".encode())
        process.wait(60)
        assert process.stderr.read() == b""


def test_it_runs_where_no_cache_can_be_written(python, tmp_path):
    # Permissions do not bind root, so numba is left with one place to try, and that is unusable.
    blocked = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserWideCacheLocator",
        "HOME": os.devnull,
        "XDG_CACHE_HOME": os.devnull,
        "TMPDIR": str(tmp_path),
    }
    assert python(*COMMAND[1:], stdin=TEXT.encode(), **blocked) == expected(TEXT)
    assert list(tmp_path.iterdir()) == []


def test_a_dictionary_may_have_its_own_encoding(cli, tmp_path):
    (tmp_path / "words.txt").write_text("朵酥饼\n", "utf-8")
    arguments = ["--encoding", "cp936", "--dict-encoding", "utf-8"]
    arguments += ["--user-dict", tmp_path / "words.txt"]
    assert cli("segment", *arguments, stdin="云朵酥饼".encode("gbk")).stdout == "云 朵酥饼\n"


def test_naming_standard_output_keeps_what_it_appends_to(path, tmp_path):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("ab") as stream:
        subprocess.run([*COMMAND, path, "--output", "/dev/stdout"], stdout=stream, check=True)
    assert log.read_text("utf-8") == "earlier\n" + expected(TEXT)
