"""The classifier's network: an extractor of features, a head for each task, and the adversaries."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cws.classify.batches import Padded, pad
from cws.classify.embedders import Embedder, InputNoise
from cws.classify.recipe import Recipe
from cws.classify.tasks import Texts
from cws.nn.adversary import Adversary, reverse_gradient
from cws.nn.encoders import BiLSTM, Convolution, Encoder
from cws.nn.orthogonal import orthogonality_loss, purify
from cws.nn.pooling import pool
from cws.nn.self_attention import SelfAttention
from cws.nn.shared_private import SharedPrivate

REVERSAL_STRENGTHS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.0)


class Sequences(NamedTuple):
    """One example's ids: for the network's own embedder, and for a transferred layer."""

    own: list[np.ndarray]
    frozen: list[np.ndarray]

    @property
    def length(self) -> int:
        return max(map(len, self.own + self.frozen))


class Features(NamedTuple):
    """`vectors` has a row for each example; the other two have a row for each sequence."""

    vectors: Tensor
    shared: Tensor | None = None
    private: Tensor | None = None


def make_encoder(recipe: Recipe, input_width: int) -> Encoder:
    width = recipe.hidden_width
    if recipe.encoder == "lstm":
        return BiLSTM(input_width, width, recipe.n_layers)
    if recipe.encoder == "transformer":
        return SelfAttention(input_width, 2 * width, recipe.n_layers)
    # BERT has read the context already, so one position is window enough.
    if recipe.encoder == "bert":
        return Convolution(input_width, 4 * width, (1,))
    return Convolution(input_width, width, recipe.windows)


class Extractor(nn.Module):
    """Embeds, encodes and pools. With method single, even the embeddings are a task's own."""

    def __init__(self, recipe: Recipe, embedder: Embedder, n_tasks: int) -> None:
        super().__init__()
        assert recipe.pooling is not None
        self.pooling = recipe.pooling
        n_copies = n_tasks - 1 if recipe.method == "single" else 0
        self.embedders = nn.ModuleList(
            [embedder, *(copy.deepcopy(embedder) for _ in range(n_copies))]
        )
        self.noise = InputNoise(recipe)
        self.encoders = SharedPrivate(
            embedder.output_width,
            n_tasks,
            None if recipe.method == "single" else make_encoder(recipe, embedder.output_width),
            None if recipe.method == "fs" else lambda width: make_encoder(recipe, width),
        )
        # Private encoders that start alike pull the embeddings one way.
        for encoder in self.encoders.private:
            encoder.load_state_dict(self.encoders.private[0].state_dict())
        self.output_width = self.encoders.output_width

    def forward(self, batch: Padded, task: int) -> Features:
        inputs = self.noise(self.embedders[task % len(self.embedders)], batch)
        _, *states = self.encoders(inputs, task, batch.lengths)
        shared, private = (s if s is None else pool(s, batch.lengths, self.pooling) for s in states)
        return Features(
            torch.cat([v for v in (shared, private) if v is not None], -1), shared, private
        )

    def shared_vectors(self, batch: Padded) -> Tensor:
        assert self.encoders.shared is not None
        states = self.encoders.shared(self.noise(self.embedders[0], batch), batch.lengths)
        return pool(states, batch.lengths, self.pooling)


class Branch(nn.Module):
    """From examples to vectors, with a linear head for each task. A P-net or a C-net."""

    def __init__(
        self,
        recipe: Recipe,
        n_labels: Sequence[int],
        embedder: Embedder | None,
        frozen: Embedder | None,
        *,
        pairs: bool,
    ) -> None:
        super().__init__()
        self.extractor = Extractor(recipe, embedder, len(n_labels)) if embedder else None
        self.frozen = frozen
        self.pooling = recipe.pooling
        widths = [
            (part.output_width, pairs and not reader.joins_pairs)
            for part, reader in ((self.extractor, embedder), (frozen, frozen))
            if part and reader
        ]
        width = sum(4 * width if apart else width for width, apart in widths)
        self.merge: nn.Module = nn.Identity()
        if any(apart for _, apart in widths):
            self.merge = nn.Sequential(nn.Linear(width, 4 * recipe.hidden_width), nn.ReLU())
            width = 4 * recipe.hidden_width
        self.dropout = nn.Dropout(recipe.dropout_prob)
        # Heads that start alike pull the shared encoder one way, where tasks have the same labels.
        starts = {count: nn.Linear(width, count) for count in dict.fromkeys(n_labels)}
        self.heads = nn.ModuleList(copy.deepcopy(starts[count]) for count in n_labels)

    def forward(self, examples: Sequence[Sequences], task: int) -> Features:
        parts, features = [], None
        if self.extractor is not None:
            features = self.extractor(self.padded([example.own for example in examples]), task)
            parts.append(_compare_pairs(features.vectors, len(examples)))
        if self.frozen is not None:
            assert self.pooling is not None
            ids, lengths = self.padded([example.frozen for example in examples])
            vectors = pool(self.frozen.eval()(ids, lengths), lengths, self.pooling)
            parts.append(_compare_pairs(vectors, len(examples)))
        vectors = self.merge(torch.cat(parts, -1))
        return features._replace(vectors=vectors) if features else Features(vectors)

    def padded(self, examples: Sequence[list[np.ndarray]]) -> Padded:
        """All first sequences, then all second ones."""
        sequences = [sequence for side in zip(*examples, strict=True) for sequence in side]
        return pad(sequences, next(self.heads.parameters()).device)

    def classify(self, vectors: Tensor, task: int) -> Tensor:
        return self.heads[task](self.dropout(vectors))


def _compare_pairs(vectors: Tensor, n_examples: int) -> Tensor:
    if len(vectors) == n_examples:
        return vectors
    first, second = vectors.chunk(2)
    return torch.cat([first, second, (first - second).abs(), first * second], -1)


class Network(nn.Module):
    """`embedder` feeds the encoders that learn; `frozen` is a layer taken from another model."""

    def __init__(
        self,
        recipe: Recipe,
        n_labels: Sequence[int],
        embedder: Embedder | None,
        frozen: Embedder | None = None,
        *,
        pairs: bool = False,
    ) -> None:
        super().__init__()
        self.recipe = recipe
        self.readers = (embedder, frozen)
        self.main = Branch(recipe, n_labels, embedder, frozen, pairs=pairs)
        self.common = None
        if recipe.purify:
            self.common = Branch(recipe, n_labels, copy.deepcopy(embedder), None, pairs=pairs)
        self.adversary = None
        if recipe.method == "asp" and self.main.extractor is not None:
            self.adversary = Adversary(self.main.extractor.output_width // 2, len(n_labels))

    def read(self, texts: Texts) -> Sequences:
        return Sequences(*(reader.read(texts) if reader else [] for reader in self.readers))

    def forward(self, examples: Sequence[Sequences], task: int) -> Tensor:
        """(batch, n_labels) scores."""
        return self._run(examples, task)[0]

    def loss(self, examples: Sequence[Sequences], labels: Tensor, task: int, done: float) -> Tensor:
        """The task's loss and those of the method. `done` is the share of training that is over."""
        scores, features, common = self._run(examples, task)
        loss = functional.cross_entropy(scores, labels)
        if self.common is not None and common is not None:
            if self.recipe.reversal:
                common = reverse_gradient(common, reversal_strength(done))
            loss = loss + functional.cross_entropy(self.common.classify(common, task), labels)
        if self.adversary is not None:
            assert features.shared is not None and features.private is not None
            overlap = orthogonality_loss(features.shared, features.private)
            loss = loss + self.recipe.orthogonality_weight * overlap
            loss = loss + self._adversary_loss(features.shared, task)
        return loss

    def unlabeled_loss(self, examples: Sequence[Sequences], task: int) -> Tensor:
        assert self.main.extractor is not None
        batch = self.main.padded([example.own for example in examples])
        return self._adversary_loss(self.main.extractor.shared_vectors(batch), task)

    def _adversary_loss(self, shared: Tensor, task: int) -> Tensor:
        assert self.adversary is not None
        sources = torch.full((len(shared),), task, device=shared.device)
        return self.recipe.adversary_weight * self.adversary.reversal_loss(shared, sources).mean()

    def _run(
        self, examples: Sequence[Sequences], task: int
    ) -> tuple[Tensor, Features, Tensor | None]:
        features = self.main(examples, task)
        vectors, common = features.vectors, None
        if self.common is not None:
            common = self.common(examples, task).vectors
            # Detached, so that the C-net learns from its own loss alone.
            remove = purify if self.recipe.projection == "orthogonal" else torch.sub
            vectors = remove(vectors, common.detach())
        return self.main.classify(vectors, task), features, common


def reversal_strength(done: float) -> float:
    n_steps = len(REVERSAL_STRENGTHS)
    return REVERSAL_STRENGTHS[min(int(done * n_steps), n_steps - 1)]
