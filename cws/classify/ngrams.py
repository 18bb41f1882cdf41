"""A linear model of hashed n-grams. It errs on other texts than a network does, so both vote."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from cws.classify.tasks import Texts
from cws.classify.tokens import hash_tokens, look_up, tokenize

_ORDER = 3
_MAX_FEATURES = 1_500_000
_MAX_WEIGHTS = 6_000_000
_MULTIPLIER = np.int64(0x2545F4914F6CDD1D)


def ngram_keys(texts: Texts, task: int, *, shared: bool, private: bool) -> np.ndarray:
    """The distinct n-grams' hashes: a copy that all tasks share, and one that is this task's."""
    parts = []
    for position, text in enumerate(texts):
        tokens = hash_tokens(["", *tokenize(text), ""]) + (position << 32)
        grams = tokens
        for size in range(1, _ORDER + 1):
            parts.append(grams)
            grams = grams[:-1] * _MULTIPLIER + tokens[size:]
    keys = np.sort(np.concatenate(parts))
    keys = keys[np.append(True, keys[1:] != keys[:-1])]
    return np.concatenate([keys] * shared + [keys ^ ((task + 1) << 40)] * private)


class NgramModel(nn.Module):
    """Scores the labels of all tasks. Row zero stands for unknown n-grams and counts for nothing.

    A feature is scaled by how unevenly it falls among the labels, as in naive Bayes.
    """

    keys: Tensor
    scales: Tensor

    def __init__(self, n_features: int, n_labels: int) -> None:
        super().__init__()
        self.register_buffer("keys", torch.zeros(n_features, dtype=torch.int64))
        self.register_buffer("scales", torch.zeros(n_features + 1))
        self.weights = nn.Parameter(torch.zeros(n_features + 1, n_labels))

    @classmethod
    def for_examples(
        cls, examples: Sequence[np.ndarray], labels: Sequence[int], n_labels: int
    ) -> "NgramModel":
        """An untrained model of the commonest keys in `examples`."""
        keys, inverse, counts = np.unique(
            np.concatenate(examples), return_inverse=True, return_counts=True
        )
        limit = min(_MAX_FEATURES, _MAX_WEIGHTS // n_labels)
        kept = counts > (np.partition(counts, -limit)[-limit] if len(keys) > limit else 0)
        rows = (np.cumsum(kept) * kept)[inverse]
        model = cls(int(kept.sum()), n_labels)
        cells = rows * n_labels + np.repeat(labels, [len(example) for example in examples])
        table = np.bincount(cells, minlength=model.weights.numel()).reshape(-1, n_labels)[1:]
        # Smoothing in proportion to a label's size keeps a rare n-gram from looking uneven.
        sizes = table.sum(0) + 1.0
        rates = np.log(table / sizes + 1 / sizes.mean())
        model.keys.copy_(torch.from_numpy(keys[kept]))
        model.scales[1:] = torch.from_numpy(np.ptp(rates, axis=1) ** 0.5)
        return model

    def read(self, examples: Sequence[np.ndarray]) -> list[np.ndarray]:
        """From each example's keys to its rows."""
        keys = self.keys.cpu().numpy()
        found = (look_up(keys, example) for example in examples)
        return [rows[rows > 0] for rows in found]

    def forward(self, examples: Sequence[np.ndarray]) -> Tensor:
        """(batch, n_labels) scores, from what `read` gave."""
        device = self.weights.device
        rows = torch.from_numpy(np.concatenate(examples)).to(device)
        owners = torch.repeat_interleave(torch.tensor(list(map(len, examples)), device=device))
        scales = self.scales[rows]
        norms = scales.new_zeros(len(examples)).index_add(0, owners, scales.square())
        terms = (column.index_select(0, rows) * scales for column in self.weights.T)
        sums = [scales.new_zeros(len(examples)).index_add(0, owners, term) for term in terms]
        return torch.stack(sums, 1) / norms.add(1).sqrt().unsqueeze(1)
