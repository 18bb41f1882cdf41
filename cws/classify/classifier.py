"""A trained classifier: load it, predict with it, evaluate it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from cws.classify.batches import chunks, in_batches
from cws.classify.metrics import Report, require_known_label
from cws.classify.network import Network, Sequences
from cws.classify.ngrams import NgramModel, ngram_keys
from cws.classify.recipe import Recipe
from cws.classify.rows import DEFAULT_LAYOUT, Layout, Row
from cws.classify.storage import (
    arrays_of,
    describe_recipe,
    load_arrays,
    reporting_damage,
    restore_embedder,
)
from cws.classify.tasks import Example, Texts, label_key, read_examples
from cws.errors import InputError
from cws.files.reading import StrPath
from cws.model.store import read_model, write_model
from cws.training.run import find_device

KIND = "classifier"


class Prediction(NamedTuple):
    label: str
    probabilities: dict[str, float]

    @classmethod
    def of(cls, labels: Sequence[str], probabilities: Sequence[float]) -> "Prediction":
        by_label = dict(zip(labels, probabilities, strict=True))
        return cls(max(labels, key=by_label.__getitem__), by_label)


class Classifier(nn.Module):
    """A network and, unless the recipe declines it, an n-gram model. Their scores are added."""

    votes: Tensor
    """The weights of the network's scores and of the n-gram model's."""

    def __init__(
        self,
        labels: Mapping[str, Sequence[str]],
        columns: Texts,
        network: Network,
        ngrams: NgramModel | None = None,
    ) -> None:
        super().__init__()
        self.labels = {task: list(names) for task, names in labels.items()}
        """Each task's labels."""
        self.columns = columns
        self.network, self.ngrams = network, ngrams
        self.register_buffer("votes", torch.ones(2))
        # In the n-gram model, tasks share the labels that they spell alike.
        union = sorted({label_key(label) for names in labels.values() for label in names})
        positions = {label: position for position, label in enumerate(union)}
        self.n_ngram_labels = len(union)
        self.ngram_labels = [[positions[label_key(n)] for n in names] for names in labels.values()]

    @classmethod
    def load(cls, folder: StrPath, device: str = "cpu") -> "Classifier":
        metadata, arrays = read_model(Path(folder), KIND)
        with reporting_damage(Path(folder)):
            labels, columns = metadata["tasks"], tuple(metadata["columns"])
            network = Network(
                Recipe(**metadata["recipe"]),
                [len(names) for names in labels.values()],
                *(part and restore_embedder(part) for part in metadata["embedders"]),
                pairs=len(columns) == 2,
            )
            classifier = cls(labels, columns, network)
            if "ngrams.keys" in arrays:
                classifier.ngrams = NgramModel(
                    len(arrays["ngrams.keys"]), classifier.n_ngram_labels
                )
            load_arrays(classifier, arrays)
        return classifier.to(find_device(device))

    def save(self, folder: StrPath) -> None:
        metadata = {
            "tasks": self.labels,
            "columns": self.columns,
            "recipe": describe_recipe(self.network.recipe),
            "embedders": [reader and reader.description() for reader in self.network.readers],
        }
        write_model(Path(folder), KIND, metadata, arrays_of(self))

    def predict(self, text: str | Texts, task: str | None = None) -> Prediction:
        """`text` is a string, or a pair of strings. A model with one task needs no `task`."""
        return next(self.predict_many([text], task))

    def predict_many(
        self, texts: Iterable[str | Texts], task: str | None = None
    ) -> Iterator[Prediction]:
        """Lazily, one prediction for each text, in order."""
        if isinstance(texts, str):
            raise InputError("predict_many takes a list of texts; use predict for one")
        return self._predictions(map(self._checked, texts), self.task_index(task))

    def predict_rows(self, rows: Sequence[Row], task: str | None = None) -> list[Prediction]:
        """In order. Without `task`, a model with several tasks goes by each row's own."""
        by_task = defaultdict(list)
        for number, (place, cells) in enumerate(rows):
            own = (cells.get("task") or None) if len(self.labels) > 1 else None
            try:
                by_task[self.task_index(own if task is None else task)].append(number)
            except InputError as error:
                raise InputError(f"{place}: {error}") from None
        predictions: dict[int, Prediction] = {}
        for index, numbers in by_task.items():
            texts = (tuple(rows[n].cells[column] for column in self.columns) for n in numbers)
            predictions.update(zip(numbers, self._predictions(texts, index), strict=True))
        return [predictions[number] for number in range(len(rows))]

    def evaluate(
        self,
        examples: StrPath | Iterable[Example],
        task: str | None = None,
        *,
        split: str = "test",
        layout: Layout = DEFAULT_LAYOUT,
    ) -> Report:
        """Score examples, a file of them, or the `split` in a task's folder."""
        labels = list(self.labels.values())[self.task_index(task)]
        examples = read_examples(examples, split, self.columns, layout)
        require_known_label(examples, labels)
        predictions = self.predict_many((example.texts for example in examples), task)
        return Report.of(examples, (prediction.label for prediction in predictions), labels)

    def task_index(self, task: str | None) -> int:
        if task is None and len(self.labels) == 1:
            return 0
        names = list(self.labels)
        matches = [name for name in names if name.casefold() == str(task).strip().casefold()]
        if task in names or len(matches) == 1:
            return names.index(task if task in names else matches[0])
        cause = "the model has several tasks" if task is None else f"unknown task {task!r}"
        raise InputError(f"{cause}; choose with --task from {', '.join(names)}")

    def ngram_keys(self, texts: Texts, task: int) -> np.ndarray:
        method = self.network.recipe.method
        private = method == "single" or (method != "fs" and len(self.labels) > 1)
        return ngram_keys(texts, task, shared=method != "single", private=private)

    @torch.no_grad()
    def network_scores(self, examples: Sequence[Sequences], task: int) -> Tensor:
        def run(rows: list[int]) -> Tensor:
            return self.network([examples[row] for row in rows], task)

        return torch.stack(in_batches([example.length for example in examples], run))

    @torch.no_grad()
    def ngram_scores(self, examples: Sequence[Texts], task: int) -> Tensor:
        assert self.ngrams is not None
        rows = self.ngrams.read([self.ngram_keys(texts, task) for texts in examples])
        return self.ngrams(rows)[:, self.ngram_labels[task]]

    def _predictions(self, examples: Iterable[Texts], task: int) -> Iterator[Prediction]:
        labels = list(self.labels.values())[task]
        for chunk in chunks(examples):
            scores = self.network_scores([self.network.read(texts) for texts in chunk], task)
            if self.ngrams is not None:
                scores = self.votes[0] * scores + self.votes[1] * self.ngram_scores(chunk, task)
            for probabilities in scores.softmax(-1).tolist():
                yield Prediction.of(labels, probabilities)

    def _checked(self, text: str | Texts) -> Texts:
        texts = tuple(text) if isinstance(text, tuple | list) else (text,)
        if len(texts) != len(self.columns) or not all(isinstance(part, str) for part in texts):
            wanted = "a pair of strings" if len(self.columns) == 2 else "one string"
            raise InputError(f"cannot classify {text!r:.60}; this model reads {wanted} at a time")
        return texts
