import json


def test_compare_marks_disagreements_and_shows_text_as_text(cli):
    rows = dict(
        row.split(maxsplit=1) for row in cli("compare", "北京大学。\x1b").stdout.splitlines()
    )
    assert len(rows) == 10
    assert rows["pku"] == "[北京大学] 。 \\x1b"
    assert rows["ctb"] == "[北京] [大学] 。 \\x1b"


def test_info_gives_criteria_architecture_and_terms(cli):
    shown = cli("info").stdout
    assert all(part in shown for part in ("hkcancor", "BiLSTM", "adversary", "Research use"))
    described = json.loads(cli("info", "--model", "fast", "--json").stdout)
    assert described["shape"]["encoder"] == "window"


def test_help_imports_nothing_heavy(python):
    program = (
        "import sys; from cws.cli import main; main(['--help'], standalone_mode=False)\n"
        "print({'numpy', 'rich', 'httpx', 'torch'} & set(sys.modules))"
    )
    assert python("-c", program).endswith("set()\n")


def test_the_shell_completes_commands_and_criteria(python):
    def complete(line):
        state = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return python("-m", "cws", _CWS_COMPLETE="bash_complete", **state).split()

    assert complete("cws seg") == ["plain,segment"]
    assert complete("cws segment --criterion ci") == ["plain,cityu"]
