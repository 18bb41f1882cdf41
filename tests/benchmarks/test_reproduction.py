import shutil

import pytest
from click.testing import CliRunner

from benchmarks.reproduction import experiments
from benchmarks.reproduction.__main__ import main


@pytest.mark.usefixtures("trained")  # For its single thread.
def test_the_reproduction_reports_every_system_and_resumes(sample, tmp_path, monkeypatch):
    for name, source in {"a": "fine", "b": "coarse", "c": "coarse"}.items():
        shutil.copytree(sample / source, tmp_path / name)
    recipe = tmp_path / "recipe.toml"
    recipe.write_text('corpora = ["a", "b"]\nepochs = 1\nprivate_epochs = 0\nmax_characters = 150')
    arguments = ["--config", recipe, "--data-dir", tmp_path, "--output", tmp_path / "runs"]
    arguments += ["--seeds", 1, "--traditional", "b", "--informal", "c"]

    def report():
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False).stdout

    first = report()
    assert first.count("| III + adversary |") == 5
    assert first.count("| Transfer |") == 2
    assert "Probe accuracy" in first
    monkeypatch.setattr(experiments, "evaluate", None)
    assert report() == first
