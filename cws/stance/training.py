"""Trains a stance detector."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cws.classify.batches import training_batches
from cws.classify.fitting import MAX_GRADIENT_NORM, adam, count_epochs, new_embedder
from cws.classify.metrics import require_known_label
from cws.classify.rows import DEFAULT_LAYOUT, Layout
from cws.classify.tasks import Example, Task, label_indices, read_task
from cws.errors import InputError
from cws.files.reading import StrPath
from cws.stance.detector import COLUMNS, StanceDetector, stance_f1
from cws.stance.network import StanceNetwork
from cws.stance.recipe import Recipe
from cws.training.loop import Observer, Stage, fit
from cws.training.run import Run


def train(
    data: StrPath | Task,
    output: StrPath | Run | None = None,
    recipe: Recipe | None = None,
    *,
    layout: Layout = DEFAULT_LAYOUT,
    observer: Observer | None = None,
) -> StanceDetector:
    """Train on a folder, a file or a task of (target, text) examples, and save in `output`.

    Give a `Run` as `output` to choose a device or to resume.
    """
    run = output if isinstance(output, Run) else Run(output)
    recipe = recipe or Recipe()
    task = data if isinstance(data, Task) else read_task(data, COLUMNS, layout)
    task = task.with_dev() if recipe.hold_out is None else hold_out(task, recipe.hold_out)
    labels = task.labels()
    if any(len(example.texts) != 2 for example in task.train):
        raise InputError("a stance example needs two texts; give each as (target, text)")
    if task.dev:
        require_known_label(task.dev, labels)
    run.depends_on(recipe, task)

    torch.manual_seed(recipe.seed)
    n_targets = len(set(map(_target, task.train)))
    network = StanceNetwork(recipe, new_embedder(recipe, task.train), len(labels), n_targets)
    detector = StanceDetector(network.to(run.device), labels, n_targets)
    fit(network, [_stage(detector, task, run.device)], run, seed=recipe.seed, observer=observer)
    detector.save(run.folder)
    run.finish()
    return detector


def hold_out(task: Task, target: str) -> Task:
    """Make `target`'s examples the dev examples, and train on the other targets."""
    wanted = target.strip().casefold()
    dev = [example for example in (*task.train, *task.dev) if _target(example) == wanted]
    rest = [example for example in task.train if _target(example) != wanted]
    if not dev:
        known = sorted({example.texts[0] for example in task.train})
        raise InputError(f"unknown target {target!r}; choose from {', '.join(known[:20])}")
    if not rest:
        raise InputError(f"{target!r} is the only target; add another, or hold none out")
    return replace(task, train=rest, dev=dev)


def _target(example: Example) -> str:
    return example.texts[0].casefold()


def _stage(detector: StanceDetector, task: Task, device: torch.device) -> Stage:
    network, recipe = detector.network, detector.network.recipe
    pairs = [network.read(example.texts) for example in task.train]
    lengths = np.array([len(pair.text) for pair in pairs])
    labels = label_indices(task.train, detector.labels)
    targets = np.unique(list(map(_target, task.train)), return_inverse=True)[1].tolist()
    truths, sources = torch.tensor(labels, device=device), torch.tensor(targets, device=device)

    def loss(rows: np.ndarray, done: float) -> Tensor:
        output = network([pairs[row] for row in rows])
        losses = functional.cross_entropy(output.scores, truths[rows], reduction="none")
        if network.adversary is not None:
            confusion = network.adversary.reversal_loss(output.vectors, sources[rows])
            losses = losses + recipe.adversary_weight * confusion
        return losses.mean()

    return Stage(
        name="stance",
        n_epochs=count_epochs(recipe, len(pairs)),
        plan_epoch=lambda rng: training_batches(lengths, recipe.batch_size, rng),
        loss=loss,
        optimizers=adam(recipe, [network.embedder], network),
        dev_score=(lambda: stance_f1(detector.evaluate(task.dev))) if task.dev else None,
        max_gradient_norm=MAX_GRADIENT_NORM,
    )
