"""From a target and a text to what the stance network reads."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
import torch

from cws.classify.batches import in_batches, pad
from cws.classify.embedders import Embedder
from cws.classify.tasks import Texts
from cws.stance.recipe import TARGET_SLOT, Recipe

if TYPE_CHECKING:
    from cws.classify.bert import Bert

_FUNCTION_WORDS = {"a", "an", "and", "at", "by", "for", "in", "is", "of", "on", "s", "the", "to"}


class Pair(NamedTuple):
    """`target` and `text` are the embedder's ids or, if the recipe has a claim, its states."""

    target: np.ndarray
    text: np.ndarray
    tokens: list[str]
    """The text's."""
    mentions: np.ndarray
    """For each of the text's tokens, whether it is one of the target's."""


def read_pairs(examples: Sequence[Texts], embedder: Embedder, recipe: Recipe) -> list[Pair]:
    if recipe.claim is None:
        readings = [
            (embedder.read((target,))[0], embedder.read((text,))[0], embedder.tokens(text))
            for target, text in examples
        ]
    else:
        claims = [(text, recipe.claim.replace(TARGET_SLOT, target)) for target, text in examples]
        readings = _weigh_claims(claims, cast("Bert", embedder))
    pairs = []
    for (name, _), (target, text, tokens) in zip(examples, readings, strict=True):
        stems = {_stem(token) for token in embedder.tokens(name) if _is_telling(token)}
        mentions = np.array([recipe.mentions and _stem(token) in stems for token in tokens])
        pairs.append(Pair(target, text, tokens, mentions))
    return pairs


@torch.no_grad()
def _weigh_claims(
    examples: Sequence[Texts], bert: "Bert"
) -> list[tuple[np.ndarray, np.ndarray, list[str]]]:
    """Each (text, claim) passes through the frozen model once, however many epochs follow."""
    sequences, tokens = zip(*map(bert.read_with_tokens, examples), strict=True)
    device = next(bert.parameters()).device

    def run(rows: list[int]) -> Iterator[tuple[np.ndarray, np.ndarray, list[str]]]:
        batch = bert.eval()(*pad([sequences[row] for row in rows], device))
        for row, states in zip(rows, batch.half().cpu().numpy(), strict=True):
            middle, end = len(tokens[row]), len(sequences[row])
            yield states[middle:end], states[:middle], tokens[row]

    return in_batches(list(map(len, sequences)), run)


def _stem(token: str) -> str:
    return token[:5].casefold()


def _is_telling(token: str) -> bool:
    return token.isalnum() and token.casefold() not in _FUNCTION_WORDS
