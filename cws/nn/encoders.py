"""Sequence encoders. All map (batch, time, input_width) to (batch, time, output_width)."""

from collections.abc import Sequence
from typing import Any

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
        if lengths is None or inputs.device.type != "cpu":
            return self.run(inputs, lengths, initial)[0]
        # Packing is several times slower on a CPU. Mirroring each sequence within its own length
        # lets the backward direction meet the padding last, as the forward one does.
        steps = torch.arange(inputs.shape[1])
        real = length_mask(lengths, len(steps))
        rows = torch.arange(len(inputs)).unsqueeze(1)
        mirror = (
            rows * len(steps) + torch.where(real, lengths[:, None] - 1 - steps, steps)
        ).ravel()

        def mirrored(states: Tensor) -> Tensor:
            return states.flatten(0, 1).index_select(0, mirror).view(states.shape)

        for layer in range(self.lstm.num_layers):
            forward = self._one_direction(inputs, 2 * layer, initial)
            backward = self._one_direction(mirrored(inputs), 2 * layer + 1, initial)
            inputs = torch.cat([forward, mirrored(backward)], -1)
        return inputs * real.unsqueeze(-1)

    def _one_direction(
        self, inputs: Tensor, index: int, initial: tuple[Tensor, Tensor] | None
    ) -> Tensor:
        zeros = inputs.new_zeros(1, len(inputs), self.lstm.hidden_size)
        start = [zeros, zeros] if initial is None else [part[index, None] for part in initial]
        weights: Any = self.lstm.all_weights[index]
        # The flags: biases, one layer, no dropout, training, one direction, batch first.
        return torch.lstm(inputs, start, weights, True, 1, 0.0, self.training, False, True)[0]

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
        return self.unrectified(inputs, lengths).relu()

    def unrectified(self, inputs: Tensor, lengths: Tensor | None = None) -> Tensor:
        n_steps = inputs.shape[1]
        if lengths is not None:
            inputs = inputs * length_mask(lengths, n_steps).unsqueeze(-1)
        maps = []
        for size, layer in zip(self.windows, self.filters, strict=True):
            padded = nn.functional.pad(inputs, (0, 0, (size - 1) // 2, size // 2))
            maps.append(layer(torch.cat([padded[:, i : i + n_steps] for i in range(size)], -1)))
        return torch.cat(maps, -1)


def length_mask(lengths: Tensor, n_steps: int) -> Tensor:
    """(batch, time) booleans, true at real positions."""
    return torch.arange(n_steps, device=lengths.device) < lengths.unsqueeze(1)
