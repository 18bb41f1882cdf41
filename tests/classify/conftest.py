import itertools

import pytest
import torch
from click.testing import CliRunner

from cws import classify
from cws.cli import main

CUES = {
    "food": {"good": ["好吃", "新鲜"], "bad": ["难吃", "变质"]},
    "mail": {
        "bill": ["invoice", "payment"],
        "chat": ["hello", "party"],
        "spam": ["prize", "pills"],
    },
}
FILLERS = {
    "food": ["这个", "苹果", "今天", "真的", "觉得"],
    "mail": ["the", "a", "your", "about", "this"],
}


@pytest.fixture(scope="package", autouse=True)
def one_thread():
    n_threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(n_threads)


@pytest.fixture(scope="session")
def tasks(tmp_path_factory):
    """A folder with a Chinese task and an English one. One word of each text gives its label."""
    root = tmp_path_factory.mktemp("tasks")
    for name, cues in CUES.items():
        rows = [
            f"{label}\t{' '.join([first] * (1 + index % 3))} {word} {last}"
            for index, (first, last) in enumerate(itertools.permutations(FILLERS[name], 2))
            for label, words in cues.items()
            for word in words
        ]
        (root / name).mkdir()
        for split, part in (("train", rows[24:]), ("test", rows[:24])):
            (root / name / f"{split}.tsv").write_text("\n".join(["label\ttext", *part]), "utf-8")
    (root / "mail" / "unlabeled.tsv").write_text("text\nabout the party\n\nyour prize\n")
    return root


@pytest.fixture(scope="session")
def tiny():
    def recipe(**options):
        sizes = {"embedding_width": 12, "hidden_width": 6, "batch_size": 16, "epochs": 5}
        rates = {"learning_rate": 0.02, "embedding_learning_rate": 0.05}
        quiet = {"dropout_prob": 0.05, "token_dropout_prob": 0.02}
        return classify.Recipe(**sizes | rates | quiet | options)

    return recipe


@pytest.fixture(scope="session")
def model(tasks, tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    classify.train(tasks, folder, tiny())
    return folder


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    transformers = pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("bert")
    words = [*FILLERS["mail"], *itertools.chain(*CUES["mail"].values()), "##s", "unseen"]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    (folder / "vocab.txt").write_text("\n".join(tokens))
    config = transformers.BertConfig(
        vocab_size=len(tokens),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=16,
        max_position_embeddings=32,
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def cws():
    return lambda *words, stdin=None: CliRunner().invoke(
        main, list(map(str, words)), input=stdin, catch_exceptions=False
    )
