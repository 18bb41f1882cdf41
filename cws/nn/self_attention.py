"""A small Transformer encoder, trained from scratch."""

import torch
from torch import Tensor, nn

from cws.nn.encoders import Encoder, length_mask


class SelfAttention(Encoder):
    """Single-head blocks over sinusoidal positions. `width` must be even."""

    def __init__(self, input_width: int, width: int, n_layers: int = 3) -> None:
        super().__init__()
        self.output_width = width
        self.entry = nn.Linear(input_width, width)
        self.blocks = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, 1, 2 * width, dropout=0.0, batch_first=True, norm_first=True
            )
            for _ in range(n_layers)
        )
        self.norm = nn.LayerNorm(width)

    def forward(self, inputs: Tensor, lengths: Tensor | None = None) -> Tensor:
        n_steps, device = inputs.shape[1], inputs.device
        rates = torch.logspace(0, -3, self.output_width // 2, device=device)
        angles = torch.outer(torch.arange(n_steps, device=device), rates)
        # At full size the positions would drown the freshly initialised word vectors.
        states = self.entry(inputs) + 0.2 * torch.cat([angles.sin(), angles.cos()], -1)
        padding = None if lengths is None else ~length_mask(lengths, n_steps)
        for block in self.blocks:
            states = block(states, src_key_padding_mask=padding)
        return self.norm(states)
