"""Conditional encoding, attention, and an adversary that guesses the target."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from cws.classify.batches import pad
from cws.classify.embedders import Embedder, InputNoise
from cws.classify.tasks import Texts
from cws.nn.adversary import Adversary
from cws.nn.encoders import BiLSTM
from cws.nn.pooling import AttentionPooling
from cws.stance.recipe import Recipe

_MENTION_SCALE = 4.0  # One column has to be heard beside a whole word vector.


class Pair(NamedTuple):
    target: np.ndarray
    text: np.ndarray
    mentions: np.ndarray
    """For each of the text's tokens, whether it is one of the target's."""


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

    def read(self, texts: Texts) -> Pair:
        target, text = texts
        stems = {_stem(token) for token in self.embedder.tokens(target) if _is_telling(token)}
        mentions = [self.recipe.mentions and _stem(t) in stems for t in self.embedder.tokens(text)]
        (target_ids,), (text_ids,) = self.embedder.read((target,)), self.embedder.read((text,))
        return Pair(target_ids, text_ids, np.array(mentions))

    def forward(self, pairs: Sequence[Pair]) -> Output:
        device = next(self.head.parameters()).device
        target, text, mentions = (pad(column, device) for column in zip(*pairs, strict=True))
        marks = _MENTION_SCALE * mentions.ids.unsqueeze(-1)
        marked_text = torch.cat([self.noise(self.embedder, text), marks], -1)
        inputs = (self.noise(self.embedder, target), target.lengths, marked_text, text.lengths)
        vectors, attention, target_vectors = self.encoders[0](*inputs)
        parts = [vectors, *(encoder(*inputs)[0] for encoder in self.encoders[1:])]
        if self.recipe.variant == "concat":
            parts.append(target_vectors)
        return Output(self.head(torch.cat(parts, -1)), attention, vectors)


def _stem(token: str) -> str:
    return token[:5]


def _is_telling(token: str) -> bool:
    """Short English words, such as "of" and "the", say nothing about a topic."""
    return token.isalnum() and (len(token) > 3 or not token.isascii())
