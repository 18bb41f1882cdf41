"""cws train, cws transfer and cws distill"""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from cws.cli import options


def _corpus_options(command: options.Command) -> options.Command:
    corpora = click.option(
        "--corpora",
        callback=options.comma_separated,
        help="Names in the data folder, or NAME=PATH for your own file or folder: msr,as,pku.",
    )
    return corpora(options.training(options.data_dir(options.encoding(command))))


def _architecture_options(command: options.Command) -> options.Command:
    arch = click.option(
        "--arch",
        type=click.Choice(["parallel", "stacked", "skip"], case_sensitive=False),
        help="How the shared and private layers connect.  [default: parallel]",
    )
    adversarial = click.option(
        "--adversarial/--no-adversarial",
        default=None,
        help="Train against a criterion discriminator.  [default: adversarial]",
    )
    return arch(adversarial(command))


@click.command()
@_corpus_options
@_architecture_options
def train(**arguments: Any) -> None:
    """Train a model with one criterion for each corpus."""
    from cws.tagging import training

    _report(_run(training.train, arguments))


@click.command()
@click.option(
    "--freeze-shared",
    is_flag=True,
    help="Train private layers alone. Without it, all is tuned and other criteria are dropped.",
)
@click.option("--from", "source", default="base", show_default=True, help="The model to adapt.")
@_corpus_options
def transfer(**arguments: Any) -> None:
    """Adapt a model to your own criterion.

    Without --corpora, it adapts to the traditional-script corpora in the data folder.
    """
    from cws.tagging import transferring

    if arguments["corpora"] is None and arguments["config"] is None:
        names = arguments["corpora"] = transferring.traditional_corpora(arguments["data_dir"])
        click.echo(f"Adapting to the traditional-script corpora: {', '.join(names)}")
    _report(_run(transferring.transfer, arguments))


@click.command()
@click.option("--teacher", required=True, help="The model that labels the raw text.")
@click.option("--raw", multiple=True, type=options.INPUT_FILE, help="Unsegmented text to label.")
@click.option("--labels", type=options.FOLDER, help="Keep the teacher's labels here for reuse.")
@_corpus_options
@_architecture_options
def distill(**arguments: Any) -> None:
    """Train a model on gold corpora and on a teacher's labels."""
    from cws.tagging import distilling

    _report(_run(distilling.distill, arguments))


def _run(trainer: Callable[..., Any], arguments: dict[str, Any]) -> Any:
    from cws.cli.display import training_progress

    try:
        with training_progress("F1") as observer:
            return trainer(observer=observer, **arguments)
    except KeyboardInterrupt:
        click.echo("Interrupted; repeat the command with --resume to go on.", err=True)
        raise click.exceptions.Exit(130) from None


def _report(trained: Any) -> None:
    for name, score in trained.dev_f1.items():
        before = trained.dev_f1_before.get(name)
        change = "" if before is None else f"{100 * before:.2f} before, "
        after = "not measured" if score is None else f"{100 * score:.2f}{' after' * bool(change)}"
        click.echo(f"{name}: held-out F1 {change}{after}")
    model = shlex.quote(_unlike_a_bundled_name(trained.folder))
    click.echo(
        f"Saved. Use it with: cws segment --model {model} --criterion {next(iter(trained.dev_f1))}"
    )


def _unlike_a_bundled_name(folder: Path) -> str:
    return f"./{folder}" if str(folder) in ("base", "fast") else str(folder)
