"""Trains and scores one experiment. Times are the process's CPU time."""

import shutil
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.classification.baseline import Baseline
from benchmarks.classification.experiments import Experiment
from cws import classify, stance
from cws.classify import Example, Report, Task
from cws.classify.tasks import find_tasks, read_split, read_task
from cws.stance.detector import COLUMNS
from cws.training.recipe import load_recipe

_MIN_TIMED_SECONDS = 1.0

Predictor = Callable[[str, Sequence[Example]], list[str]]
"""From a task's name and examples to labels."""


def measure(
    experiment: Experiment, seed: int, data: Path, folder: Path, source: Path | str | None
) -> dict[str, Any]:
    """`folder` receives the model."""
    is_stance = experiment.data.startswith("stance")
    columns = COLUMNS if is_stance else None
    paths = {
        name: path
        for name, path in find_tasks(data / experiment.data, "train").items()
        if name in (experiment.only_tasks or [name]) and name not in experiment.without_tasks
    }
    tasks = [read_task(path, columns).with_dev() for path in paths.values()]
    tests = {name: read_split(path, "test", columns) for name, path in paths.items()}
    recipe_file = experiment.recipe_file
    shutil.rmtree(folder, ignore_errors=True)

    started = time.process_time()
    if experiment.is_baseline:
        predictors = {"all": _baseline(experiment, tasks, ignore_target=is_stance)}
    elif is_stance:
        recipe = load_recipe(stance.Recipe(seed=seed), recipe_file, **experiment.options)
        predictors = {"all": _stance(stance.train(tasks[0], folder, recipe))}
        if recipe.hold_out is not None:
            tasks = [stance.training.hold_out(tasks[0], recipe.hold_out)]
    else:
        options = load_recipe(classify.Recipe(seed=seed), recipe_file, **experiment.options)
        predictors = _classifiers(classify.train(tasks, folder, options, source=source))
    result: dict[str, Any] = {"train_seconds": time.process_time() - started}
    for name, predict in predictors.items():
        result[name] = _scores(predict, tasks, tests, is_stance=is_stance)
    return result


def _baseline(experiment: Experiment, tasks: Sequence[Task], *, ignore_target: bool) -> Predictor:
    def visible(examples: Sequence[Example]) -> list[Example]:
        return [Example(texts[1:] if ignore_target else texts, label) for texts, label in examples]

    chinese = "zh" in experiment.data.split("_")
    if experiment.options.get("pooled"):
        pooled = Baseline([example for task in tasks for example in task.train], chinese=chinese)
        models = {task.name: pooled for task in tasks}
    else:
        models = {task.name: Baseline(visible(task.train), chinese=chinese) for task in tasks}
    return lambda task, examples: models[task].predict(visible(examples))


def _stance(detector: stance.StanceDetector) -> Predictor:
    return lambda _, examples: [s.label for s in detector.predict_many(e.texts for e in examples)]


def _classifiers(classifier: classify.Classifier) -> dict[str, Predictor]:
    """The network trains alike with and without the n-gram model, so one run measures both."""

    def predictor(model: classify.Classifier) -> Predictor:
        return lambda task, examples: [
            prediction.label for prediction in model.predict_many((e.texts for e in examples), task)
        ]

    alone = classify.Classifier(classifier.labels, classifier.columns, classifier.network)
    predictors = {"network": predictor(alone)}
    if classifier.ngrams is not None:
        predictors["all"] = predictor(classifier)
    return predictors


def _scores(
    predict: Predictor, tasks: Sequence[Task], tests: dict[str, list[Example]], *, is_stance: bool
) -> dict[str, Any]:
    known = [label for task in tasks for label in task.labels()]

    def score(examples: Sequence[Example], labels: Sequence[str]) -> float:
        report = Report.of(examples, labels, known)
        return 100 * (stance.stance_f1(report) if is_stance else report.accuracy)

    dev = fmean(score(task.dev, predict(task.name, task.dev)) for task in tasks)
    started, seconds, n_passes = time.process_time(), 0.0, 0
    while seconds < _MIN_TIMED_SECONDS:
        predicted = {name: predict(name, examples) for name, examples in tests.items()}
        seconds, n_passes = time.process_time() - started, n_passes + 1
    by_task = {name: score(examples, predicted[name]) for name, examples in tests.items()}
    seen = {example.texts for task in tasks for example in task.train}
    fresh_scores = []
    for name, examples in tests.items():
        rows = [row for row, example in enumerate(examples) if example.texts not in seen]
        fresh_scores.append(score([examples[r] for r in rows], [predicted[name][r] for r in rows]))
    return {
        "dev": dev,
        "test": fmean(by_task.values()),
        "deduplicated": fmean(fresh_scores),
        "per_second": n_passes * sum(map(len, tests.values())) / seconds,
        "tasks": by_task,
    }
