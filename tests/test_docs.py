"""Runs each page's examples as written, in order, in a folder that looks like a fresh clone."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("README*.md"), ROOT / "corpora" / "README.md", *ROOT.glob("docs/*.md")]
# These install or download something, train for minutes, or need Java or an interactive shell.
TOO_DEMANDING = re.compile(r"pip install|download|--claim|teacher|simplified|pyspark|_CWS_COMPLETE")


def examples(page):
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    return [(language, code) for language, code in blocks if not TOO_DEMANDING.search(code)]


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    "page", sorted(filter(examples, PAGES)), ids=lambda page: str(page.relative_to(ROOT))
)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "corpora", tmp_path / "corpora")
    search_path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": search_path, "OMP_NUM_THREADS": "1"}
    runners = {"sh": ["bash", "-e", "-o", "pipefail"], "python": [sys.executable]}
    for language, code in examples(page):
        command = [*runners[language], "-c", code]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
        assert done.returncode == 0, f"{code}\n{done.stderr.decode()}"


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(ROOT)))
def test_the_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
