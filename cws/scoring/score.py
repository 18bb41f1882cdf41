"""A score: counts kept for each sentence, and the figures that follow from them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Counts(NamedTuple):
    """Words in one sentence, or in all of them."""

    n_gold: int
    n_test: int
    n_correct: int
    n_substituted: int
    n_oov: int
    n_oov_correct: int


class Mistake(NamedTuple):
    """A stretch of text as the gold cuts it and as the test does, with spaces between words."""

    gold: str
    test: str


@dataclass(frozen=True, eq=False)
class Score:
    """Ratios are fractions. One whose class is empty, or that needs a vocabulary, is None."""

    sentence_counts: NDArray[np.int64]  # A row of `Counts` for each sentence.
    mistakes: Counter[Mistake]
    differing_lines: tuple[int, ...]  # From 1; their two texts differ.
    has_vocabulary: bool
    name: str = ""

    @cached_property
    def total(self) -> Counts:
        return Counts(*self.sentence_counts.sum(axis=0).tolist())

    @property
    def precision(self) -> float:
        return _ratio(self.total.n_correct, self.total.n_test) or 0.0

    @property
    def recall(self) -> float:
        return self.total.n_correct / self.total.n_gold

    @property
    def f1(self) -> float:
        return 2 * self.total.n_correct / (self.total.n_gold + self.total.n_test)

    @property
    def oov_rate(self) -> float | None:
        return self.total.n_oov / self.total.n_gold if self.has_vocabulary else None

    @property
    def oov_recall(self) -> float | None:
        return _ratio(self.total.n_oov_correct, self.total.n_oov)

    @property
    def iv_recall(self) -> float | None:
        if not self.has_vocabulary:
            return None
        total = self.total
        return _ratio(total.n_correct - total.n_oov_correct, total.n_gold - total.n_oov)

    @property
    def insertions(self) -> int:
        return self.total.n_test - self.total.n_correct - self.total.n_substituted

    @property
    def deletions(self) -> int:
        return self.total.n_gold - self.total.n_correct - self.total.n_substituted

    def f1_interval(self, *, n_samples: int = 1000, seed: int = 0) -> tuple[float, float]:
        """The 95% percentile interval of F1 when sentences are drawn with replacement."""
        n_gold, n_test, n_correct, *_ = self.sentence_counts.T
        matched, words = 2 * n_correct, n_gold + n_test
        generator = np.random.default_rng(seed)
        draws = (generator.integers(len(words), size=len(words)) for _ in range(n_samples))
        samples = [matched[drawn].sum() / words[drawn].sum() for drawn in draws]
        low, high = np.percentile(samples, [2.5, 97.5])
        return float(low), float(high)

    def to_dict(self, *, n_errors: int = 0) -> dict[str, Any]:
        """Every figure at full precision, ready for JSON, with the commonest mistakes if asked."""
        figures = {
            "precision": self.precision,
            "recall": self.recall,
            "f1": self.f1,
            "f1_interval": list(self.f1_interval()),
            "oov_rate": self.oov_rate,
            "oov_recall": self.oov_recall,
            "iv_recall": self.iv_recall,
            "gold_words": self.total.n_gold,
            "test_words": self.total.n_test,
            "correct_words": self.total.n_correct,
            "insertions": self.insertions,
            "deletions": self.deletions,
            "substitutions": self.total.n_substituted,
            "sentences": len(self.sentence_counts),
            "differing_lines": len(self.differing_lines),
        }
        errors = [{**m._asdict(), "count": n} for m, n in self.mistakes.most_common(n_errors)]
        return {**figures, "errors": errors} if n_errors else figures

    def __str__(self) -> str:
        """The SUMMARY block of the official script, whose labels other programs parse."""
        counts = {
            "TOTAL INSERTIONS": self.insertions,
            "TOTAL DELETIONS": self.deletions,
            "TOTAL SUBSTITUTIONS": self.total.n_substituted,
            "TOTAL NCHANGE": self.insertions + self.deletions + self.total.n_substituted,
            "TOTAL TRUE WORD COUNT": self.total.n_gold,
            "TOTAL TEST WORD COUNT": self.total.n_test,
        }
        ratios = {
            "TOTAL TRUE WORDS RECALL": self.recall,
            "TOTAL TEST WORDS PRECISION": self.precision,
            "F MEASURE": self.f1,
            "OOV Rate": self.oov_rate,
            "OOV Recall Rate": self.oov_recall,
            "IV Recall Rate": self.iv_recall,
        }
        cells = {label: str(count) for label, count in counts.items()}
        cells |= {label: "--" if r is None else f"{r:.3f}" for label, r in ratios.items()}
        rows = [f"=== {label}:\t{cell}" for label, cell in cells.items()]
        return "\n".join(["=== SUMMARY:", *rows, "\t".join(["###", self.name, *cells.values()])])

    def __repr__(self) -> str:
        return f"Score(precision={self.precision:.4f}, recall={self.recall:.4f}, f1={self.f1:.4f})"


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
