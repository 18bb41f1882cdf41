"""Trains LTP's perceptron on a corpus, once."""

import os
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cws.corpora.corpus import Corpus
from cws.files.writing import atomic_file

N_EPOCHS = 10
_ALGORITHM = ("PaII", 0.5)


def trained_perceptron(corpus: Corpus, cache: Path) -> Path:
    """The model's file, named after its recipe and data so that a stale one is never used."""
    lines = [" ".join(words) + "\n" for words in corpus.sentences("train")]
    checksum = zlib.crc32(f"{_ALGORITHM}{N_EPOCHS}{''.join(lines)}".encode())
    path = cache / f"{corpus.name}-{checksum:08x}.bin"
    if not path.is_file():
        print(f"Training LTP's perceptron on {corpus.name}", file=sys.stderr)
        cache.mkdir(parents=True, exist_ok=True)
        with atomic_file(path) as stream:
            stream.write(_train(lines))
    return path


def _train(lines: list[str]) -> bytes:
    from ltp_extension.perceptron import Algorithm, CWSTrainer

    trainer = CWSTrainer()
    trainer.algorithm = Algorithm(*_ALGORITHM)
    trainer.epoch = N_EPOCHS
    trainer.eval_threads = 1
    trainer.verbose = False
    with tempfile.TemporaryDirectory() as folder, _stdout_silenced():
        train, check, model = (Path(folder, name) for name in ("train", "check", "model.bin"))
        train.write_text("".join(lines), encoding="utf-8")
        # With nothing to evaluate on, the trainer keeps its first epoch and loses 3 points of F1.
        check.write_text("".join(lines[::10]), encoding="utf-8")
        trainer.load_train_data(str(train))
        trainer.load_eval_data(str(check))
        trainer.train().save(str(model))
        return model.read_bytes()


@contextmanager
def _stdout_silenced() -> Iterator[None]:
    """The trainer prints from Rust, past `sys.stdout`, and would land in the report."""
    saved = os.dup(1)
    try:
        with Path(os.devnull).open("wb") as sink:
            os.dup2(sink.fileno(), 1)
        yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)
