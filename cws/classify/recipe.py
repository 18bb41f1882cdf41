"""Everything that shapes a classifier and its training."""

from dataclasses import dataclass, field
from typing import Literal

from cws.errors import InputError
from cws.nn.pooling import Pooling
from cws.training.recipe import require_range, require_types

EncoderKind = Literal["lstm", "cnn", "transformer", "bert"]


@dataclass(frozen=True, kw_only=True)
class TextRecipe:
    """What the classifiers and the stance detector have in common."""

    seed: int = 0
    epochs: int | None = None
    """By default four, or more where the data is too small to give a few hundred steps."""
    batch_size: int = 32
    learning_rate: float = 0.004
    embedding_learning_rate: float = 0.004
    bert_learning_rate: float = 5e-5
    embeddings: str | None = None
    """A word2vec or GloVe text file, or a Hugging Face model, whose vectors start the table."""
    bert: str | None = None
    """A Hugging Face model to fine-tune in place of the table."""
    bert_layers: int | None = None
    embedding_width: int = 64
    hidden_width: int = 32
    max_length: int = 400
    """The encoders read this many tokens of a longer text, half from each end."""
    dropout_prob: float = 0.3
    token_dropout_prob: float = 0.1

    def __post_init__(self) -> None:
        require_types(self)
        require_range(self, 0, 2**32 - 1, "seed")
        require_range(self, 1, 10_000, "epochs", "batch_size")
        require_range(self, 1e-9, 1, "learning_rate", "bert_learning_rate")
        require_range(self, 0, 1, "embedding_learning_rate")
        require_range(self, 1, 2048, "embedding_width", "hidden_width", "bert_layers")
        require_range(self, 4, 4096, "max_length")
        require_range(self, 0, 0.9, "dropout_prob", "token_dropout_prob")
        if self.bert and self.embeddings:
            raise InputError("a BERT model brings its own vectors; give bert or embeddings only")


@dataclass(frozen=True, kw_only=True)
class Recipe(TextRecipe):
    method: Literal["single", "fs", "sp", "asp"] | None = None
    """By default asp for several tasks, and fs for one."""
    encoder: EncoderKind | None = None
    """By default lstm, or bert if `bert` names a model."""
    n_layers: int = 1
    windows: tuple[int, ...] = (2, 3, 4, 5, 6)
    pooling: Pooling | None = None
    """By default max, or mean for the two kinds of transformer."""
    adversary_weight: float = 0.05
    orthogonality_weight: float = 0.01
    task_weights: dict[str, float] = field(default_factory=dict)
    unlabeled: bool = True
    """Whether the tasks' unlabelled texts feed the adversary."""
    ngrams: bool = True
    """Whether a linear model of n-grams votes beside the network."""
    purify: bool = False
    reversal: bool = True
    projection: Literal["orthogonal", "subtract"] = "orthogonal"
    channel: Literal["single", "bi"] = "bi"
    """In transfer, whether the frozen encoder works alone or beside a new one."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range(self, 1, 24, "n_layers")
        require_range(self, 0, 100, "adversary_weight", "orthogonality_weight")
        if not self.windows or not all(1 <= size <= 20 for size in self.windows):
            raise InputError(f"windows is {list(self.windows)}; list sizes from 1 to 20")
        for task, weight in self.task_weights.items():
            if not 0 < weight <= 1000:
                raise InputError(f"{task!r} has weight {weight}; choose one above 0, up to 1,000")
        if self.bert and self.encoder not in (None, "bert"):
            raise InputError(f"bert names a model but encoder is {self.encoder}; drop one of them")
        if self.encoder == "bert" and self.embeddings:
            raise InputError("the bert encoder brings its own vectors; name its model with --bert")
        if self.pooling == "last" and (self.bert or self.encoder not in (None, "lstm")):
            raise InputError("only an LSTM has a last state; choose max or mean pooling")
        if not self.purify and (not self.reversal or self.projection != "orthogonal"):
            raise InputError("reversal and projection are settings of --purify; add that option")
