"""Runs the classification benchmark on one thread, and prints its results as a Markdown table.

Each finished run is cached, so the same command continues after an interruption.
"""

import fnmatch
import json
import shutil
import tomllib
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import click

from benchmarks.classification.experiments import Experiment, experiments
from benchmarks.markdown import markdown_table
from cws.errors import CwsError
from cws.files.writing import atomic_file

RUNS = Path(__file__).parents[2] / "runs" / "classification"
EXPERIMENTS = {experiment.name: experiment for experiment in experiments()}


@click.command(help=__doc__)
@click.argument("patterns", nargs=-1)
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder of data sets. Without it, nothing is run.",
)
@click.option("--seeds", type=click.IntRange(1), default=3, show_default=True)
def main(patterns: tuple[str, ...], data: Path | None, seeds: int) -> None:
    for pattern in patterns:
        if not fnmatch.filter(EXPERIMENTS, pattern):
            raise click.UsageError(f"no experiment matches {pattern!r}; try 'sst2/*'")
    names = [name for pattern in patterns or ["*"] for name in fnmatch.filter(EXPERIMENTS, pattern)]
    chosen = [EXPERIMENTS[name] for name in dict.fromkeys(names)]
    for seed in range(seeds):
        for experiment in chosen:
            if data and not (seed and experiment.is_baseline) and not cached(experiment, seed):
                try:
                    run(experiment, seed, data)
                except (CwsError, OSError) as error:
                    raise click.ClickException(f"{experiment.name}: {error}") from error
    print_table(sorted(chosen, key=lambda experiment: experiment.data), seeds)


def run(experiment: Experiment, seed: int, data: Path) -> None:
    import torch

    from benchmarks.classification.measuring import measure

    torch.set_num_threads(1)
    source: Path | str | None = experiment.source
    if experiment.source in EXPERIMENTS:
        source = _place(EXPERIMENTS[experiment.source], seed)
        if not (cached(EXPERIMENTS[experiment.source], seed) and source.exists()):
            run(EXPERIMENTS[experiment.source], seed, data)
    click.echo(f"{experiment.name}, seed {seed}", err=True)
    folder = _place(experiment, seed)
    folder.parent.mkdir(parents=True, exist_ok=True)
    result = measure(experiment, seed, data, folder, source)
    with atomic_file(folder.with_suffix(".json")) as stream:
        stream.write(json.dumps({"settings": _settings(experiment), **result}, indent=1).encode())
    if all(other.source != experiment.name for other in EXPERIMENTS.values()):
        shutil.rmtree(folder, ignore_errors=True)


def cached(experiment: Experiment, seed: int) -> dict[str, Any] | None:
    """The result, unless the experiment or its recipe has changed since."""
    path = _place(experiment, seed).with_suffix(".json")
    result = json.loads(path.read_bytes()) if path.exists() else None
    return result if result and result["settings"] == _settings(experiment) else None


def print_table(chosen: list[Experiment], n_seeds: int) -> None:
    header = ["Run", "Seeds", "Dev", "Test", "De-duplicated", "Training, s", "Predictions/s"]
    click.echo(markdown_table(header, (row for e in chosen for row in _rows(e, n_seeds))))


def _rows(experiment: Experiment, n_seeds: int) -> Iterator[list[str]]:
    """Times are the first seed's, so the other seeds can share the machine."""
    results = [result for seed in range(n_seeds) if (result := cached(experiment, seed))]
    if not results:
        yield [experiment.name, "0", *[""] * 5]
        return
    parts = [part for part in ("network", "all") if part in results[0]]
    for part in parts:
        dev, test, fresh = (
            [result[part][key] for result in results] for key in ("dev", "test", "deduplicated")
        )
        yield [
            experiment.name + (" + n-grams" if part != parts[0] else ""),
            str(len(results)),
            f"{fmean(dev):.2f}",
            f"{fmean(test):.2f}" + (f" ± {stdev(test):.1f}" if len(test) > 1 else ""),
            f"{fmean(fresh):.2f}",
            f"{results[0]['train_seconds']:.1f}",
            f"{results[0][part]['per_second']:,.0f}",
        ]


def _place(experiment: Experiment, seed: int) -> Path:
    return RUNS / f"{experiment.name}-{seed}"


def _settings(experiment: Experiment) -> str:
    recipe = experiment.recipe_file and tomllib.loads(experiment.recipe_file.read_text("utf-8"))
    return f"{experiment!r} {recipe!r}"


if __name__ == "__main__":
    main()
