"""Everything that shapes a stance detector and its training."""

from dataclasses import dataclass
from typing import Literal

from cws.classify.recipe import TextRecipe
from cws.training.recipe import require_range


@dataclass(frozen=True, kw_only=True)
class Recipe(TextRecipe):
    variant: Literal["adversarial", "conditional", "concat", "dual"] = "adversarial"
    """The method of Wang et al. (2020), or a control: no adversary, no conditioning, or a second
    encoding that the adversary does not see."""
    adversary_weight: float = 0.1
    mentions: bool = True
    """Whether the tokens that a text shares with its target are marked."""
    none_penalty: float = 2.0
    """Taken off the score of NONE, which a model gives too readily to any topic it has not met."""
    hold_out: str | None = None
    """A training target to choose the best epoch on, in place of the dev examples."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range(self, 0, 100, "adversary_weight", "none_penalty")
