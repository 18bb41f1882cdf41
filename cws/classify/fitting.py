"""What the classifiers' and the stance detector's trainers both need: a first layer, optimisers."""

import math
from collections.abc import Iterable
from typing import Any

import torch
from torch import nn

from cws.classify.embedders import Embedder, TokenTable
from cws.classify.recipe import TextRecipe
from cws.classify.tasks import Example
from cws.nn.self_attention import SelfAttention
from cws.training.loop import Schedule, linear_decay

Optimizers = list[tuple[torch.optim.Optimizer, Schedule]]

MAX_GRADIENT_NORM = 5.0
_USUAL_EPOCHS, _MAX_EPOCHS, _MIN_STEPS = 4, 60, 400
_ATTENTION_RATE_SHARE = 0.2  # At an LSTM's rate, self-attention can collapse to one answer.


def new_embedder(recipe: TextRecipe, examples: Iterable[Example]) -> Embedder:
    if recipe.bert is not None:
        from cws.classify.bert import Bert

        return Bert.load(recipe.bert, recipe.bert_layers, recipe.max_length)
    texts = (text for example in examples for text in example.texts)
    return TokenTable.for_texts(texts, recipe.embedding_width, recipe.max_length, recipe.embeddings)


def count_epochs(recipe: TextRecipe, n_examples: int) -> int:
    if recipe.epochs is not None:
        return recipe.epochs
    n_steps = math.ceil(n_examples / recipe.batch_size)
    return min(max(_USUAL_EPOCHS, _MIN_STEPS // n_steps), _MAX_EPOCHS)


def adam(recipe: TextRecipe, embedders: Iterable[nn.Module], *modules: nn.Module) -> Optimizers:
    """For the parameters of `modules` that require a gradient. `embedders` have their own rate."""
    schedule = linear_decay(warm_up=0.1 if recipe.bert else 0.02)
    first = _parameters(embedders)
    attention = _parameters(
        part for module in modules for part in module.modules() if isinstance(part, SelfAttention)
    )
    groups: list[dict[str, Any]] = [
        {"params": _parameters(modules, without=first + attention)},
        {"params": attention, "lr": _ATTENTION_RATE_SHARE * recipe.learning_rate},
    ]
    optimizers: list[torch.optim.Optimizer] = [
        torch.optim.Adam(groups, recipe.learning_rate, fused=True)
    ]
    if first and recipe.bert:
        optimizers.append(torch.optim.AdamW(first, recipe.bert_learning_rate, fused=True))
    elif first and recipe.embedding_learning_rate:
        optimizers.append(torch.optim.SparseAdam(first, recipe.embedding_learning_rate))
    return [(optimizer, schedule) for optimizer in optimizers]


def _parameters(
    modules: Iterable[nn.Module], without: Iterable[nn.Parameter] = ()
) -> list[nn.Parameter]:
    taken = set(map(id, without))
    return [p for m in modules for p in m.parameters() if p.requires_grad and id(p) not in taken]
