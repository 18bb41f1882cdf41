"""The training loop: stages of epochs, with schedules, early stopping and exact resumption."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from cws.errors import InputError
from cws.training.run import Run

Schedule = Callable[[float], float]
"""Maps the share of a stage that is done, from 0 to 1, to a factor on the learning rate."""

_CHECKPOINT_SECONDS = 20.0
_MAX_CHECKPOINT_SHARE = 0.02


def linear_decay(warm_up: float = 0.0) -> Schedule:
    return lambda done: min((done + 1e-3) / warm_up, 1 - done) if warm_up else 1 - done


@dataclass(frozen=True, kw_only=True)
class Stage:
    """Trains the parameters that its optimisers hold; all others are frozen meanwhile."""

    name: str
    n_epochs: int
    plan_epoch: Callable[[np.random.Generator], Sequence[Any]]
    """Lists one epoch's batches. Keep them light, such as indices, and build tensors in `loss`."""
    loss: Callable[[Any, float], Tensor]
    """Takes a batch and the share of the stage that is done."""
    optimizers: Sequence[tuple[torch.optim.Optimizer, Schedule]]
    dev_score: Callable[[], float] | None = None
    """From 0 to 1, higher being better. The stage ends with the weights that scored best."""
    patience: int | None = None
    """Stop after this many epochs without a better dev score."""
    may_keep_start: bool = False
    """Let the weights that the stage started from compete with those of its epochs."""
    max_gradient_norm: float | None = None


@dataclass(frozen=True)
class Status:
    stage: str
    epoch: int
    n_epochs: int
    done: float
    loss: float | None
    dev_score: float | None
    epoch_ended: bool


Observer = Callable[[Status], None]


@dataclass
class _Position:
    """How far a stage has come. With the weights and optimisers, it is all a checkpoint needs."""

    stage: int = 0
    epoch: int = 0
    step: int = 0
    n_stale_epochs: int = 0
    last_score: float | None = None
    best_score: float = -math.inf
    best_weights: list[Tensor] = field(default_factory=list)


def fit(
    module: nn.Module,
    stages: Sequence[Stage],
    run: Run,
    *,
    seed: int,
    observer: Observer | None = None,
) -> None:
    """Run the stages in order, from the run's checkpoint if it has one."""
    trainer = _Trainer(module, run, seed, observer)
    trainer.restore(stages)
    for index in range(trainer.at.stage, len(stages)):
        trainer.train(stages[index])
        trainer.at = _Position(stage=index + 1)
    module.eval()


class _Trainer:
    def __init__(self, module: nn.Module, run: Run, seed: int, observer: Observer | None) -> None:
        self.module, self.run, self.seed, self.observer = module, run, seed, observer
        self.at = _Position()
        self.next_checkpoint = 0.0
        self.mean_loss = math.nan

    def restore(self, stages: Sequence[Stage]) -> None:
        state = self.run.load_checkpoint()
        if state is None:
            return
        self.at = _Position(**state["position"])
        self.module.load_state_dict(state["module"])
        optimizers = stages[self.at.stage].optimizers
        for (optimizer, _), saved in zip(optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)
        torch.set_rng_state(state["random"])

    def train(self, stage: Stage) -> None:
        at = self.at
        groups = [group for optimizer, _ in stage.optimizers for group in optimizer.param_groups]
        parameters = [parameter for group in groups for parameter in group["params"]]
        self.module.requires_grad_(False)
        for parameter in parameters:
            parameter.requires_grad_(True)
        for group in groups:
            group.setdefault("initial_lr", group["lr"])
        if stage.may_keep_start and at.last_score is None:
            self._evaluate(stage, parameters)

        while at.epoch < stage.n_epochs and at.n_stale_epochs != stage.patience:
            batches = stage.plan_epoch(np.random.default_rng([self.seed, at.stage, at.epoch]))
            self.module.train()
            while at.step < len(batches):
                self._checkpoint_if_due(stage)
                done = (at.epoch + at.step / len(batches)) / stage.n_epochs
                self._step(stage, parameters, batches[at.step], done)
                at.step += 1
                self._report(stage, done, epoch_ended=False)
            self._evaluate(stage, parameters)
            self._report(stage, (at.epoch + 1) / stage.n_epochs, epoch_ended=True)
            at.epoch, at.step = at.epoch + 1, 0

        with torch.no_grad():
            for parameter, best in zip(parameters, at.best_weights, strict=False):
                parameter.copy_(best)
        for optimizer, _ in stage.optimizers:
            optimizer.state.clear()

    def _step(self, stage: Stage, parameters: list[Tensor], batch: Any, done: float) -> None:
        loss = stage.loss(batch, done)
        value = loss.item()
        if not math.isfinite(value):
            raise InputError(f"training diverged in stage {stage.name!r}; lower the learning rate")
        loss.backward()
        if stage.max_gradient_norm is not None:
            dense = [p for p in parameters if p.grad is not None and not p.grad.is_sparse]
            nn.utils.clip_grad_norm_(dense, stage.max_gradient_norm, foreach=True)
        for optimizer, schedule in stage.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = group["initial_lr"] * schedule(done)
            optimizer.step()
            optimizer.zero_grad()
        self.mean_loss = value if math.isnan(self.mean_loss) else 0.98 * self.mean_loss + value / 50

    def _evaluate(self, stage: Stage, parameters: list[Tensor]) -> None:
        if stage.dev_score is None:
            return
        at = self.at
        self.module.eval()
        with torch.no_grad():
            at.last_score = float(stage.dev_score())
        if at.last_score < at.best_score:
            at.n_stale_epochs += 1
            return
        # A tie goes to the longer-trained weights: a small dev set cannot tell them apart.
        at.best_score, at.n_stale_epochs = at.last_score, 0
        at.best_weights = [parameter.detach().to("cpu", copy=True) for parameter in parameters]

    def _checkpoint_if_due(self, stage: Stage) -> None:
        started = time.monotonic()
        if started < self.next_checkpoint:
            return
        self.run.save_checkpoint(
            {
                "position": vars(self.at),
                "module": self.module.state_dict(),
                "optimizers": [optimizer.state_dict() for optimizer, _ in stage.optimizers],
                "random": torch.get_rng_state(),
            }
        )
        cost = time.monotonic() - started
        self.next_checkpoint = started + max(_CHECKPOINT_SECONDS, cost / _MAX_CHECKPOINT_SHARE)

    def _report(self, stage: Stage, done: float, *, epoch_ended: bool) -> None:
        if self.observer is not None:
            epoch, loss, score = self.at.epoch + 1, self.mean_loss, self.at.last_score
            self.observer(Status(stage.name, epoch, stage.n_epochs, done, loss, score, epoch_ended))
