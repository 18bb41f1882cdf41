"""The tagger's objective, and the stages that the shared training loop runs for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from cws.features.extraction import CHANNEL_BITS, CHANNEL_MASK, N_CHANNELS, Features
from cws.nn.adversary import Adversary
from cws.tagging.examples import Batch, Examples, Inputs
from cws.tagging.network import Tagger
from cws.tagging.prediction import word_f1
from cws.tagging.recipe import Schedule
from cws.tagging.texts import Gold
from cws.training.loop import Stage, linear_decay

_MIN_STEPS_PER_EPOCH = 100  # A small corpus gets small batches, or it would get too few updates.
_MIN_BATCH_CHARACTERS = 32
_BIGRAM_RATE_FACTOR = 2
_WARM_UP = 0.03


class Source(NamedTuple):
    examples: Examples
    n_characters: float
    """How much of it one epoch takes."""


@dataclass(frozen=True, eq=False)
class Lesson:
    """One criterion's gold data."""

    name: str
    train: Examples
    dev: Examples


class Learner(nn.Module):
    """A tagger with its adversary, if it has one, and the noise that training adds to inputs."""

    def __init__(self, tagger: Tagger, schedule: Schedule, adversary_weight: float = 0.0) -> None:
        super().__init__()
        self.tagger, self.schedule, self.adversary_weight = tagger, schedule, adversary_weight
        tagger.dropout.p = schedule.dropout
        shared = tagger.encoders.shared
        self.adversary = None
        if adversary_weight and shared is not None and len(tagger.heads) > 1:
            self.adversary = Adversary(shared.output_width, len(tagger.heads))

    def joint_stage(
        self, sources: Sequence[Source], lessons: Sequence[Lesson], transformer_rate: float
    ) -> Stage:
        """Trains everything on all sources at once."""
        rate, tagger = self.schedule.learning_rate, self.tagger
        shared = tagger.encoders.shared
        pretrained = list(shared.parameters()) if shared and tagger.shape.transformer else []
        apart = {id(parameter) for parameter in (tagger.bigrams.weight, *pretrained)}
        # Tuning the token table costs time, and estranges the characters that training lacks.
        tables = {id(m.weight) for m in tagger.encoders.modules() if isinstance(m, nn.Embedding)}
        pretrained = [parameter for parameter in pretrained if id(parameter) not in tables]
        groups = [
            {"params": [p for p in self.parameters() if id(p) not in apart], "lr": rate},
            {"params": pretrained, "lr": transformer_rate},
        ]
        optimizers = [
            torch.optim.Adam(groups, fused=True),
            torch.optim.SparseAdam([tagger.bigrams.weight], _BIGRAM_RATE_FACTOR * rate),
        ]
        return self._stage(
            "all criteria", sources, lessons, optimizers, self.schedule.epochs, is_joint=True
        )

    def private_stage(
        self, lesson: Lesson, n_characters: int, n_epochs: int, rate: float, patience: int | None
    ) -> Stage:
        """Trains one criterion's private parts. It keeps their start if nothing beats it on dev."""
        parameters = self.tagger.private_parameters(lesson.train.criterion)
        optimizer = torch.optim.Adam(parameters, rate, fused=True)
        sources = [Source(lesson.train, min(len(lesson.train), n_characters))]
        return self._stage(
            lesson.name, sources, [lesson], [optimizer], n_epochs, is_joint=False, patience=patience
        )

    def _stage(
        self,
        name: str,
        sources: Sequence[Source],
        lessons: Sequence[Lesson],
        optimizers: Sequence[torch.optim.Optimizer],
        n_epochs: int,
        *,
        is_joint: bool,
        patience: int | None = None,
    ) -> Stage:
        shares = np.bincount(
            [source.examples.criterion for source in sources],
            [source.n_characters for source in sources],
        )
        batch_size = max(_MIN_BATCH_CHARACTERS, int(shares.sum() / _MIN_STEPS_PER_EPOCH))
        batch_size = min(batch_size, self.schedule.batch_characters)

        def plan_epoch(rng: np.random.Generator) -> list[tuple[Examples, Batch]]:
            plan = [
                (examples, batch)
                for examples, n_characters in sources
                for batch in examples.sample(n_characters, batch_size, rng)
            ]
            return [plan[index] for index in rng.permutation(len(plan))]

        def loss(step: tuple[Examples, Batch], done: float) -> Tensor:
            examples, batch = step
            # The discriminator must meet every criterion equally, or it learns corpus sizes.
            rarity = shares.mean() / shares[examples.criterion] if is_joint else None
            return self._loss(examples, batch, rarity) / batch_size

        devs = [lesson.dev for lesson in lessons if len(lesson.dev)]
        return Stage(
            name=name,
            n_epochs=n_epochs,
            plan_epoch=plan_epoch,
            loss=loss,
            optimizers=[(optimizer, linear_decay(_WARM_UP)) for optimizer in optimizers],
            dev_score=(lambda: fmean(word_f1(self.tagger, dev) for dev in devs)) if devs else None,
            patience=patience,
            may_keep_start=not is_joint,
        )

    def _loss(self, examples: Examples, batch: Batch, rarity: float | None) -> Tensor:
        tagger, criterion = self.tagger, examples.criterion
        encoded = tagger.encode(
            self._noisy(batch.inputs(examples.features, tagger.device)), criterion
        )
        loss = tagger.head(criterion).loss(encoded.output, examples.tags(batch, tagger.device))
        if self.adversary is None or encoded.shared is None or rarity is None:
            return loss
        pooled = encoded.shared.mean(1)
        truth = torch.full((len(pooled),), criterion, device=pooled.device)
        guessing = self.adversary.discriminator_loss(pooled, truth).sum()
        return (
            loss + rarity * guessing - self.adversary_weight * self.adversary.entropy(pooled).sum()
        )

    def _noisy(self, inputs: Inputs) -> Inputs:
        characters, bigrams, patterns = inputs
        device = bigrams.device
        bigrams = bigrams * (
            torch.rand(bigrams.shape, device=device) >= self.schedule.bigram_dropout
        )
        if self.schedule.lexicon_dropout:
            kept = (
                torch.rand(len(patterns), N_CHANNELS, device=device)
                >= self.schedule.lexicon_dropout
            )
            channels = CHANNEL_MASK << CHANNEL_BITS * torch.arange(N_CHANNELS, device=device)
            patterns = patterns & (kept * channels).sum(1, keepdim=True)
        return Inputs(characters, bigrams, patterns)


def balanced_sources(lessons: Sequence[Lesson], cap: int, balance: float) -> list[Source]:
    """Repeats small corpora: not at all at a `balance` of 0, up to the largest's size at 1."""
    sizes = [min(len(lesson.train), cap) for lesson in lessons]
    return [
        Source(lesson.train, size * (max(sizes) / size) ** balance)
        for lesson, size in zip(lessons, sizes, strict=True)
    ]


def make_lesson(gold: Gold, criterion: int, features: Features) -> Lesson:
    whole = Examples(criterion, features, gold.text.gaps, gold.cuts)
    return Lesson(gold.name, whole.part(0, gold.dev_start), whole.part(gold.dev_start, len(whole)))
