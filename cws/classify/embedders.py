"""The first layer of every classifier: from a text to ids, and from ids to vectors."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from cws.classify.batches import Padded
from cws.classify.recipe import TextRecipe
from cws.classify.tasks import Texts
from cws.classify.tokens import both_ends, hash_tokens, look_up, tokenize
from cws.nn.encoders import Encoder
from cws.nn.vectors import list_tokens, load_vectors

_MAX_OWN_TOKENS = 200_000
_MAX_PRETRAINED_TOKENS = 50_000
_RANDOM_SCALE = 0.1
_PRETRAINED_SCALE = 0.4


class Embedder(Encoder):
    """`forward` takes padded rows of the ids that `read` gives."""

    joins_pairs = False
    """Whether `read` makes one sequence of two texts."""

    def tokens(self, text: str) -> list[str]:
        """What each position of `read((text,))` stands for. Only stance models ask."""
        raise NotImplementedError

    def read(self, texts: Texts) -> list[np.ndarray]:
        """The sequences to encode. None is empty."""
        raise NotImplementedError

    def description(self) -> dict[str, Any]:
        """JSON from which `restore_embedder` builds the same shape."""
        raise NotImplementedError


class TokenTable(Embedder):
    """A vector for each known token's hash. Row zero serves all other tokens."""

    keys: Tensor

    def __init__(self, n_tokens: int, width: int, max_length: int) -> None:
        super().__init__()
        self.output_width, self.max_length = width, max_length
        self.register_buffer("keys", torch.zeros(n_tokens, dtype=torch.int64))
        self.table = nn.Embedding.from_pretrained(
            torch.zeros(n_tokens + 1, width), freeze=False, sparse=True
        )

    @classmethod
    def for_texts(
        cls, texts: Iterable[str], width: int, max_length: int, vectors: str | None
    ) -> "TokenTable":
        """Knows the tokens seen twice, and those that `vectors` knows."""
        counts = Counter(token for text in texts for token in tokenize(text))
        tokens = [token for token, _ in counts.most_common(_MAX_OWN_TOKENS)]
        if vectors is not None:
            # A word that training never saw still means something if it has a pretrained vector.
            listed = map(tokenize, list_tokens(vectors, _MAX_PRETRAINED_TOKENS))
            tokens += [pieces[0] for pieces in listed if len(pieces) == 1]
        tokens = sorted(set(tokens))
        rows = _RANDOM_SCALE * torch.randn(len(tokens), width).numpy()
        kept = np.array([counts[token] > 1 for token in tokens], bool)
        if vectors is not None:
            pretrained, found = load_vectors(vectors, tokens, width)
            rows[found] = _PRETRAINED_SCALE * pretrained[found]
            kept |= found
        keys, first = np.unique(hash_tokens(tokens)[kept], return_index=True)
        embedder = cls(len(keys), width, max_length)
        embedder.keys.copy_(torch.from_numpy(keys))
        embedder.table.weight.data[1:] = torch.from_numpy(rows[kept][first])
        return embedder

    def tokens(self, text: str) -> list[str]:
        return both_ends(tokenize(text), self.max_length) or [""]

    def read(self, texts: Texts) -> list[np.ndarray]:
        keys = self.keys.cpu().numpy()
        return [look_up(keys, hash_tokens(self.tokens(text))) for text in texts]

    def description(self) -> dict[str, Any]:
        shape = {"n_tokens": len(self.keys), "width": self.output_width}
        return {"kind": "table", **shape, "max_length": self.max_length}

    def forward(self, ids: Tensor, lengths: Tensor | None = None) -> Tensor:
        return self.table(ids)


class InputNoise(nn.Module):
    """Embeds a batch, in training with dropout on a table's tokens and on its columns."""

    def __init__(self, recipe: TextRecipe) -> None:
        super().__init__()
        self.token_dropout_prob = recipe.token_dropout_prob
        self.dropout = nn.Dropout(recipe.dropout_prob)

    def forward(self, embedder: nn.Module, batch: Padded) -> Tensor:
        ids, lengths = batch
        if not self.training or not isinstance(embedder, TokenTable):
            return embedder(ids, lengths)
        kept = torch.rand(ids.shape, device=ids.device) >= self.token_dropout_prob
        return self.drop_columns(embedder(ids * kept))

    def drop_columns(self, vectors: Tensor) -> Tensor:
        # One mask for a whole sequence: drawing one for each position costs as much as the LSTM.
        return vectors * self.dropout(torch.ones_like(vectors[:, :1]))
