"""From (batch, time, width) states to (batch, width) vectors, ignoring the padding."""

from typing import Literal

import torch
from torch import Tensor, nn

from cws.nn.encoders import length_mask

Pooling = Literal["max", "mean", "last"]


def pool(states: Tensor, lengths: Tensor, how: Pooling) -> Tensor:
    """`last` is for a BiLSTM: the state in which each direction ends."""
    if how == "last":
        forward, backward = states.chunk(2, -1)
        return torch.cat([forward[torch.arange(len(states)), lengths - 1], backward[:, 0]], -1)
    padding = ~length_mask(lengths, states.shape[1]).unsqueeze(-1)
    if how == "mean":
        return states.masked_fill(padding, 0).sum(1) / lengths.unsqueeze(1)
    return states.masked_fill(padding, -torch.inf).max(1).values


class AttentionPooling(nn.Module):
    """Additive attention: a (batch, query_width) query decides how much each state counts."""

    def __init__(self, width: int, query_width: int) -> None:
        super().__init__()
        self.key = nn.Linear(width, width)
        self.query = nn.Linear(query_width, width, bias=False)
        self.score = nn.Linear(width, 1, bias=False)

    def forward(self, states: Tensor, lengths: Tensor, query: Tensor) -> tuple[Tensor, Tensor]:
        """The pooled vectors, and the (batch, time) weights."""
        scores = self.score((self.key(states) + self.query(query).unsqueeze(1)).tanh()).squeeze(-1)
        padding = ~length_mask(lengths, states.shape[1])
        weights = scores.masked_fill(padding, -torch.inf).softmax(-1)
        return (weights.unsqueeze(-1) * states).sum(1), weights
