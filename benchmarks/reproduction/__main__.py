"""Runs what has not been run yet, and prints the results as Markdown tables."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean, stdev

import click

from benchmarks.markdown import markdown_table
from benchmarks.reproduction.experiments import Experiments, Result
from cws.cli import options

_NUMERALS = {"parallel": "I", "stacked": "II", "skip": "III"}
_PAPER_WEIGHT = 0.05
_STRONG_WEIGHT = 1.0


def _list_option(name: str, default: str) -> options.Command:
    return click.option(name, default=default, show_default=True, callback=options.comma_separated)


@click.command()
@click.option("--config", type=options.INPUT_FILE, default=Path(__file__).with_name("recipe.toml"))
@click.option("--output", type=options.FOLDER, default="runs/reproduction", show_default=True)
@click.option("--seeds", type=click.IntRange(min=1), default=3, show_default=True)
@_list_option("--traditional", "as,cityu,sinica")
@_list_option("--informal", "wtb,medforum")
@options.data_dir
def main(
    config: Path,
    output: Path,
    seeds: int,
    traditional: Sequence[str],
    informal: Sequence[str],
    data_dir: Path | None,
) -> None:
    """Reproduce the paper's main table, probe the adversary, and try both transfers."""
    runs = Experiments(config, output, data_dir, lambda name: click.echo(name, err=True))
    corpora = runs.recipe.corpora
    systems = {"BiLSTM, one corpus": runs.alone(corpora)}
    for weight, suffix in ((0.0, ""), (_PAPER_WEIGHT, " + adversary")):
        systems |= {name + suffix: runs.joint(arch, weight) for arch, name in _NUMERALS.items()}
    for measure in ("F", "P", "R", "OOV"):
        _print_scores(f"Test {measure}", systems, measure)
    _print_scores("Dev F", systems, "dev")

    simplified = [name for name in corpora if name not in traditional]
    for title, targets in (("traditional", traditional), ("informal", informal)):
        rows = {
            "BiLSTM, one corpus": runs.alone(targets),
            "Transfer": runs.transferred(title, simplified, targets),
        }
        _print_scores(f"Test F, to {title}", rows, "F")

    rows = []
    for weight, n_seeds in ((0.0, seeds), (_PAPER_WEIGHT, seeds), (_STRONG_WEIGHT, 1)):
        results = [runs.joint("parallel", weight, seed) for seed in range(n_seeds)]
        columns = [[_mean(result, measure) for result in results] for measure in ("dev", "F")]
        columns.append([result["probe"] for result in results])
        rows.append([f"{weight:g}", str(n_seeds), *map(_spread, columns)])
    header = ["Adversary weight in I", "Seeds", "Mean dev F", "Mean test F", "Probe accuracy"]
    _print_table(header, rows)


def _spread(values: Sequence[float]) -> str:
    mean = f"{100 * fmean(values):.2f}"
    return f"{mean} ± {100 * stdev(values):.2f}" if len(values) > 1 else mean


def _mean(result: Result, measure: str) -> float:
    return fmean(scores[measure] for scores in result["scores"].values())


def _print_scores(title: str, systems: Mapping[str, Result], measure: str) -> None:
    rows = []
    for name, result in systems.items():
        values = [
            *(scores[measure] for scores in result["scores"].values()),
            _mean(result, measure),
        ]
        rows.append([name, *(f"{100 * value:.2f}" for value in values)])
    _print_table([title, *result["scores"], "Mean"], rows)


def _print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    click.echo(markdown_table(header, rows) + "\n")


if __name__ == "__main__":
    main()
