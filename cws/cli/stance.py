"""`cws stance`: train, use and score stance detectors."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cws.cli import classify, options

if TYPE_CHECKING:
    from cws.classify.rows import Row

_data = click.option(
    "--data", type=classify.DATA, required=True, help="A folder of train, dev and test, or a file."
)


@click.group()
def stance() -> None:
    """Say whether texts favour a target, even a new one."""


@stance.command()
@_data
@click.option(
    "--variant",
    type=click.Choice(["adversarial", "conditional", "concat", "dual"]),
    help="The full method, or one of its controls.  [default: adversarial]",
)
@click.option(
    "--claim",
    help="Such as 'I support {}.': a pretrained inference model weighs each text against it. "
    "Slower; measured far more accurate in English, but not in Chinese.",
)
@click.option(
    "--none-label", help="The label for no stance.  [default: NONE, neutral, 中立 or such]"
)
@click.option("--hold-out", metavar="TARGET", help="Choose the best epoch on this target.")
@classify.first_layer
@classify.reading
@options.training
def train(data: Path, config: Path | None, output: Path | None, **choices: Any) -> None:
    """Train on files with the columns target, text and label. Prints the model's folder."""
    from cws import stance
    from cws.classify import Layout
    from cws.cli.display import training_progress
    from cws.training.recipe import load_recipe
    from cws.training.run import Run

    layout = Layout(encoding=choices.pop("encoding"), columns=choices.pop("columns"))
    run = Run(output, device=choices.pop("device"), resume=choices.pop("resume"))
    recipe = load_recipe(stance.Recipe(), config, **choices)
    with training_progress("F1") as observer:
        stance.train(data, run, recipe, layout=layout, observer=observer)
    click.echo(run.folder)


@stance.command()
@click.option("--target", help="The target of every row.  [default: the column target]")
@click.option("--attention", is_flag=True, help="Add each token with its weight.")
@classify.predicting
def predict(
    target: str | None, attention: bool, file: str, model: Path, device: str, **formats: Any
) -> None:
    """Write a line for each row of FILE or standard input, in order."""
    from cws.classify import Layout
    from cws.stance.detector import COLUMNS, StanceDetector

    if attention and formats["output_format"] == "tsv":
        raise click.UsageError("attention weights do not fit in TSV; drop --format tsv")
    layout = Layout(
        encoding=formats["encoding"], columns=formats["columns"], format=formats["input_format"]
    )
    detector = StanceDetector.load(model, device)
    options.require_other_file(formats["output"], [Path(file), *model.iterdir()])

    def records(rows: list["Row"]) -> Any:
        pairs = ((target or row.cells["target"], row.cells["text"]) for row in rows)
        for label, probabilities, weights in detector.predict_many(pairs):
            shown = {"attention": [(t, round(w, 4)) for t, w in weights]} if attention else {}
            yield {"label": label, "probabilities": probabilities, **shown}

    batches = classify.row_batches(file, ["text"] if target else COLUMNS, layout)
    classify.write_predictions(map(records, batches), formats["output"], formats["output_format"])


@stance.command()
@_data
@classify.evaluating
def evaluate(
    data: Path, model: Path, device: str, split: str, as_json: bool, **layout: Any
) -> None:
    """Print the mean F1 of FAVOR and AGAINST, for each target and for all rows together."""
    from cws.classify import Layout, Report
    from cws.stance import StanceDetector

    detector = StanceDetector.load(model, device)
    by_target = detector.evaluate_targets(data, split=split, layout=Layout(**layout))
    total = Report.pooled(by_target.values())
    classify.warn_of_unknown_labels(total.unknown_labels)
    if as_json:
        targets = {k: {"stance_f1": detector.f1(r), **r.as_json()} for k, r in by_target.items()}
        summary = {"stance_f1": detector.f1(total), **total.as_json(), "targets": targets}
        click.echo(json.dumps(summary, ensure_ascii=False))
        return
    reports = [*by_target.items(), ("all", total)]
    rows = [(name, r.n_examples, (detector.f1(r), r.accuracy)) for name, r in reports]
    classify.print_scores(["target", "examples", "stance F1", "accuracy"], rows)
