import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from cws import Segmenter
from cws.cli import main

settings.register_profile("cws", derandomize=True, deadline=None, database=None, max_examples=200)
settings.load_profile("cws")


@pytest.fixture(scope="session")
def sample():
    return Path(__file__).parent.parent / "corpora" / "sample"


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("CWS_DATA"):
        pytest.skip("CWS_DATA is not set")
    return Path(os.environ["CWS_DATA"]).resolve()


@pytest.fixture(params=["base", "fast"], scope="session")
def bundled(request):
    return request.param


@pytest.fixture
def segmenter(bundled):
    return Segmenter(model=bundled)


@pytest.fixture(scope="session")
def cli():
    """Runs a command in this process."""

    def run(*arguments, stdin=None):
        return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def python():
    """Runs Python in a process of its own, and gives its output."""

    def run(*arguments, stdin=b"", **environment):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(
            command, input=stdin, capture_output=True, env=os.environ | environment, check=False
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    return run


@pytest.fixture(scope="session")
def trained(sample, tmp_path_factory):
    """Gives the folder of a model trained on the sample corpora with some recipe keys."""
    import torch

    from cws.tagging.training import train

    torch.set_num_threads(1)  # Small batches gain nothing from more.

    @cache
    def folder(corpora=("fine", "coarse"), **options):
        options = {"epochs": 3, "private_epochs": 1, "learning_rate": 0.01} | options
        output = tmp_path_factory.mktemp("model")
        return train(corpora, data_dir=sample, output=output, **options).folder

    return folder


@pytest.fixture(scope="session")
def tiny_transformer(sample, tmp_path_factory):
    """A folder with a randomly initialised BERT."""
    import transformers

    folder = tmp_path_factory.mktemp("bert")
    characters = sorted(set((sample / "fine" / "train.txt").read_text("utf-8")) - set(" \n"))
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, "鲸"]
    (folder / "vocab.txt").write_text("\n".join(tokens), "utf-8")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 128}
    config = transformers.BertConfig(
        vocab_size=len(tokens), num_hidden_layers=2, num_attention_heads=2, **sizes
    )
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)
