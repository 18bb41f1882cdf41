"""Between a torch module and the arrays and JSON of a stored model."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from cws.classify.embedders import Embedder, TokenTable
from cws.classify.network import make_encoder
from cws.classify.recipe import Recipe, TextRecipe
from cws.classify.tasks import Texts
from cws.model.store import METADATA_FILE, Arrays, damaged
from cws.nn.encoders import Encoder


class SharedLayer(Embedder):
    """A trained classifier's embedder and shared encoder, as the first layer of another."""

    def __init__(self, embedder: Embedder, encoder: Encoder, recipe: Recipe) -> None:
        super().__init__()
        self.embedder, self.encoder, self.recipe = embedder, encoder, recipe
        self.output_width = encoder.output_width
        self.joins_pairs = embedder.joins_pairs

    def read(self, texts: Texts) -> list[np.ndarray]:
        return self.embedder.read(texts)

    def description(self) -> dict[str, Any]:
        parts = {"embedder": self.embedder.description(), "recipe": describe_recipe(self.recipe)}
        return {"kind": "shared", **parts}

    def forward(self, ids: Tensor, lengths: Tensor | None = None) -> Tensor:
        return self.encoder(self.embedder(ids, lengths), lengths)


def restore_embedder(description: dict[str, Any]) -> Embedder:
    """An embedder of the described shape, waiting for its weights."""
    shape = {key: value for key, value in description.items() if key != "kind"}
    if description["kind"] == "bert":
        from cws.classify.bert import Bert

        return Bert.from_description(**shape)
    if description["kind"] == "segmenter":
        from cws.classify.segmenter_layer import SegmenterLayer

        return SegmenterLayer.from_description(**shape)
    if description["kind"] == "shared":
        embedder, recipe = restore_embedder(shape["embedder"]), Recipe(**shape["recipe"])
        return SharedLayer(embedder, make_encoder(recipe, embedder.output_width), recipe)
    return TokenTable(**shape)


def describe_recipe(recipe: TextRecipe) -> dict[str, Any]:
    """As JSON, without the folders in which the user keeps files."""
    values = dataclasses.asdict(recipe)
    for key in ("embeddings", "bert"):
        if values[key] is not None and Path(values[key]).is_absolute():
            values[key] = Path(values[key]).name
    return values


def arrays_of(module: nn.Module) -> Arrays:
    return {name: tensor.cpu().numpy() for name, tensor in module.state_dict().items()}


def load_arrays(module: nn.Module, arrays: Arrays) -> None:
    module.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
    module.eval()


@contextmanager
def reporting_damage(folder: Path) -> Iterator[None]:
    """Wrap the building of a stored model, whose metadata may have been edited."""
    try:
        yield
    except (KeyError, TypeError, ValueError, RuntimeError, AssertionError) as error:
        raise damaged(folder, f"{METADATA_FILE} does not describe its weights") from error
