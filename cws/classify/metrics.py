"""Scores of predicted labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from cws.classify.tasks import Example, label_indices, label_key
from cws.errors import InputError


@dataclass(frozen=True)
class Report:
    """Scores run from 0 to 1."""

    confusions: Counter[tuple[str, str]]
    """How often each (true, predicted) pair of labels occurs."""
    unknown_labels: frozenset[str] = frozenset()
    """True labels that the model lacks."""

    @classmethod
    def of(
        cls, examples: Sequence[Example], predicted: Iterable[str], labels: Sequence[str]
    ) -> "Report":
        """A true label that is not among the model's `labels` counts as an error."""
        spellings = {label_key(label): label for label in labels}
        truths = [spellings.get(label_key(e.label), e.label) for e in examples]
        return cls(Counter(zip(truths, predicted, strict=True)), frozenset(truths) - set(labels))

    @classmethod
    def pooled(cls, reports: Iterable["Report"]) -> "Report":
        confusions: Counter[tuple[str, str]] = Counter()
        unknown: set[str] = set()
        for report in reports:
            unknown |= report.unknown_labels
            confusions.update(report.confusions)
        return cls(confusions, frozenset(unknown))

    @property
    def n_examples(self) -> int:
        return self.confusions.total()

    @property
    def accuracy(self) -> float:
        n_right = sum(n for (truth, guess), n in self.confusions.items() if truth == guess)
        return n_right / self.n_examples

    @property
    def f1(self) -> dict[str, float]:
        """For each label that occurs or is predicted."""
        mentions: Counter[str] = Counter()
        for pair, count in self.confusions.items():
            for label in pair:
                mentions[label] += count
        return {k: 2 * self.confusions[k, k] / mentions[k] for k in sorted(mentions)}

    @property
    def macro_f1(self) -> float:
        return fmean(self.f1.values())

    def as_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("n_examples", "accuracy", "macro_f1", "f1")}


def require_known_label(examples: Sequence[Example], labels: Sequence[str]) -> None:
    if max(label_indices(examples, labels), default=-1) < 0:
        found = f"labels such as {examples[0].label!r}" if examples else "no labels"
        raise InputError(
            f"the examples to score have {found}, and the training examples have "
            f"{', '.join(map(repr, labels[:5]))}; use the same labels in both"
        )
