"""A discriminator that guesses where a vector came from, and the two ways to play against it."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class _ReverseGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, strength: float) -> Tensor:
        ctx.strength = strength
        return inputs.view_as(inputs)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return -ctx.strength * gradients[0], None


def reverse_gradient(inputs: Tensor, strength: float = 1.0) -> Tensor:
    """The identity, whose gradient is multiplied by `-strength`."""
    return _ReverseGradient.apply(inputs, strength)


class Adversary(nn.Module):
    """A linear softmax over (batch, width) vectors. Losses are per example, shaped (batch,)."""

    def __init__(self, width: int, n_sources: int) -> None:
        super().__init__()
        self.discriminator = nn.Linear(width, n_sources)

    def reversal_loss(self, vectors: Tensor, sources: Tensor, strength: float = 1.0) -> Tensor:
        """Cross-entropy that trains the discriminator and, reversed, the encoder."""
        logits = self.discriminator(reverse_gradient(vectors, strength))
        return functional.cross_entropy(logits, sources, reduction="none")

    def discriminator_loss(self, vectors: Tensor, sources: Tensor) -> Tensor:
        """Cross-entropy that trains the discriminator alone."""
        logits = self.discriminator(vectors.detach())
        return functional.cross_entropy(logits, sources, reduction="none")

    def entropy(self, vectors: Tensor) -> Tensor:
        """The discriminator's uncertainty, which the encoder alone learns to raise."""
        weight, bias = self.discriminator.weight.detach(), self.discriminator.bias.detach()
        log_probs = functional.linear(vectors, weight, bias).log_softmax(-1)
        return -(log_probs.exp() * log_probs).sum(-1)
