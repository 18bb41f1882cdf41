"""The shared-private tagger. `cws.runtime.network` is its compiled twin."""

import numpy as np
import torch
from torch import Tensor, nn
from torchcrf import CRF

from cws.features.extraction import CHANNEL_BITS, N_CHANNELS
from cws.model.spec import Shape, Spec
from cws.nn.encoders import BiLSTM, Convolution, Encoder
from cws.nn.shared_private import Encoded, SharedPrivate
from cws.runtime.viterbi import N_TAGS, B, E, M, is_legal
from cws.tagging.examples import Inputs

_N_PATTERN_BITS = N_CHANNELS * CHANNEL_BITS
_ILLEGAL = -1e4  # Minus infinity would turn the CRF's loss into NaN.
_INITIAL_SPREAD = 0.1


class Embedding(nn.Module):
    """The sum of a character's vector and a vector for each bit of its lexicon pattern."""

    pattern_shifts: Tensor

    def __init__(self, n_rows: int, width: int, spread: float) -> None:
        super().__init__()
        self.characters = nn.Parameter(spread * torch.randn(n_rows, width))
        self.patterns = nn.Parameter(spread * torch.randn(_N_PATTERN_BITS, width))
        self.register_buffer("pattern_shifts", torch.arange(_N_PATTERN_BITS), persistent=False)

    def forward(self, inputs: Inputs) -> Tensor:
        bits = (inputs.patterns.unsqueeze(-1) >> self.pattern_shifts) & 1
        characters = nn.functional.embedding(inputs.characters, self.characters)
        return characters + bits.to(characters.dtype) @ self.patterns


class Window(Convolution):
    """Linear in the rectified embeddings of three characters, so it folds into the head."""

    def forward(self, inputs: Tensor, lengths: Tensor | None = None) -> Tensor:
        return self.unrectified(inputs.relu(), lengths)


class Head(nn.Module):
    """Tag scores, and a CRF that gives illegal BMES sequences no probability and no gradient."""

    def __init__(self, input_width: int) -> None:
        super().__init__()
        self.scores = nn.Linear(input_width, N_TAGS)
        self.crf = CRF(N_TAGS, batch_first=True)
        with torch.no_grad():
            self.crf.transitions[torch.from_numpy(~is_legal())] = _ILLEGAL
            self.crf.start_transitions[[M, E]] = _ILLEGAL
            self.crf.end_transitions[[M, B]] = _ILLEGAL

    def loss(self, states: Tensor, tags: Tensor) -> Tensor:
        """The summed negative log-likelihood."""
        return -self.crf(self.scores(states), tags, torch.ones_like(tags, dtype=torch.bool))


class Tagger(nn.Module):
    def __init__(
        self, spec: Spec, n_character_rows: int, n_bigrams: int, shared: Encoder | None = None
    ) -> None:
        """`shared` replaces the shared encoder that the spec would give, with a pretrained one."""
        super().__init__()
        shape = self.shape = spec.shape
        width = shape.embedding_width
        self.embedding = Embedding(n_character_rows, width, _INITIAL_SPREAD)
        self.bigrams = nn.Embedding(n_bigrams + 1, width // 2, padding_idx=0, sparse=True)
        nn.init.zeros_(self.bigrams.weight)
        self.adaptations = nn.ModuleDict(
            {
                str(index): Embedding(n_character_rows, width, spread=0)
                for index, criterion in enumerate(spec.criteria)
                if criterion.is_adapted
            }
        )
        self.dropout = nn.Dropout(0.0)
        self.encoders = SharedPrivate(
            width,
            len(spec.criteria),
            shared or _shared_encoder(shape, n_character_rows),
            lambda input_width: _encoder(shape, input_width, shape.private_width),
            shape.arch,
        )
        self.heads = nn.ModuleList(Head(self.encoders.output_width) for _ in spec.criteria)

    @property
    def device(self) -> torch.device:
        return self.bigrams.weight.device

    def embed(self, inputs: Inputs, criterion: int) -> Tensor:
        bigrams = self.bigrams(inputs.bigrams)
        vectors = self.embedding(inputs) + torch.cat([bigrams[:, :-1], bigrams[:, 1:]], -1)
        if str(criterion) in self.adaptations:
            vectors = vectors + self.adaptations[str(criterion)](inputs)
        return self.dropout(vectors)

    def transformer_states(self, inputs: Inputs) -> Tensor | None:
        """A transformer reads characters alone, so one pass serves every criterion."""
        if self.shape.transformer is None or self.encoders.shared is None:
            return None
        return self.encoders.shared(inputs.characters)

    def encode(self, inputs: Inputs, criterion: int, shared: Tensor | None = None) -> Encoded:
        shared = self.transformer_states(inputs) if shared is None else shared
        return self.encoders(self.embed(inputs, criterion), criterion, shared_states=shared)

    def private_parameters(self, criterion: int) -> list[nn.Parameter]:
        parts = [self.encoders.private[criterion], self.heads[criterion]]
        if str(criterion) in self.adaptations:
            parts.append(self.adaptations[str(criterion)])
        return [parameter for part in parts for parameter in part.parameters()]

    def crf_weights(self, criterion: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        crf = self.head(criterion).crf
        weights = (crf.transitions, crf.start_transitions, crf.end_transitions)
        transitions, first, last = (weight.detach().cpu().double().numpy() for weight in weights)
        return transitions, first, last

    def head(self, criterion: int) -> Head:
        head = self.heads[criterion]
        assert isinstance(head, Head)
        return head


def _encoder(shape: Shape, input_width: int, width: int) -> Encoder:
    return (BiLSTM if shape.encoder == "lstm" else Window)(input_width, width)


def _shared_encoder(shape: Shape, n_character_rows: int) -> Encoder | None:
    if shape.transformer is not None:
        from cws.tagging.transformer import CharacterTransformer

        return CharacterTransformer.from_description(shape.transformer, n_character_rows)
    return (
        _encoder(shape, shape.embedding_width, shape.shared_width) if shape.shared_width else None
    )
