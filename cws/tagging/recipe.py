"""Everything that decides what a training run gives. docs/training.md explains each key."""

from dataclasses import dataclass, field

from cws.errors import InputError
from cws.model.spec import Architecture, EncoderKind
from cws.training.recipe import require_range


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """The keys that training and transfer share."""

    corpora: tuple[str, ...] = ()
    seed: int = 0
    epochs: int = 5
    learning_rate: float = 0.004
    batch_characters: int = 2000
    epoch_characters: int = 2_000_000
    max_characters: int | None = None
    dev_share: float = 0.1
    dropout: float = 0.25
    bigram_dropout: float = 0.15
    lexicon_dropout: float = 0.0
    unknown_word_rate: float = 0.04
    terms: str = ""

    def __post_init__(self) -> None:
        require_range(self, 0, 2**32 - 1, "seed")
        require_range(self, 1, 10**9, "epochs", "batch_characters", "epoch_characters")
        require_range(self, 1, 10**9, "max_characters")
        require_range(self, 1e-9, 1, "learning_rate")
        require_range(self, 0, 0.9, "dev_share", "unknown_word_rate")
        require_range(self, 0, 0.9, "dropout", "bigram_dropout", "lexicon_dropout")


@dataclass(frozen=True, kw_only=True)
class Recipe(Schedule):
    arch: Architecture = "parallel"
    encoder: EncoderKind = "lstm"
    embedding_width: int = 64
    shared_width: int = 16
    private_width: int = 16
    adversarial: bool = True
    adversary_weight: float = 0.05
    balance: float = 0.3
    private_epochs: int = 4
    min_bigram_count: int = 3
    lexicon: bool = True
    word_lists: tuple[str, ...] = ()
    character_vectors: str | None = None
    transformer: str | None = None
    transformer_layers: int | None = None
    transformer_learning_rate: float = 1e-4

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range(self, 2, 1024, "embedding_width", "shared_width", "private_width")
        require_range(self, 0, 1, "adversary_weight", "balance", "transformer_learning_rate")
        require_range(self, 0, 1000, "private_epochs")
        require_range(self, 1, 10**9, "min_bigram_count", "transformer_layers")
        if self.embedding_width % 2:
            raise InputError("embedding_width is odd; each of two bigrams fills half of it")
        if self.encoder == "window" and self.arch != "parallel":
            raise InputError('the window encoder has one architecture; set arch = "parallel"')


@dataclass(frozen=True, kw_only=True)
class DistillRecipe(Recipe):
    labelled_characters: int = 1_000_000
    labelled_characters_of: dict[str, int] = field(default_factory=dict)
    distilled_characters: int = 4_000_000

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range(self, 1, 10**9, "labelled_characters", "distilled_characters")


@dataclass(frozen=True, kw_only=True)
class TransferRecipe(Schedule):
    epochs: int = 10
    epoch_characters: int = 500_000
    batch_characters: int = 1000
