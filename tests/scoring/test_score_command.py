import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from cws.cli import main

TEXTS = {
    "words": "王\n来到\n",
    "gold": "王　明　来到　[b]\n\n他　来到\n",
    "test": "王明 来到 [ b]\n\n他 来到\n",
}
needs_perl = pytest.mark.skipif(not shutil.which("perl"), reason="needs Perl")


def write(folder, encoding="utf-8", newline="\n", **changes):
    for name, text in (TEXTS | changes).items():
        (folder / name).write_text(text, encoding=encoding, newline=newline)
    return [folder / name for name in TEXTS]


def score(*arguments):
    return CliRunner().invoke(main, ["score", *map(str, arguments)])


def summary(text):
    return dict(line.split(":\t") for line in text.splitlines() if ":\t" in line)


@pytest.mark.parametrize("name", ["pku", "msr", "as", "cityu"])
def test_agrees_with_the_official_script(name):
    root = Path(os.environ.get("CWS_DATA", "")).parent
    if not (root / "scoring" / f"{name}.summary.txt").is_file():
        pytest.skip("needs the official results beside $CWS_DATA")
    words = root / f"icwb2/gold/{name}_training_words.utf8"
    (gold,) = root.glob(f"icwb2/gold/{name}_test*_gold.utf8")
    ours = summary(score(words, gold, root / f"scoring/{name}.output.txt").stdout)
    official = summary((root / f"scoring/{name}.summary.txt").read_text())
    assert list(ours) == list(official)
    for label in list(official)[4:]:
        assert float(ours[label]) == pytest.approx(float(official[label]), abs=0.00101), label


@pytest.mark.parametrize(
    ("encoding", "newline", "option"),
    [("utf-8-sig", "\r\n", "utf-8"), ("utf-16", "\r", "utf-8"), ("gb18030", "\n", "gb18030")],
)
def test_json_is_the_same_however_files_are_saved(tmp_path, encoding, newline, option):
    result = score(
        *write(tmp_path, encoding, newline), "--json", "--errors=1", "--encoding", option
    )
    figures = json.loads(result.stdout)
    assert (figures["f1"], figures["oov_recall"]) == (0.5, 1 / 3)
    assert figures["f1_interval"] == [0.25, 1.0]
    assert figures["errors"] == [{"gold": "王 明", "test": "王明", "count": 1}]


def test_errors_show_the_users_text_unchanged(tmp_path):
    assert score(*write(tmp_path), "--errors=5").stdout.endswith("1\t[b]\t[ b]\n")


def test_differing_text_warns_with_its_line(tmp_path):
    result = score(*write(tmp_path, test="王明 来到 [b]\n\n她 来到\n"))
    assert result.exit_code == 0
    assert "1 of 2 lines, first on line 3" in result.stderr


def test_unequal_line_counts_fail_in_one_line(tmp_path):
    result = score(*write(tmp_path, test="王明 来到 [b]\n"))
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "gold has 3 lines" in result.stderr


@needs_perl
def test_script_gets_the_three_files(tmp_path):
    files = write(tmp_path)
    (tmp_path / "my score").write_text('print join("|", @ARGV);')
    assert score(*files, "--script", tmp_path / "my score").stdout == "|".join(map(str, files))


@needs_perl
def test_a_failing_script_is_quoted(tmp_path):
    (tmp_path / "score").write_text('die "division by zero";')
    result = score(*write(tmp_path), "--script", tmp_path / "score")
    assert result.exit_code == 1
    assert "division by zero" in result.stderr


def test_script_without_perl_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    files = write(tmp_path)
    assert "needs Perl" in score(*files, "--script", files[0]).stderr
