"""One encoder that all tasks share, beside a private encoder for each task."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn

from cws.nn.encoders import Encoder

Wiring = Literal["parallel", "stacked", "skip"]


class Encoded(NamedTuple):
    """Each is (batch, time, width). `output` is what the task's head reads."""

    output: Tensor
    shared: Tensor | None
    private: Tensor | None


class SharedPrivate(nn.Module):
    """The three wirings of Chen et al. (2017).

    | wiring   | a private encoder reads   | the head reads            |
    |----------|---------------------------|---------------------------|
    | parallel | inputs                    | shared and private states |
    | stacked  | inputs and shared states  | private states            |
    | skip     | inputs and shared states  | shared and private states |

    Without `shared` each task stands alone; without `make_private` everything is shared.
    `make_private` builds an encoder for a given input width.
    """

    def __init__(
        self,
        input_width: int,
        n_tasks: int,
        shared: Encoder | None,
        make_private: Callable[[int], Encoder] | None,
        wiring: Wiring = "parallel",
    ) -> None:
        super().__init__()
        self.shared = shared
        self.wiring = wiring
        shared_width = shared.output_width if shared else 0
        private_input_width = input_width + (shared_width if wiring != "parallel" else 0)
        private = [make_private(private_input_width) for _ in range(n_tasks) if make_private]
        self.private = nn.ModuleList(private)
        self.output_width = private[0].output_width if private else 0
        if wiring != "stacked" or not private:
            self.output_width += shared_width

    def forward(
        self,
        inputs: Tensor,
        task: int,
        lengths: Tensor | None = None,
        shared_states: Tensor | None = None,
    ) -> Encoded:
        """Pass `shared_states` if they are at hand already, or come from other inputs."""
        shared = shared_states
        if shared is None and self.shared is not None:
            shared = self.shared(inputs, lengths)
        if not self.private:
            assert shared is not None
            return Encoded(shared, shared, None)
        if shared is not None and self.wiring != "parallel":
            inputs = torch.cat([inputs, shared], -1)
        private = self.private[task](inputs, lengths)
        if shared is None or self.wiring == "stacked":
            return Encoded(private, shared, private)
        return Encoded(torch.cat([shared, private], -1), shared, private)
