"""A pretrained transformer with its own tokenizer, as a classifier's first layer."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from cws.classify.embedders import Embedder
from cws.classify.tasks import Texts
from cws.classify.tokens import both_ends
from cws.errors import InputError, needs_extra
from cws.nn.transformer import PretrainedTransformer, load_tokenizer

with needs_extra("transformers"):
    from tokenizers import Tokenizer

_N_SPECIAL_POSITIONS = 6


class Bert(Embedder):
    """Reads a pair as one sequence. The tokenizer is stored with the weights, as bytes."""

    joins_pairs = True
    tokenizer_json: Tensor

    def __init__(self, encoder: PretrainedTransformer, n_bytes: int, max_length: int) -> None:
        super().__init__()
        self.encoder, self.output_width = encoder, encoder.output_width
        n_positions = getattr(encoder.model.config, "max_position_embeddings", 512)
        self.max_length = min(max_length, n_positions - _N_SPECIAL_POSITIONS)
        self.register_buffer("tokenizer_json", torch.zeros(n_bytes, dtype=torch.uint8))
        self._tokenizer: Any = None

    @classmethod
    def load(cls, name: str, n_layers: int | None, max_length: int) -> "Bert":
        tokenizer = getattr(load_tokenizer(name), "backend_tokenizer", None)
        if tokenizer is None:
            raise InputError(f"{name} has no tokenizer.json; choose a model that has one")
        tokenizer.no_padding()
        tokenizer.no_truncation()
        stored = bytearray(tokenizer.to_str().encode())
        bert = cls(PretrainedTransformer.load(name, n_layers), len(stored), max_length)
        bert.tokenizer_json.copy_(torch.frombuffer(stored, dtype=torch.uint8))
        return bert

    @classmethod
    def from_description(cls, config: dict[str, Any], n_bytes: int, max_length: int) -> "Bert":
        return cls(PretrainedTransformer.from_description(config), n_bytes, max_length)

    def description(self) -> dict[str, Any]:
        sizes = {"n_bytes": len(self.tokenizer_json), "max_length": self.max_length}
        return {"kind": "bert", "config": self.encoder.description(), **sizes}

    def tokens(self, text: str) -> list[str]:
        return both_ends(self._spellings(text), self.max_length) or [""]

    def read(self, texts: Texts) -> list[np.ndarray]:
        return [self._rows(self._encode(texts))]

    def read_with_tokens(self, texts: Texts) -> tuple[np.ndarray, list[str]]:
        """The one sequence of `read`, and the first text's tokens, with which it begins."""
        whole, tokens = self._encode(texts), self._spellings(texts[0])
        kept = both_ends(list(range(len(whole))), self.max_length)
        return self._rows(whole), [tokens[index] for index in kept if index < len(tokens)] or [""]

    def forward(self, ids: Tensor, lengths: Tensor | None = None) -> Tensor:
        tokens, segments = ids.unbind(-1)
        return self.encoder(tokens, lengths, segments)

    def _spellings(self, text: str) -> list[str]:
        """The tokenizer's own, such as "##ing", are only for its special tokens."""
        encoding = self._encode((text,))
        pieces = zip(encoding.tokens, encoding.offsets, strict=True)
        return [text[start:end].strip() or token for token, (start, end) in pieces]

    def _rows(self, encoding: Any) -> np.ndarray:
        """(time, 2): each token's id and segment."""
        rows = list(zip(encoding.ids, encoding.type_ids, strict=True))
        return np.array(both_ends(rows, self.max_length) or [(0, 0)], np.int64)

    def _encode(self, texts: Texts) -> Any:
        if self._tokenizer is None:
            self._tokenizer = Tokenizer.from_buffer(self.tokenizer_json.cpu().numpy().tobytes())
        # The tokenizer refuses the lone surrogates that JSON can carry.
        return self._tokenizer.encode(*(text.encode(errors="replace").decode() for text in texts))
