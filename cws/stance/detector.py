"""A trained stance detector: load it, predict with it, evaluate it."""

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
from cws.classify.tasks import Example, Texts, label_key, read_examples
from cws.errors import InputError
from cws.files.reading import StrPath
from cws.model.store import read_model, write_model
from cws.stance.network import StanceNetwork
from cws.stance.reading import Pair
from cws.stance.recipe import Recipe
from cws.training.run import find_device

KIND = "stance"
COLUMNS = ("target", "text")

_NO_STANCE = ("none", "neutral", "neither", "unrelated", "中立", "中性", "无关", "無關", "无立场")


class Stance(NamedTuple):
    label: str
    probabilities: dict[str, float]
    attention: list[tuple[str, float]]
    """The text's tokens with their weights, which add up to one."""


def target_key(example: Example) -> str:
    return example.texts[0].casefold()


def is_no_stance(label: str, none_label: str | None = None) -> bool:
    return label_key(label) in (_NO_STANCE if none_label is None else [label_key(none_label)])


def stance_f1(report: Report, none_label: str | None = None) -> float:
    """The mean F1 of FAVOR and AGAINST: of the model's labels, that is, but that for no stance."""
    scores = [
        f1
        for label, f1 in report.f1.items()
        if label not in report.unknown_labels and not is_no_stance(label, none_label)
    ]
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
            yield from self.decide(self.network.read(chunk))

    def evaluate(
        self,
        examples: StrPath | Iterable[Example],
        *,
        split: str = "test",
        layout: Layout = DEFAULT_LAYOUT,
    ) -> Report:
        """Score examples, a file of them, or the `split` in a folder. See also `f1`."""
        return Report.pooled(self.evaluate_targets(examples, split=split, layout=layout).values())

    def f1(self, report: Report) -> float:
        """`stance_f1`, with this model's label for no stance."""
        return stance_f1(report, self.network.recipe.none_label)

    def evaluate_targets(
        self,
        examples: StrPath | Iterable[Example],
        *,
        split: str = "test",
        layout: Layout = DEFAULT_LAYOUT,
    ) -> dict[str, Report]:
        examples = read_examples(examples, split, COLUMNS, layout)
        require_known_label(examples, self.labels)
        truths, guesses = defaultdict(list), defaultdict(list)
        spellings: dict[str, str] = {}
        stances = self.predict_many(example.texts for example in examples)
        for example, stance in zip(examples, stances, strict=True):
            target = spellings.setdefault(target_key(example), example.texts[0])
            truths[target].append(example)
            guesses[target].append(stance.label)
        return {k: Report.of(truths[k], guesses[k], self.labels) for k in sorted(truths)}

    @torch.no_grad()
    def decide(self, pairs: Sequence[Pair]) -> list[Stance]:
        """Predictions for pairs that the network has read already."""
        is_none = torch.tensor(
            [is_no_stance(k, self.network.recipe.none_label) for k in self.labels]
        )
        penalties = self.network.recipe.none_penalty * is_none

        def run(rows: list[int]) -> Iterator[Stance]:
            scores, focus, _ = self.network([pairs[row] for row in rows])
            results = zip(
                (scores.cpu() - penalties).softmax(-1).tolist(), focus.tolist(), strict=True
            )
            for row, (probabilities, weights) in zip(rows, results, strict=True):
                # The shorter list of tokens drops the padding.
                attention = list(zip(pairs[row].tokens, weights, strict=False))
                yield Stance(*Prediction.of(self.labels, probabilities), attention)

        return in_batches([max(len(pair.target), len(pair.text)) for pair in pairs], run)


def _checked(pair: Texts) -> Texts:
    if not isinstance(pair, tuple | list) or [isinstance(s, str) for s in pair] != [True, True]:
        raise InputError(f"cannot read {pair!r:.60}; give two strings, a target and a text")
    return pair
