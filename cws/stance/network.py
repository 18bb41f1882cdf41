"""Conditional encoding, attention, and an adversary that guesses the target."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from cws.classify.batches import Padded, pad
from cws.classify.embedders import Embedder, InputNoise
from cws.classify.tasks import Texts
from cws.nn.adversary import Adversary
from cws.nn.encoders import BiLSTM
from cws.nn.pooling import AttentionPooling
from cws.stance.reading import Pair, read_pairs
from cws.stance.recipe import Recipe

_MENTION_SCALE = 4.0  # One column has to be heard beside a whole word vector.


class Output(NamedTuple):
    scores: Tensor
    """(batch, n_labels)"""
    attention: Tensor
    """(batch, time)"""
    vectors: Tensor
    """(batch, width): what the adversary sees."""


class TargetedEncoder(nn.Module):
    """Reads a text in the light of a target, or apart from it if not `conditional`."""

    def __init__(self, input_width: int, hidden_width: int, *, conditional: bool) -> None:
        super().__init__()
        self.conditional = conditional
        self.target = BiLSTM(input_width, hidden_width)
        self.text = BiLSTM(input_width + 1, hidden_width)
        self.attention = AttentionPooling(2 * hidden_width, 2 * hidden_width)

    def forward(
        self, target: Tensor, target_lengths: Tensor, text: Tensor, text_lengths: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The text's vector, its attention weights, and the target's vector."""
        _, final = self.target.run(target, target_lengths)
        query = torch.cat(tuple(final[0]), -1)
        states = self.text(text, text_lengths, final if self.conditional else None)
        asked = query if self.conditional else torch.zeros_like(query)
        vectors, weights = self.attention(states, text_lengths, asked)
        return vectors, weights, query


class StanceNetwork(nn.Module):
    def __init__(self, recipe: Recipe, embedder: Embedder, n_labels: int, n_targets: int) -> None:
        super().__init__()
        self.recipe, self.embedder, self.noise = recipe, embedder, InputNoise(recipe)
        conditional = recipe.variant != "concat"
        self.encoders = nn.ModuleList(
            TargetedEncoder(embedder.output_width, recipe.hidden_width, conditional=conditional)
            for _ in range(2 if recipe.variant == "dual" else 1)
        )
        width = 2 * recipe.hidden_width
        self.head = nn.Sequential(
            nn.Dropout(recipe.dropout_prob),
            nn.Linear(2 * width if recipe.variant in ("concat", "dual") else width, width),
            nn.Tanh(),
            nn.Linear(width, n_labels),
        )
        self.adversary = None
        if recipe.variant in ("adversarial", "dual"):
            self.adversary = Adversary(width, n_targets)

    def read(self, examples: Sequence[Texts]) -> list[Pair]:
        return read_pairs(examples, self.embedder, self.recipe)

    def forward(self, pairs: Sequence[Pair]) -> Output:
        device = next(self.head.parameters()).device
        targets, texts, _, mentions = zip(*pairs, strict=True)
        target, text = pad(targets, device), pad(texts, device)
        marks = _MENTION_SCALE * pad(mentions, device).ids.unsqueeze(-1)
        marked_text = torch.cat([self._embed(text), marks], -1)
        inputs = (self._embed(target), target.lengths, marked_text, text.lengths)
        vectors, attention, target_vectors = self.encoders[0](*inputs)
        parts = [vectors, *(encoder(*inputs)[0] for encoder in self.encoders[1:])]
        if self.recipe.variant == "concat":
            parts.append(target_vectors)
        return Output(self.head(torch.cat(parts, -1)), attention, vectors)

    def _embed(self, batch: Padded) -> Tensor:
        if self.recipe.claim is None:
            return self.noise(self.embedder, batch)
        return self.noise.drop_columns(batch.ids.float())
