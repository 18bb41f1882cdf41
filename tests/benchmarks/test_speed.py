"""Runs the speed benchmark on the sample corpus. No test here depends on a real time."""

import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner, Result

from benchmarks.speed.__main__ import main
from benchmarks.speed.processes import Process, measure
from benchmarks.speed.report import report
from benchmarks.speed.results import Results, Section
from benchmarks.speed.sections.calls import CALL_SPEED, QUERIES, SENTENCES
from benchmarks.speed.sections.command_line import projected_seconds, segment_command
from benchmarks.speed.systems import JIEBA, Jieba
from benchmarks.speed.texts import Texts
from cws.corpora.corpus import find_corpora
from cws.errors import CwsError
from cws.scoring.evaluate import evaluate

SAMPLE = Path(__file__).parents[2] / "corpora" / "sample"
(FINE,) = find_corpora(["fine"], SAMPLE)
# Each of these costs a second in every new process, so they skip the sections that start many.
SLOW_STARTERS = ("--without", "THULAC", "--without", "jieba_fast", "--without", "cws fast")


def run(output: Path, *arguments: str) -> Result:
    corpora = ["--data-dir", str(SAMPLE), "--corpora", "fine,coarse", "--text", "fine"]
    sizes = ["--rounds=1", "--turn-seconds=0.001", "--file-rounds=1", "--file-mb=0.02"]
    options = [*corpora, *sizes, "--dictionary-words=50", "--output", str(output), *arguments]
    return CliRunner().invoke(main, options, catch_exceptions=False)


def cells(markdown: str, title: str, label: str) -> dict[str, str]:
    """The row that starts with `label`, in the table headed `title`, by column."""
    (table,) = (block for block in markdown.split("\n\n") if block.startswith(f"| {title} |"))
    header, _, *rows = ([c.strip() for c in line.split("|")[1:-1]] for line in table.splitlines())
    (row,) = (row for row in rows if row[0].startswith(label))
    return dict(zip(header[1:], row[1:], strict=True))


@pytest.fixture(scope="module")
def output(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("speed")
    for arguments in (
        ("--only", "accuracy,calls", "--fast", "base"),
        ("--only", "dictionary,files,start-up", *SLOW_STARTERS),
    ):
        result = run(folder, *arguments)
        assert result.exit_code == 0, result.output
    return folder


@pytest.fixture(scope="module")
def markdown(output: Path) -> str:
    return run(output, "--report-only").stdout


def test_f1_is_that_of_cws_evaluate(markdown: str) -> None:
    scores = evaluate("base", ["fine", "coarse"], criterion="pku", data_dir=SAMPLE)
    assert cells(markdown, "Word F1", "fine")["cws base"] == f"{100 * scores['fine'].f1:.2f}"
    mean = 50 * (scores["fine"].f1 + scores["coarse"].f1)
    assert cells(markdown, "Word F1", "mean")["cws base"] == f"{mean:.2f}"


@pytest.mark.parametrize(
    ("name", "module", "origin"),
    [
        ("jieba", "jieba", "stock"),
        ("jieba_fast", "jieba_fast", "stock"),
        ("rjieba", "rjieba", "stock"),
        ("THULAC", "thulac", "stock"),
        ("LTP", "ltp_extension", "retrained"),
    ],
)
def test_an_installed_peer_is_described_scored_and_timed(
    markdown: str, name: str, module: str, origin: str
) -> None:
    if importlib.util.find_spec(module) is None:
        pytest.skip(f"{module} is not installed")
    (description,) = (line for line in markdown.splitlines() if line.startswith(f"- **{name}**"))
    assert origin in description
    assert float(cells(markdown, "Word F1", "fine")[name]) > 60
    assert cells(markdown, CALL_SPEED, SENTENCES)[name]


def test_separate_runs_merge_and_admit_that_their_models_differed(markdown: str) -> None:
    assert cells(markdown, CALL_SPEED, "`cut_for_search`")["cws fast"].endswith("x)")
    assert "**Only accuracy, calls**" in markdown
    assert "A file of 0.02 MB" in markdown
    assert "50 entries" in markdown


def test_only_the_section_left_out_is_not_measured(markdown: str) -> None:
    for subject in ("weakest call", "weakest dictionary", "weakest file", "time to the first"):
        assert cells(markdown, "", f"cws base, {subject}")["Measured"].endswith("x")
    assert cells(markdown, "", "cws base, first run ever")["Measured"] == "not measured"


def test_the_plot_is_a_png(output: Path, tmp_path: Path) -> None:
    pytest.importorskip("matplotlib")
    run(output, "--report-only", "--plot", str(tmp_path / "speed.png"))
    assert (tmp_path / "speed.png").read_bytes().startswith(b"\x89PNG")


def test_targets_are_judged_on_ratios() -> None:
    table = {
        SENTENCES: {"cws base": 3.0, "jieba": 0.5, "jieba_fast": 2.0},
        QUERIES: {"cws base": 0.5, "jieba": 0.25},
        "`tokenize`": {"cws base": 1.2, "jieba": 0.5},
        "`cut_for_search`": {"cws base": 1.0, "jieba": 0.2},
    }
    text = report(Results(sections={"calls": Section({CALL_SPEED: table}, "")}))
    for subject, measured, verdict in (
        ("`cut` a sentence, against jieba_fast", "1.50x", "**no**"),
        ("`cut` a sentence, against LTP", "not measured", ""),
        (QUERIES, "2.00x", "yes"),
        ("weakest call (`tokenize`)", "0.40x", "**no**"),
    ):
        row = cells(text, "", f"cws base, {subject}")
        assert (row["Measured"], row["Met"]) == (measured, verdict)
    assert cells(text, CALL_SPEED, SENTENCES)["cws base"] == "3.00 (6.0x)"


def test_scaling_up_a_prefix_counts_start_up_once() -> None:
    assert projected_seconds(prefix_seconds=3, start_seconds=1, scale=50) == 1 + 2 * 50


def test_a_small_file_is_a_prefix_of_a_large_one_and_repeats_no_line(tmp_path: Path) -> None:
    small, large = tmp_path / "small", tmp_path / "large"
    Texts([FINE]).write_file(small, 2_000)
    Texts([FINE]).write_file(large, 20_000)
    assert large.read_bytes().startswith(small.read_bytes())
    lines = small.read_bytes().splitlines()
    assert len(set(lines)) == len(lines) > 10


def test_the_peer_script_writes_the_jsonl_that_cws_does(tmp_path: Path) -> None:
    path = tmp_path / "line.txt"
    path.write_text("我们学习\n", encoding="utf-8")
    command = segment_command(Jieba(JIEBA, "jieba"), FINE, path, "jsonl")
    written = subprocess.check_output([sys.executable, *command.arguments])
    assert json.loads(written) == {
        "tokens": [{"word": "我们", "start": 0, "end": 2}, {"word": "学习", "start": 2, "end": 4}]
    }


def test_peak_memory_is_the_new_process_s_own() -> None:
    idle = measure(Process(["-c", "pass"]))
    busy = measure(Process(["-c", "b'x' * 50_000_000"]))
    assert 40 < busy.megabytes - idle.megabytes < 60


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="this system cannot pin")
def test_a_process_gets_one_core_and_a_terminal_on_request() -> None:
    code = "import os, sys; print(len(os.sched_getaffinity(0)), os.isatty(2), file=sys.stderr)"
    assert measure(Process(["-c", code])).messages == "1 False"
    assert measure(Process(["-c", code]), on_terminal=True).messages == "1 True"


def test_a_failed_process_gives_no_figure() -> None:
    with pytest.raises(CwsError, match="ZeroDivisionError"):
        measure(Process(["-c", "1 / 0"]))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--only", "cals"], "'calls'"),
        (["--without", "jeiba"], "choose from"),
        (["--report-only"], "no results"),
    ],
)
def test_a_mistake_is_explained(tmp_path: Path, arguments: list[str], message: str) -> None:
    result = run(tmp_path, *arguments)
    assert result.exit_code != 0
    assert message in result.stderr
