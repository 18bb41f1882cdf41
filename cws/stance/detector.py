"""A trained stance detector: load it, predict with it, evaluate it."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import torch

from cws.classify.batches import chunks, in_batches
from cws.classify.classifier import Prediction
from cws.classify.metrics import Report, require_known_label
from cws.classify.rows import DEFAULT_LAYOUT, Layout
from cws.classify.storage import (
    arrays_of,
    describe_recipe,
    load_arrays,
    reporting_damage,
    restore_embedder,
)
from cws.classify.tasks import Example, Texts, label_key, read_split
from cws.errors import InputError
from cws.files.reading import StrPath
from cws.model.store import read_model, write_model
from cws.stance.network import StanceNetwork
from cws.stance.recipe import Recipe
from cws.training.run import find_device

KIND = "stance"
COLUMNS = ("target", "text")

_NO_STANCE = ("none", "neutral", "neither")


class Stance(NamedTuple):
    label: str
    probabilities: dict[str, float]
    attention: list[tuple[str, float]]
    """The text's tokens with their weights, which add up to one."""


def stance_f1(report: Report) -> float:
    """The mean F1 of FAVOR and AGAINST: of every label, that is, but the one for no stance."""
    scores = [f1 for label, f1 in report.f1.items() if label_key(label) not in _NO_STANCE]
    return fmean(scores) if scores else 0.0


class StanceDetector:
    def __init__(self, network: StanceNetwork, labels: Sequence[str], n_targets: int) -> None:
        self.network, self.labels, self.n_targets = network, list(labels), n_targets

    @classmethod
    def load(cls, folder: StrPath, device: str = "cpu") -> "StanceDetector":
        metadata, arrays = read_model(Path(folder), KIND)
        with reporting_damage(Path(folder)):
            labels, n_targets = metadata["labels"], metadata["n_targets"]
            embedder = restore_embedder(metadata["embedder"])
            network = StanceNetwork(Recipe(**metadata["recipe"]), embedder, len(labels), n_targets)
            load_arrays(network, arrays)
        return cls(network.to(find_device(device)), labels, n_targets)

    def save(self, folder: StrPath) -> None:
        metadata = {
            "labels": self.labels,
            "n_targets": self.n_targets,
            "recipe": describe_recipe(self.network.recipe),
            "embedder": self.network.embedder.description(),
        }
        write_model(Path(folder), KIND, metadata, arrays_of(self.network))

    def predict(self, target: str, text: str) -> Stance:
        return next(self.predict_many([(target, text)]))

    def predict_many(self, pairs: Iterable[Texts]) -> Iterator[Stance]:
        """Lazily, one prediction for each (target, text), in order."""
        for chunk in chunks(map(_checked, pairs)):
            yield from self._predict_chunk(chunk)

    def evaluate(
        self,
        examples: StrPath | Sequence[Example],
        *,
        split: str = "test",
        layout: Layout = DEFAULT_LAYOUT,
    ) -> Report:
        """Score examples, a file of them, or the `split` in a folder. See also `stance_f1`."""
        return Report.pooled(self.evaluate_targets(examples, split=split, layout=layout).values())

    def evaluate_targets(
        self,
        examples: StrPath | Sequence[Example],
        *,
        split: str = "test",
        layout: Layout = DEFAULT_LAYOUT,
    ) -> dict[str, Report]:
        if isinstance(examples, str | os.PathLike):
            examples = read_split(examples, split, COLUMNS, layout)
        require_known_label(examples, self.labels)
        truths, guesses = defaultdict(list), defaultdict(list)
        stances = self.predict_many(example.texts for example in examples)
        for example, stance in zip(examples, stances, strict=True):
            truths[example.texts[0]].append(example)
            guesses[example.texts[0]].append(stance.label)
        return {k: Report.of(truths[k], guesses[k], self.labels) for k in sorted(truths)}

    @torch.no_grad()
    def _predict_chunk(self, chunk: Sequence[Texts]) -> list[Stance]:
        pairs = [self.network.read(texts) for texts in chunk]
        is_none = torch.tensor([label_key(label) in _NO_STANCE for label in self.labels])
        penalties = self.network.recipe.none_penalty * is_none

        def run(rows: list[int]) -> Iterator[Stance]:
            scores, focus, _ = self.network([pairs[row] for row in rows])
            results = zip(
                (scores.cpu() - penalties).softmax(-1).tolist(), focus.tolist(), strict=True
            )
            for row, (probabilities, weights) in zip(rows, results, strict=True):
                tokens = self.network.embedder.tokens(chunk[row][1])
                attention = list(zip(tokens, weights, strict=False))  # Drops the padding.
                yield Stance(*Prediction.of(self.labels, probabilities), attention)

        return in_batches([max(map(len, pair)) for pair in pairs], run)


def _checked(pair: Texts) -> Texts:
    if not isinstance(pair, tuple | list) or [isinstance(s, str) for s in pair] != [True, True]:
        raise InputError(f"cannot read {pair!r:.60}; give two strings, a target and a text")
    return pair
