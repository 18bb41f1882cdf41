"""Trains a stance detector."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cws.classify.batches import training_batches
from cws.classify.fitting import MAX_GRADIENT_NORM, adam, count_epochs, new_embedder
from cws.classify.metrics import Report, require_known_label
from cws.classify.rows import DEFAULT_LAYOUT, Layout
from cws.classify.tasks import Task, label_indices, read_task
from cws.errors import InputError
from cws.files.reading import StrPath
from cws.stance.detector import COLUMNS, StanceDetector, is_no_stance, target_key
from cws.stance.network import StanceNetwork
from cws.stance.recipe import Recipe
from cws.training.loop import Observer, Stage, fit
from cws.training.run import Run

INFERENCE_MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"

_CLAIM_BALANCE = 0.75
_CLAIM_RATE_SHARE = 0.25  # At the full rate, wide states teach the training topics by heart.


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
    recipe = _settled(recipe or Recipe())
    task = data if isinstance(data, Task) else read_task(data, COLUMNS, layout)
    task = task.with_dev() if recipe.hold_out is None else hold_out(task, recipe.hold_out)
    labels = task.labels()
    if any(len(example.texts) != 2 for example in task.train):
        raise InputError("a stance example needs two texts; give each as (target, text)")
    _require_none_label(labels, recipe.none_label)
    if task.dev:
        require_known_label(task.dev, labels)
    run.depends_on(recipe, task)

    torch.manual_seed(recipe.seed)
    n_targets = len(set(map(target_key, task.train)))
    network = StanceNetwork(recipe, new_embedder(recipe, task.train), len(labels), n_targets)
    detector = StanceDetector(network.to(run.device), labels, n_targets)
    fit(network, [_stage(detector, task, run.device)], run, seed=recipe.seed, observer=observer)
    detector.save(run.folder)
    run.finish()
    return detector


def hold_out(task: Task, target: str) -> Task:
    """Make `target`'s examples the dev examples, and train on the other targets."""
    wanted = target.strip().casefold()
    dev = [example for example in (*task.train, *task.dev) if target_key(example) == wanted]
    rest = [example for example in task.train if target_key(example) != wanted]
    if not dev:
        known = sorted({example.texts[0] for example in task.train})
        raise InputError(f"unknown target {target!r}; choose from {', '.join(known[:20])}")
    if not rest:
        raise InputError(f"{target!r} is the only target; add another, or hold none out")
    return replace(task, train=rest, dev=dev)


def _settled(recipe: Recipe) -> Recipe:
    """Fill in the choices that the recipe left open."""
    if recipe.claim is None:
        return recipe
    balance = _CLAIM_BALANCE if recipe.balance is None else recipe.balance
    return replace(recipe, bert=recipe.bert or INFERENCE_MODEL, balance=balance)


def _require_none_label(labels: Sequence[str], none_label: str | None) -> None:
    """Two labels are the two sides. With more, the measure has to know which takes neither."""
    is_needed = len(labels) > 2 if none_label is None else bool(none_label)
    if is_needed and not any(is_no_stance(label, none_label) for label in labels):
        raise InputError(
            f"which of {', '.join(map(repr, labels[:10]))} means no stance? "
            "Name it with --none-label, or give --none-label '' if none does"
        )


def _balancing_weights(groups: Sequence[tuple[int, int]], balance: float | None) -> Tensor:
    sizes = Counter(groups)
    rarities = torch.tensor([1 / sizes[group] for group in groups]) ** (balance or 0)
    return rarities / rarities.mean()


def _stage(detector: StanceDetector, task: Task, device: torch.device) -> Stage:
    network, recipe = detector.network, detector.network.recipe
    pairs = network.read([example.texts for example in task.train])
    dev_pairs = network.read([example.texts for example in task.dev]) if task.dev else []
    lengths = np.array([len(pair.text) for pair in pairs])
    labels = label_indices(task.train, detector.labels)
    targets = np.unique(list(map(target_key, task.train)), return_inverse=True)[1].tolist()
    truths, sources = torch.tensor(labels, device=device), torch.tensor(targets, device=device)
    weights = _balancing_weights(list(zip(targets, labels, strict=True)), recipe.balance).to(device)

    def loss(rows: np.ndarray, done: float) -> Tensor:
        output = network([pairs[row] for row in rows])
        losses = functional.cross_entropy(output.scores, truths[rows], reduction="none")
        if network.adversary is not None:
            confusion = network.adversary.reversal_loss(output.vectors, sources[rows])
            losses = losses + recipe.adversary_weight * confusion
        return (weights[rows] * losses).mean()

    def dev_score() -> float:
        guesses = (stance.label for stance in detector.decide(dev_pairs))
        return detector.f1(Report.of(task.dev, guesses, detector.labels))

    if recipe.claim is None:
        optimizers = adam(recipe, [network.embedder], network)
    else:
        network.embedder.requires_grad_(False)
        slower = replace(recipe, learning_rate=_CLAIM_RATE_SHARE * recipe.learning_rate)
        optimizers = adam(slower, [], network)
    return Stage(
        name="stance",
        n_epochs=count_epochs(recipe, len(pairs)),
        plan_epoch=lambda rng: training_batches(lengths, recipe.batch_size, rng),
        loss=loss,
        optimizers=optimizers,
        dev_score=dev_score if task.dev else None,
        max_gradient_norm=MAX_GRADIENT_NORM,
    )
