"""`cws score` and `cws evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cws.cli import options

if TYPE_CHECKING:
    from cws.scoring import Score


@click.command()
@click.argument("words", type=options.INPUT_FILE)
@click.argument("gold", type=options.INPUT_FILE)
@click.argument("test", type=options.INPUT_FILE)
@options.as_json
@click.option(
    "--errors",
    "n_errors",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Show the N commonest mistakes too.",
)
@click.option("--script", type=options.INPUT_FILE, help="Run this copy of the official script.")
@options.encoding
def score(
    words: Path,
    gold: Path,
    test: Path,
    as_json: bool,
    n_errors: int,
    script: Path | None,
    encoding: str,
) -> None:
    """Score a segmented file as the SIGHAN script does.

    WORDS lists the training words, GOLD is the right segmentation and TEST the one to score.
    """
    from cws.scoring import run_official_script, score_files

    if script is not None:
        if as_json or n_errors:
            raise click.UsageError("--script prints its own report; drop --json and --errors")
        click.echo(run_official_script(script, words, gold, test), nl=False)
        return
    result = score_files(words, gold, test, encoding=encoding)
    if lines := result.differing_lines:
        click.echo(
            f"Warning: the text of {test} differs from {gold} on {len(lines)} of "
            f"{len(result.sentence_counts)} lines, first on line {lines[0]}; "
            "they are aligned and counted",
            err=True,
        )
    if as_json:
        _print_json(result.to_dict(n_errors=n_errors))
        return
    report = [str(result)]
    if n_errors:
        report.append("\ncount\tgold\ttest")
        report += [f"{n}\t{m.gold}\t{m.test}" for m, n in result.mistakes.most_common(n_errors)]
    _print("\n".join(report))


@click.command()
@options.model
@click.option(
    "--corpora",
    callback=options.comma_separated,
    metavar="LIST",
    help="NAME or NAME=PATH items.  [default: the model's criteria that are in the data folder]",
)
@click.option("--criterion", help="Use this one on every corpus.  [default: the corpus's name]")
@click.option("--split", type=click.Choice(["test", "dev"]), default="test", show_default=True)
@options.data_dir
@options.encoding
@options.as_json
def evaluate(
    model: str,
    corpora: tuple[str, ...] | None,
    criterion: str | None,
    split: str,
    data_dir: Path | None,
    encoding: str,
    as_json: bool,
) -> None:
    """Segment gold corpora with a model and score it."""
    from cws import scoring

    scores = scoring.evaluate(
        model, corpora, criterion=criterion, split=split, data_dir=data_dir, encoding=encoding
    )
    if as_json:
        _print_json({name: result.to_dict() for name, result in scores.items()})
    else:
        _print(_table(scores))


def _table(scores: dict[str, "Score"]) -> str:
    rows = [["corpus", "P", "R", "F1", "OOV rate", "OOV recall"]]
    for name, result in scores.items():
        ratios = result.precision, result.recall, result.f1, result.oov_rate, result.oov_recall
        rows.append([name, *("--" if ratio is None else f"{100 * ratio:.2f}" for ratio in ratios)])
    if len(scores) > 1:
        mean_f1 = sum(result.f1 for result in scores.values()) / len(scores)
        rows.append(["mean", "", "", f"{100 * mean_f1:.2f}"])
    width = max(len(row[0]) for row in rows)
    return "\n".join(
        name.ljust(width) + "".join(cell.rjust(12) for cell in cells) for name, *cells in rows
    )


def _print_json(figures: object) -> None:
    import json

    _print(json.dumps(figures, ensure_ascii=False, indent=2))


def _print(text: str) -> None:
    # As bytes, so that the output is UTF-8 in any locale.
    click.echo(text.encode(errors="surrogateescape"))
