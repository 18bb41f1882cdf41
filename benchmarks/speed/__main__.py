"""python -m benchmarks.speed"""

import tempfile
from pathlib import Path
from typing import Any

import click

from benchmarks.speed.machine import describe_setting
from benchmarks.speed.plan import Plan
from benchmarks.speed.plot import plot
from benchmarks.speed.report import report
from benchmarks.speed.results import Results
from benchmarks.speed.sections.accuracy import measure_accuracy
from benchmarks.speed.sections.calls import measure_calls
from benchmarks.speed.sections.command_line import measure_command_line
from benchmarks.speed.sections.dictionary import measure_dictionary
from benchmarks.speed.sections.first_run import measure_first_run
from benchmarks.speed.sections.start_up import measure_start_up
from benchmarks.speed.systems import find_systems
from cws.corpora.corpus import find_corpora
from cws.errors import CwsError

SECTIONS = {
    "accuracy": measure_accuracy,
    "calls": measure_calls,
    "dictionary": measure_dictionary,
    "files": measure_command_line,
    "start-up": measure_start_up,
    "compiling": measure_first_run,
}
_COUNT = click.IntRange(1)
_POSITIVE = click.FloatRange(0, min_open=True)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_FILE = click.Path(dir_okay=False, path_type=Path)


def _section_names(context: click.Context, option: click.Parameter, given: str) -> list[str]:
    choice = click.Choice(list(SECTIONS))
    return [choice.convert(name, option, context) for name in given.split(",")]


@click.command(context_settings={"show_default": True})
@click.option("--only", default=",".join(SECTIONS), callback=_section_names, help="Sections.")
@click.option("--report-only", is_flag=True, help="Measure nothing; show the stored results.")
@click.option("--plot", "plot_path", type=_FILE, help="Draw speed against F1 in this PNG.")
@click.option("--base", default="base", help="The model to run as base.")
@click.option("--fast", default="fast", help="The model to run as fast.")
@click.option("--without", multiple=True, metavar="NAME", help="Leave out a system.")
@click.option("--corpora", default="pku,msr,as,cityu,ctb,sxu", help="The corpora to score on.")
@click.option(
    "--text",
    default="pku,msr,ctb,sxu",
    help="The corpora to time on: simplified ones, which is what the peers are made for.",
)
@click.option("--data-dir", type=_FOLDER, help="Where the corpora are.  [default: $CWS_DATA]")
@click.option("--output", type=_FOLDER, default="runs/speed", help="For results and LTP's models.")
@click.option("--rounds", "n_rounds", type=_COUNT, default=7, help="Turns for each call.")
@click.option("--turn-seconds", type=_POSITIVE, default=0.08, help="The length of a turn.")
@click.option("--file-mb", "file_megabytes", type=_POSITIVE, default=100, help="The file's size.")
@click.option("--file-rounds", "n_file_rounds", type=_COUNT, default=2, help="Runs on the file.")
@click.option("--dictionary-words", "n_dictionary_words", type=_COUNT, default=100_000)
def main(report_only: bool, plot_path: Path | None, output: Path, **options: Any) -> None:
    """Run cws beside the segmenters that are installed, and print a Markdown report.

    Each section replaces its own part of results.json and keeps the rest.
    """
    path = output / "results.json"
    try:
        if not report_only:
            _measure(path, **options)
        results = Results.load(path)
        if not results.sections:
            raise CwsError(f"there are no results in {path}; run without --report-only first")
        click.echo(report(results))
        if plot_path:
            plot(results, plot_path)
    except CwsError as error:
        raise click.ClickException(str(error)) from None


def _measure(
    path: Path,
    *,
    only: list[str],
    base: str,
    fast: str,
    without: tuple[str, ...],
    corpora: str,
    text: str,
    data_dir: Path | None,
    **sizes: Any,
) -> None:
    found, missing = find_systems(base, fast, path.parent / "ltp")
    names = [system.name for system in found] + missing
    if unknown := [name for name in without if name not in names]:
        raise CwsError(f"there is no system {unknown[0]!r}; choose from {', '.join(names)}")
    if missing:
        click.echo(f"Not installed, so left out: {', '.join(missing)}", err=True)
    systems = [system for system in found if system.name not in without]
    setting = describe_setting(systems)
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        plan = Plan(
            systems=systems,
            scored_corpora=find_corpora(corpora, data_dir, split="test")
            if "accuracy" in only
            else [],
            timed_corpora=find_corpora(text, data_dir, split="test"),
            scratch=Path(scratch),
            **sizes,
        )
        for name in only:
            click.echo(f"Measuring {name}", err=True)
            section = SECTIONS[name](plan)
            section.setting = setting
            results = Results.load(path)
            results.systems |= {system.name: system.describe() for system in systems}
            merged = results.sections | {name: section}
            results.sections = {known: merged[known] for known in SECTIONS if known in merged}
            results.save(path)


if __name__ == "__main__":
    main()
