"""What a segmentation model says about itself."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any, Literal

from cws.errors import InputError
from cws.features.lexicon import OUTSIDE

Architecture = Literal["parallel", "stacked", "skip"]
EncoderKind = Literal["lstm", "window"]


@dataclass(frozen=True, kw_only=True)
class Shape:
    encoder: EncoderKind
    arch: Architecture
    embedding_width: int
    shared_width: int
    """Of one direction of the shared BiLSTM, or of the shared window layer; 0 for none."""
    private_width: int
    transformer: dict[str, Any] | None = None
    """The configuration of a transformer that serves as the shared layer."""


@dataclass(frozen=True, kw_only=True)
class Criterion:
    name: str
    own_flags: int
    """The lexicon flags of the word lists that the criterion takes for its own."""
    other_flags: int
    n_characters: int
    """Of its training text."""
    dev_f1: float | None = None
    is_adapted: bool = False
    """Whether it has private corrections to the shared embeddings, as transfer gives it."""

    @property
    def known_flags(self) -> int:
        """Of all word lists that it reads. A transfer adds lists that it must not see."""
        return self.own_flags | self.other_flags | OUTSIDE


@dataclass(frozen=True, kw_only=True)
class Spec:
    shape: Shape
    criteria: tuple[Criterion, ...]
    default_criterion: str
    terms: str = ""
    recipe: dict[str, Any] = field(default_factory=dict)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(criterion.name for criterion in self.criteria)

    def index(self, name: str | None) -> int:
        """The position of a criterion; of the default one for None."""
        name = self.default_criterion if name is None else name
        if name not in self.names:
            raise InputError(f"unknown criterion {name!r}; choose from {', '.join(self.names)}")
        return self.names.index(name)

    def to_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Spec":
        criteria = tuple(Criterion(**criterion) for criterion in data["criteria"])
        return cls(**{**data, "shape": Shape(**data["shape"]), "criteria": criteria})
