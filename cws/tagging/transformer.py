"""A pretrained transformer as the tagger's shared layer, reading one token for each character."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from cws.nn.encoders import Encoder
from cws.nn.transformer import PretrainedTransformer, load_tokenizer
from cws.text.kinds import N_KINDS

_COMMON_HAN = range(0x4E00, 0xA000)


class CharacterTransformer(Encoder):
    """Reads character rows. It stores each row's token, so a trained model needs no tokenizer."""

    token_ids: Tensor
    frame_ids: Tensor

    def __init__(self, encoder: PretrainedTransformer, token_ids: Tensor, frame_ids: Tensor):
        super().__init__()
        self.encoder = encoder
        # On texts as short as clauses, plain attention trains a third faster than the fused kind.
        encoder.model.set_attn_implementation("eager")
        self.output_width = encoder.output_width
        self.register_buffer("token_ids", token_ids)
        self.register_buffer("frame_ids", frame_ids)

    @classmethod
    def from_description(cls, description: dict[str, Any], n_rows: int) -> "CharacterTransformer":
        blanks = (torch.zeros(size, dtype=torch.int64) for size in (n_rows, 2))
        return cls(PretrainedTransformer.from_description(description), *blanks)

    @classmethod
    def load(
        cls, name: str, n_layers: int | None, characters: np.ndarray
    ) -> tuple["CharacterTransformer", np.ndarray]:
        """The encoder, and `characters` with the Han characters that only it knows."""
        tokenizer = load_tokenizer(name)
        unknown = tokenizer.unk_token_id or 0
        candidates = np.union1d(characters, _COMMON_HAN).astype(np.int32)
        spellings = [chr(code).encode(errors="replace").decode() for code in candidates]
        pieces = tokenizer(spellings, add_special_tokens=False)["input_ids"]
        ids = np.array([tokens[-1] if tokens else unknown for tokens in pieces])
        kept = (ids != unknown) | np.isin(candidates, characters)
        token_ids = torch.tensor([unknown] * N_KINDS + ids[kept].tolist())
        frame = tokenizer("")["input_ids"] or [unknown]
        encoder = PretrainedTransformer.load(name, n_layers)
        return cls(encoder, token_ids, torch.tensor([frame[0], frame[-1]])), candidates[kept]

    def forward(self, rows: Tensor, lengths: Tensor | None = None) -> Tensor:
        first, last = self.frame_ids.expand(len(rows), 2).split(1, dim=1)
        return self.encoder(torch.cat([first, self.token_ids[rows], last], 1))[:, 1:-1]
