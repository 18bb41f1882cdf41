import importlib
import re
import sys

import pytest

from cws.errors import MissingExtraError


@pytest.mark.parametrize(
    ("adapter", "host", "command"),
    [
        ("spacy", "spacy", "pip install spacy"),
        ("sklearn", "sklearn", "pip install scikit-learn"),
        ("huggingface", "tokenizers", "pip install tokenizers"),
        ("spark", "pyspark", "pip install '.[spark]'"),
    ],
)
def test_a_missing_host_names_the_install_command(adapter, host, command, monkeypatch):
    for name in [host, *(name for name in sys.modules if name.startswith(f"{host}."))]:
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.delitem(sys.modules, f"cws.integrations.{adapter}", raising=False)
    with pytest.raises(MissingExtraError, match=re.escape(command)):
        importlib.import_module(f"cws.integrations.{adapter}")
