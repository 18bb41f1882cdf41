"""`cws classify`: train, use and score text classifiers."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cws.cli import options

if TYPE_CHECKING:
    from cws.classify.rows import Layout, Row

DATA = click.Path(exists=True, path_type=Path)


def combined(*decorators: Callable[[Any], Any]) -> Callable[[options.Command], options.Command]:
    def decorate(command: options.Command) -> options.Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _assignments(
    ctx: click.Context, param: click.Parameter, items: Sequence[str]
) -> dict[str, str]:
    for item in items:
        if "=" not in item:
            raise click.BadParameter(f"{item!r} is not of the form {param.metavar}")
    return dict(item.split("=", 1) for item in items)


def _weights(ctx: click.Context, param: click.Parameter, items: Sequence[str]) -> object:
    texts = _assignments(ctx, param, items)
    return {task: click.FLOAT(text, param, ctx) for task, text in texts.items()} or None


reading = combined(
    options.encoding,
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="ROLE=NAME",
        callback=_assignments,
        help="A column that your files name otherwise, such as text=review.",
    ),
)
first_layer = combined(
    click.option(
        "--embeddings",
        help="A word2vec or GloVe text file, or a Hugging Face model, to start from.",
    ),
    click.option("--bert", help="A Hugging Face model to fine-tune."),
)
trained_model = combined(
    click.option("--model", type=options.FOLDER, required=True, help="The model's folder."),
    click.option("--device", default="cpu", show_default=True, help="Such as cuda."),
)
predicting = combined(
    click.argument(
        "file", type=click.Path(exists=True, dir_okay=False, allow_dash=True), default="-"
    ),
    trained_model,
    click.option("--output", type=options.OUTPUT_FILE, help="[default: standard output]"),
    click.option(
        "--format",
        "output_format",
        type=click.Choice(["jsonl", "tsv"]),
        default="jsonl",
        show_default=True,
        help="tsv gives the label and its probability only.",
    ),
    click.option(
        "--input-format",
        type=click.Choice(["auto", "table", "jsonl", "lines"]),
        default="auto",
        show_default=True,
        help="A table has a header; lines are bare texts.",
    ),
    reading,
)
evaluating = combined(
    trained_model,
    click.option(
        "--split",
        type=click.Choice(["train", "dev", "test"]),
        default="test",
        show_default=True,
        help="Which of a folder's files to score.",
    ),
    reading,
    options.as_json,
)
# click has no option that takes many values, so the values after the first are arguments.
_tasks = combined(
    click.option(
        "--tasks",
        type=DATA,
        multiple=True,
        required=True,
        help="Tasks' folders or files, or a folder of tasks' folders.",
    ),
    click.argument("more_tasks", type=DATA, nargs=-1, metavar=""),
)


def row_batches(file: str, required: Sequence[str], layout: "Layout") -> Iterator[list["Row"]]:
    from cws.classify.rows import RowReader

    with click.open_file(file, "rb") as stream:
        name = "standard input" if file == "-" else file
        yield from RowReader(stream, name, required, layout).batches()


def write_predictions(
    batches: Iterable[Iterable[dict[str, Any]]], output: Path | None, output_format: str
) -> None:
    from cws.files.writing import atomic_file

    with atomic_file(output) if output else nullcontext(sys.stdout.buffer) as stream:
        for batch in batches:
            for record in batch:
                rounded = {label: round(p, 4) for label, p in record["probabilities"].items()}
                if output_format == "tsv":
                    line = f"{record['label']}\t{rounded[record['label']]:.4f}"
                else:
                    line = json.dumps({**record, "probabilities": rounded}, ensure_ascii=False)
                stream.write(f"{line}\n".encode(errors="backslashreplace"))
            stream.flush()


def warn_of_unknown_labels(labels: frozenset[str]) -> None:
    if labels:
        listed = ", ".join(map(repr, sorted(labels)[:10]))
        click.echo(
            f"Warning: counted as errors, since the model has no such label: {listed}", err=True
        )


def print_scores(headings: Sequence[str], rows: Iterable[tuple[str, int, Sequence[float]]]) -> None:
    from rich.table import Column, Table

    from cws.cli.display import console

    numbers = (Column(heading, justify="right") for heading in headings[1:])
    table = Table(Column(headings[0], overflow="fold"), *numbers, box=None, pad_edge=False)
    for name, n_examples, scores in rows:
        table.add_row(name, str(n_examples), *(f"{100 * score:.2f}" for score in scores))
    console().print(table)


@click.group()
def classify() -> None:
    """Train and use text classifiers, for one task or many."""


@classify.command()
@_tasks
@click.option(
    "--method",
    type=click.Choice(["single", "fs", "sp", "asp"]),
    help="Tasks apart, fully shared, shared-private, or adversarial shared-private.  "
    "[default: asp; fs for one task]",
)
@click.option(
    "--encoder", type=click.Choice(["lstm", "cnn", "transformer", "bert"]), help="[default: lstm]"
)
@first_layer
@click.option(
    "--weight",
    "task_weights",
    multiple=True,
    metavar="TASK=NUMBER",
    callback=_weights,
    help="How much a task counts.  [default: 1]",
)
@click.option("--ngrams/--no-ngrams", default=None, help="Let n-grams vote too.  [default: yes]")
@click.option("--purify", is_flag=True, default=None, help="Project common features away.")
@click.option("--reversal/--no-reversal", default=None, help="With --purify.  [default: yes]")
@click.option(
    "--projection",
    type=click.Choice(["orthogonal", "subtract"]),
    help="With --purify.  [default: orthogonal]",
)
@click.option("--from", "source", help="A classifier or segmenter whose shared layer to freeze.")
@click.option(
    "--channel",
    type=click.Choice(["single", "bi"]),
    help="With --from: the frozen layer alone, or beside a new encoder.  [default: bi]",
)
@reading
@options.training
def train(
    tasks: tuple[Path, ...],
    more_tasks: tuple[Path, ...],
    source: str | None,
    encoding: str,
    columns: dict[str, str],
    config: Path | None,
    device: str,
    resume: bool,
    output: Path | None,
    **choices: Any,
) -> None:
    """Train on files with the columns label and text (and text2, for pairs).

    A task's folder holds train.tsv and, optionally, dev.tsv and unlabeled.tsv. CSV and JSON Lines
    serve as well. Prints the model's folder.
    """
    from cws import classify
    from cws.cli.display import training_progress
    from cws.training.recipe import load_recipe
    from cws.training.run import Run

    recipe = load_recipe(classify.Recipe(), config, **choices)
    layout = classify.Layout(encoding=encoding, columns=columns)
    run = Run(output, device=device, resume=resume)
    with training_progress("accuracy") as observer:
        classify.train(
            tasks + more_tasks, run, recipe, source=source, layout=layout, observer=observer
        )
    click.echo(run.folder)


@classify.command()
@click.option("--task", help="The task of every row.  [default: the column task, if needed]")
@predicting
def predict(
    task: str | None,
    file: str,
    model: Path,
    device: str,
    output: Path | None,
    output_format: str,
    input_format: Any,
    encoding: str,
    columns: dict[str, str],
) -> None:
    """Write a line for each row of FILE or standard input, in order."""
    from cws.classify import Classifier, Layout

    layout = Layout(encoding=encoding, columns=columns, format=input_format)
    classifier = Classifier.load(model, device)
    options.require_other_file(output, [Path(file), *model.iterdir()])
    if task is not None:
        classifier.task_index(task)
    batches = row_batches(file, classifier.columns, layout)
    records = ((p._asdict() for p in classifier.predict_rows(rows, task)) for rows in batches)
    write_predictions(records, output, output_format)


@classify.command()
@_tasks
@click.option("--task", help="The model's task to score.  [default: the folder's or file's name]")
@evaluating
def evaluate(
    tasks: tuple[Path, ...],
    more_tasks: tuple[Path, ...],
    task: str | None,
    model: Path,
    device: str,
    split: str,
    encoding: str,
    columns: dict[str, str],
    as_json: bool,
) -> None:
    """Print each task's accuracy and macro F1."""
    from statistics import fmean

    from cws.classify import Classifier, Layout, Report
    from cws.classify.tasks import find_tasks

    layout = Layout(encoding=encoding, columns=columns)
    classifier = Classifier.load(model, device)
    reports = {}
    for name, path in find_tasks(tasks + more_tasks, split).items():
        # A folder's name says which task it is; a lone file's often does not.
        known_as = None if path.is_file() and len(classifier.labels) == 1 else name
        reports[name] = classifier.evaluate(path, task or known_as, split=split, layout=layout)
    warn_of_unknown_labels(Report.pooled(reports.values()).unknown_labels)
    accuracy = fmean(report.accuracy for report in reports.values())
    macro_f1 = fmean(report.macro_f1 for report in reports.values())
    if as_json:
        by_task = {name: report.as_json() for name, report in reports.items()}
        summary = {"accuracy": accuracy, "macro_f1": macro_f1, "tasks": by_task}
        click.echo(json.dumps(summary, ensure_ascii=False))
        return
    rows = [(name, r.n_examples, (r.accuracy, r.macro_f1)) for name, r in reports.items()]
    if len(rows) > 1:
        rows.append(("mean", sum(row[1] for row in rows), (accuracy, macro_f1)))
    print_scores(["task", "examples", "accuracy", "macro F1"], rows)
