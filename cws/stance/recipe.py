"""Everything that shapes a stance detector and its training."""

from dataclasses import dataclass
from typing import Literal

from cws.classify.recipe import TextRecipe
from cws.errors import InputError
from cws.training.recipe import require_range

TARGET_SLOT = "{}"


@dataclass(frozen=True, kw_only=True)
class Recipe(TextRecipe):
    variant: Literal["adversarial", "conditional", "concat", "dual"] = "adversarial"
    """The method of Wang et al. (2020), or a control: no adversary, no conditioning, or a second
    encoding that the adversary does not see."""
    claim: str | None = None
    """A sentence such as "I support {}.", with the target in place of the braces. `bert` is then
    a model trained on inference, which reads each text with the claim and stays frozen."""
    dropout_prob: float = 0.5
    adversary_weight: float = 0.1
    balance: float | None = None
    """At 1, each label of each target counts alike, so that a topic says nothing of the stance.
    By default 0, or 0.75 with a claim."""
    mentions: bool = True
    """Whether the tokens that a text shares with its target are marked."""
    none_label: str | None = None
    """The label for no stance, if it is no usual one such as NONE. Empty if there is none."""
    none_penalty: float = 0.5
    """Taken off the score of NONE, which a model gives too readily to any topic it has not met."""
    hold_out: str | None = None
    """A training target to choose the best epoch on, in place of the dev examples."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range(self, 0, 100, "adversary_weight", "none_penalty")
        require_range(self, 0, 1, "balance")
        if self.claim is not None and TARGET_SLOT not in self.claim:
            raise InputError("the claim has no place for the target; write it as 'I support {}.'")
        if self.claim is not None and self.embeddings:
            raise InputError("a claim is read by a BERT model; give claim or embeddings only")
