"""Trains a classifier: the network, then the n-gram model, then the weights of their votes."""

import itertools
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cws.classify.batches import training_batches
from cws.classify.classifier import Classifier
from cws.classify.fitting import MAX_GRADIENT_NORM, Optimizers, adam, count_epochs, new_embedder
from cws.classify.metrics import require_known_label
from cws.classify.network import Network, Sequences
from cws.classify.ngrams import NgramModel
from cws.classify.recipe import Recipe
from cws.classify.rows import DEFAULT_LAYOUT, Layout
from cws.classify.tasks import Task, find_tasks, label_indices, read_task
from cws.classify.transfer import frozen_layer
from cws.errors import InputError
from cws.files.reading import StrPath
from cws.training.loop import Observer, Stage, fit, linear_decay
from cws.training.run import Run

ENGLISH_BERT = "google-bert/bert-base-uncased"
CHINESE_BERT = "google-bert/bert-base-chinese"

_NGRAM_EPOCHS, _NGRAM_STEPS, _NGRAM_RATE = 6, 32, 0.025
_COMMON_RATE, _COMMON_MOMENTUM = 0.01, 0.9


def train(
    tasks: StrPath | Iterable[StrPath | Task],
    output: StrPath | Run | None = None,
    recipe: Recipe | None = None,
    *,
    source: StrPath | None = None,
    layout: Layout = DEFAULT_LAYOUT,
    observer: Observer | None = None,
) -> Classifier:
    """Train on tasks, or on their folders or files, and save the model in `output`.

    Give a `Run` as `output` to choose a device or to resume. `source` is a classifier or a
    segmenter whose shared layer is taken over, frozen.
    """
    run = output if isinstance(output, Run) else Run(output)
    data = _read_tasks(tasks, layout)
    labels = {task.name: task.labels() for task in data}
    columns = _columns(data)
    recipe = _settled(recipe or Recipe(), data, transfers=source is not None)
    for task in data:
        if task.dev:
            require_known_label(task.dev, labels[task.name])
    run.depends_on(recipe, source and os.fspath(source), *data)

    frozen = None if source is None else frozen_layer(source, recipe.max_length)
    torch.manual_seed(recipe.seed)
    embedder = None
    if recipe.channel == "bi":
        embedder = new_embedder(recipe, (example for task in data for example in task.train))
    n_labels = [len(names) for names in labels.values()]
    network = Network(recipe, n_labels, embedder, frozen, pairs=len(columns) == 2)
    classifier = Classifier(labels, columns, network).to(run.device)

    trainer = _Trainer(classifier, data)
    stages = [trainer.network_stage(), *([trainer.ngram_stage()] if recipe.ngrams else [])]
    fit(classifier, stages, run, seed=recipe.seed, observer=observer)
    if recipe.ngrams:
        trainer.weigh_votes()
    classifier.save(run.folder)
    run.finish()
    return classifier


def common_schedule(done: float) -> float:
    return (1 + 10 * done) ** -0.75


def _read_tasks(tasks: StrPath | Iterable[StrPath | Task], layout: Layout) -> list[Task]:
    given = [tasks] if isinstance(tasks, str | os.PathLike | Task) else list(tasks)
    paths = find_tasks([item for item in given if not isinstance(item, Task)], "train")
    data = [item for item in given if isinstance(item, Task)]
    data += [read_task(path, layout=layout) for path in paths.values()]
    if not data or len({task.name for task in data}) < len(data):
        raise InputError("give one task or more, each with a name of its own")
    return [task.with_dev() for task in data]


def _columns(tasks: Sequence[Task]) -> tuple[str, ...]:
    sizes = {len(e.texts): task.name for task in tasks for e in (*task.train, *task.dev)}
    if sizes.keys() not in ({1}, {2}):
        found = " and ".join(f"{size} in {name!r}" for size, name in sizes.items())
        raise InputError(f"texts in an example: {found}; train on single texts or on pairs")
    return ("text", "text2")[: min(sizes)]


def _settled(recipe: Recipe, tasks: Sequence[Task], *, transfers: bool) -> Recipe:
    """Check the recipe against the data, and fill in the choices that it left open."""
    names = [task.name for task in tasks]
    spellings = {name.casefold(): name for name in names}
    weights = {
        name if name in names else spellings.get(name.casefold(), name): weight
        for name, weight in recipe.task_weights.items()
    }
    for name in weights.keys() - names:
        raise InputError(f"a weight for unknown task {name!r}; choose from {', '.join(names)}")
    if recipe.channel == "single" and not transfers:
        raise InputError("a single channel is another model's encoder; name that model with --from")
    if recipe.purify and transfers:
        raise InputError("a frozen encoder cannot be purified; drop --purify or --from")
    encoder, bert = recipe.encoder or ("bert" if recipe.bert else "lstm"), recipe.bert
    if recipe.bert_layers and encoder != "bert":
        raise InputError("bert_layers is a setting of the bert encoder; add --encoder bert")
    if encoder == "bert" and bert is None:
        sample = "".join(e.texts[0][:200] for task in tasks for e in task.train[:200])
        is_chinese = 5 * len(re.findall("[\u4e00-\u9fff]", sample)) > len(sample)
        bert = CHINESE_BERT if is_chinese else ENGLISH_BERT
    return replace(
        recipe,
        method=recipe.method or ("asp" if len(tasks) > 1 else "fs"),
        task_weights=weights,
        encoder=encoder,
        bert=bert,
        pooling=recipe.pooling or ("max" if encoder in ("lstm", "cnn") else "mean"),
        epochs=count_epochs(recipe, sum(len(task.train) for task in tasks)),
    )


class _Split(NamedTuple):
    sequences: list[Sequences]
    lengths: np.ndarray
    labels: Tensor


class _Batch(NamedTuple):
    task: int
    rows: np.ndarray
    unlabeled_rows: np.ndarray | None


class _Trainer:
    def __init__(self, classifier: Classifier, tasks: Sequence[Task]) -> None:
        self.classifier, self.network, self.tasks = classifier, classifier.network, tasks
        self.recipe, self.device = classifier.network.recipe, classifier.votes.device
        self.weights = [self.recipe.task_weights.get(task.name, 1.0) for task in tasks]
        wants_unlabeled = self.network.adversary is not None and self.recipe.unlabeled
        self.train: list[_Split] = []
        self.dev: list[_Split] = []
        self.unlabeled: list[_Split] = []
        for task, labels in zip(tasks, classifier.labels.values(), strict=True):
            for splits, examples in ((self.train, task.train), (self.dev, task.dev)):
                splits.append(
                    self._read([e.texts for e in examples], label_indices(examples, labels))
                )
            self.unlabeled.append(self._read(task.unlabeled if wants_unlabeled else (), []))

    def _read(self, examples: Iterable[tuple[str, ...]], labels: list[int]) -> _Split:
        sequences = [self.network.read(texts) for texts in examples]
        lengths = np.array([example.length for example in sequences])
        return _Split(
            sequences, lengths, torch.tensor(labels, dtype=torch.int64, device=self.device)
        )

    def network_stage(self) -> Stage:
        assert self.recipe.epochs is not None
        return Stage(
            name="network",
            n_epochs=self.recipe.epochs,
            plan_epoch=self._plan_epoch,
            loss=self._loss,
            optimizers=self._optimizers(),
            dev_score=self._dev_accuracy if any(task.dev for task in self.tasks) else None,
            max_gradient_norm=MAX_GRADIENT_NORM,
        )

    def _plan_epoch(self, rng: np.random.Generator) -> list[_Batch]:
        size = self.recipe.batch_size
        batches = []
        for task, (labeled, unlabeled) in enumerate(zip(self.train, self.unlabeled, strict=True)):
            # Half-size batches keep the unlabelled text to a fraction of the training time.
            extra = training_batches(unlabeled.lengths, -(-size // 2), rng)
            for rows in training_batches(labeled.lengths, size, rng):
                batches.append(_Batch(task, rows, extra.pop() if extra else None))
        return [batches[index] for index in rng.permutation(len(batches))]

    def _loss(self, batch: _Batch, done: float) -> Tensor:
        task, rows, unlabeled_rows = batch
        examples = [self.train[task].sequences[row] for row in rows]
        loss = self.network.loss(examples, self.train[task].labels[rows], task, done)
        if unlabeled_rows is not None:
            examples = [self.unlabeled[task].sequences[row] for row in unlabeled_rows]
            loss = loss + self.network.unlabeled_loss(examples, task)
        return self.weights[task] * loss

    def _optimizers(self) -> Optimizers:
        main, common, adversary = self.network.main, self.network.common, self.network.adversary
        embedders = list(main.extractor.embedders) if main.extractor else []
        optimizers = adam(self.recipe, embedders, main, *filter(None, [adversary]))
        if common is not None:
            tables = [
                m.weight for m in common.modules() if isinstance(m, nn.Embedding) and m.sparse
            ]
            dense = [p for p in common.parameters() if all(p is not table for table in tables)]
            # Momentum would make a table's updates dense. Its long-run effect is a larger rate.
            sparse = {"params": tables, "momentum": 0, "lr": _COMMON_RATE / (1 - _COMMON_MOMENTUM)}
            groups: list[dict[str, Any]] = [{"params": dense}]
            groups += [sparse] if self.recipe.embedding_learning_rate else []
            sgd = torch.optim.SGD(groups, _COMMON_RATE, _COMMON_MOMENTUM)
            optimizers.append((sgd, common_schedule))
        return optimizers

    def _dev_accuracy(self) -> float:
        return fmean(
            (self.classifier.network_scores(sequences, task).argmax(1) == labels)
            .float()
            .mean()
            .item()
            for task, (sequences, _, labels) in enumerate(self.dev)
            if sequences
        )

    def ngram_stage(self) -> Stage:
        classifier = self.classifier
        keys, owners, labels = [], [], []
        allowed = torch.zeros(len(self.tasks), classifier.n_ngram_labels, dtype=torch.bool)
        for index, (task, columns) in enumerate(
            zip(self.tasks, classifier.ngram_labels, strict=True)
        ):
            keys += [classifier.ngram_keys(example.texts, index) for example in task.train]
            owners += [index] * len(task.train)
            labels += [columns[label] for label in self.train[index].labels.tolist()]
            allowed[index, columns] = True
        model = NgramModel.for_examples(keys, labels, classifier.n_ngram_labels).to(self.device)
        classifier.ngrams = model
        examples, truths, tasks = model.read(keys), torch.tensor(labels), torch.tensor(owners)
        weights = torch.tensor(self.weights)

        def loss(rows: np.ndarray, done: float) -> Tensor:
            scores = model([examples[row] for row in rows]).cpu()
            scores = scores.masked_fill(~allowed[tasks[rows]], -torch.inf)
            losses = functional.cross_entropy(scores, truths[rows], reduction="none")
            return (weights[tasks[rows]] * losses).mean()

        n_steps = min(_NGRAM_STEPS, len(examples))
        optimizer = torch.optim.Adam(model.parameters(), _NGRAM_RATE, fused=True)
        return Stage(
            name="n-grams",
            n_epochs=_NGRAM_EPOCHS,
            plan_epoch=lambda rng: np.array_split(rng.permutation(len(examples)), n_steps),
            loss=loss,
            optimizers=[(optimizer, linear_decay())],
        )

    def weigh_votes(self) -> None:
        """Minimise the log loss on dev, which also calibrates the probabilities."""
        levels = [step / 10 for step in range(21)]
        candidates = torch.tensor(list(itertools.product(levels, levels)), device=self.device)
        # A pull towards equal votes, so that a handful of dev examples cannot silence a model.
        losses = 4 * (candidates - 0.7).square().sum(1)
        for index, (task, dev) in enumerate(zip(self.tasks, self.dev, strict=True)):
            if task.dev:
                first = self.classifier.network_scores(dev.sequences, index)
                second = self.classifier.ngram_scores([e.texts for e in task.dev], index)
                for row, (a, b) in enumerate(candidates):
                    losses[row] += functional.cross_entropy(
                        a * first + b * second, dev.labels, ignore_index=-1, reduction="sum"
                    )
        self.classifier.votes.copy_(candidates[losses.argmin()])
