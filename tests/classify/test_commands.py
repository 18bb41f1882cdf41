import json
import subprocess
import sys

import pytest


def labels(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line)["label"] for line in result.stdout.splitlines()]


def test_train_then_evaluate(cws, tasks, tmp_path):
    folders = ["--tasks", tasks / "food", tasks / "mail"]
    trained = cws("classify", "train", *folders, "--epochs", 2, "--output", tmp_path)
    assert trained.stdout == f"{tmp_path}\n"
    summary = json.loads(
        cws("classify", "evaluate", "--model", tmp_path, *folders, "--json").stdout
    )
    assert list(summary["tasks"]) == ["food", "mail"]
    assert summary["accuracy"] > 0.9
    table = cws("classify", "evaluate", "--model", tmp_path, "--tasks", tasks).stdout
    assert table.splitlines()[-1].split()[:3] == ["mean", "48", f"{100 * summary['accuracy']:.2f}"]


def test_each_line_gets_a_line(cws, model):
    result = cws("classify", "predict", "--model", model, "--task", "food", stdin="好吃\n\n难吃")
    assert labels(result)[::2] == ["good", "bad"]
    first = json.loads(result.stdout.splitlines()[0])["probabilities"]
    assert sum(first.values()) == pytest.approx(1, abs=1e-3)


def test_rows_of_mixed_tasks_keep_their_order(cws, model):
    rows = "task,text\nmail,prize\nfood,难吃\nMail,invoice\n"
    assert labels(cws("classify", "predict", "--model", model, stdin=rows)) == [
        "spam",
        "bad",
        "bill",
    ]


def test_the_output_file_is_replaced_only_on_success(cws, model, tmp_path):
    output = tmp_path / "out.tsv"
    command = ["classify", "predict", "--model", model, "--format", "tsv", "--output", output]
    cws(*command, stdin="task,text\nmail,prize\n")
    failed = cws(*command, stdin="task,text\nfood,难吃\nwine,nice\n")
    assert "line 3: unknown task 'wine'; choose with --task from food, mail" in failed.stderr
    label, probability = output.read_text().split("\t")
    assert label == "spam"
    assert 0.5 < float(probability) <= 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--weight", "wine=2"], "unknown task 'wine'"),
        (["--weight", "mail=0"], "choose one above 0"),
        (["--column", "label=class"], "no column 'class'"),
        (["--column", "body=text"], "unknown column 'body'"),
        (["--no-reversal"], "settings of --purify"),
        (["--channel", "single"], "--from"),
        (["--embeddings", "missing.txt"], "missing.txt: No such file"),
    ],
)
def test_a_bad_option_costs_one_line_and_leaves_no_file(cws, tasks, tmp_path, options, message):
    result = cws("classify", "train", "--tasks", tasks, "--output", tmp_path / "new", *options)
    assert result.exit_code == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
    assert not list(tmp_path.glob("new/*"))


def test_a_single_class_is_refused(cws, tmp_path):
    (tmp_path / "a.csv").write_text("label,text\npos,a\nPOS,b\n")
    result = cws("classify", "train", "--tasks", tmp_path / "a.csv", "--output", tmp_path / "new")
    assert "task 'a' has only the label 'pos'" in result.stderr


def test_a_model_is_never_overwritten(cws, tasks, model):
    assert "already exists" in cws("classify", "train", "--tasks", tasks, "--output", model).stderr


def test_evaluating_the_wrong_task_is_refused(cws, tasks, model):
    command = ["classify", "evaluate", "--model", model, "--tasks", tasks / "mail"]
    assert "use the same labels" in cws(*command, "--task", "food").stderr
    assert "no dev.tsv" in cws(*command, "--split", "dev").stderr


def test_a_mistyped_label_is_pointed_out(cws, model, tmp_path):
    (tmp_path / "food.csv").write_text("label,text\nＧＯＯＤ,好吃\nbda,难吃\n", "utf-8")
    result = cws(
        "classify", "evaluate", "--model", model, "--tasks", tmp_path / "food.csv", "--json"
    )
    assert json.loads(result.stdout)["accuracy"] == 0.5
    assert result.stderr.endswith("no such label: 'bda'\n")


def test_help_imports_nothing_heavy():
    code = "import sys, cws.cli.stance; print({'torch', 'numpy', 'rich'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_predictions_replace_neither_their_input_nor_the_model(cws, model, tmp_path):
    texts = tmp_path / "texts.txt"
    texts.write_text("hello\n")
    for output in (texts, model / "model.json"):
        before = output.read_bytes()
        result = cws(
            "classify", "predict", "--model", model, "--task", "mail", texts, "--output", output
        )
        assert "is an input itself" in result.stderr
        assert output.read_bytes() == before
