"""Sequence encoders. All map (batch, time, input_width) to (batch, time, output_width)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class Encoder(nn.Module):
    """`forward(inputs, lengths)`: `lengths` is None when no sequence is padded.

    Padding never changes the states of real positions.
    """

    output_width: int


class BiLSTM(Encoder):
    """Forward states, then backward states, each `hidden_width` wide."""

    def __init__(self, input_width: int, hidden_width: int, n_layers: int = 1) -> None:
        super().__init__()
        self.output_width = 2 * hidden_width
        self.lstm = nn.LSTM(
            input_width, hidden_width, n_layers, batch_first=True, bidirectional=True
        )

    def forward(
        self,
        inputs: Tensor,
        lengths: Tensor | None = None,
        initial: tuple[Tensor, Tensor] | None = None,
    ) -> Tensor:
        return self.run(inputs, lengths, initial)[0]

    def run(
        self, inputs: Tensor, lengths: Tensor | None, initial: tuple[Tensor, Tensor] | None = None
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """The states, and each direction's final (hidden, cell) pair."""
        if lengths is None:
            return self.lstm(inputs, initial)
        packed = nn.utils.rnn.pack_padded_sequence(
            inputs, lengths.cpu(), batch_first=True, enforce_sorted=False
        )
        states, final = self.lstm(packed, initial)
        padded, _ = nn.utils.rnn.pad_packed_sequence(
            states, batch_first=True, total_length=inputs.shape[1]
        )
        return padded, final


class Convolution(Encoder):
    """`n_maps` rectified filters for each window size, centred on every position."""

    def __init__(self, input_width: int, n_maps: int, windows: Sequence[int] = (3,)) -> None:
        super().__init__()
        self.output_width = n_maps * len(windows)
        self.windows = tuple(windows)
        self.filters = nn.ModuleList(nn.Linear(size * input_width, n_maps) for size in windows)

    def forward(self, inputs: Tensor, lengths: Tensor | None = None) -> Tensor:
        n_steps = inputs.shape[1]
        if lengths is not None:
            inputs = inputs * length_mask(lengths, n_steps).unsqueeze(-1)
        maps = []
        for size, layer in zip(self.windows, self.filters, strict=True):
            padded = nn.functional.pad(inputs, (0, 0, (size - 1) // 2, size // 2))
            maps.append(layer(torch.cat([padded[:, i : i + n_steps] for i in range(size)], -1)))
        return torch.cat(maps, -1).relu()


def length_mask(lengths: Tensor, n_steps: int) -> Tensor:
    """(batch, time) booleans, true at real positions."""
    return torch.arange(n_steps, device=lengths.device) < lengths.unsqueeze(1)
