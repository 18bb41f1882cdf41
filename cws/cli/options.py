"""Options that several commands share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from cws.errors import CwsError

Command = TypeVar("Command", bound=Callable[..., Any])

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

encoding = click.option(
    "--encoding",
    default="utf-8",
    show_default=True,
    help="Encoding of input files that have no byte order mark, such as gb18030 or big5.",
)
data_dir = click.option(
    "--data-dir",
    type=FOLDER,
    help="Folder of corpora.  [default: $CWS_DATA, else the platform's data folder]",
)


def _complete_criterion(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    from cws.model.store import read_metadata
    from cws.model.tagger import KIND, find_model

    try:
        metadata = read_metadata(find_model(ctx.params.get("model") or "base"), KIND)
    except CwsError:
        return []
    return [entry["name"] for entry in metadata["criteria"] if entry["name"].startswith(typed)]


model = click.option(
    "--model", default="base", show_default=True, help="base, fast or a model's folder."
)
criterion = click.option(
    "--criterion",
    shell_complete=_complete_criterion,
    help="Whose idea of a word to follow.  [default: the model's own; pku for base]",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def training(command: Command) -> Command:
    """Add --config, --epochs, --seed, --device, --resume and --output."""
    for option in reversed(
        [
            click.option("--config", type=INPUT_FILE, help="A TOML recipe; options overrule it."),
            click.option("--epochs", type=click.IntRange(min=1), help="Passes over the data."),
            click.option("--seed", type=click.IntRange(0, 2**32 - 1), help="Random seed."),
            click.option("--device", default="cpu", show_default=True, help="Such as cuda."),
            click.option("--resume", is_flag=True, help="Go on from an interrupted run."),
            click.option("--output", type=FOLDER, help="Model folder.  [default: a new one]"),
        ]
    ):
        command = option(command)
    return command


def require_other_file(output: Path | None, inputs: Iterable[Path]) -> None:
    """For commands whose output does not contain their input."""
    if output and output.exists() and any(p.exists() and output.samefile(p) for p in inputs):
        raise click.ClickException(f"{output} is an input itself; choose another --output")


def comma_separated(
    ctx: click.Context, param: click.Parameter, value: str | None
) -> tuple[str, ...] | None:
    """Callback that splits a list such as `msr,as,pku`."""
    if value is None:
        return None
    return tuple(item.strip() for item in value.split(",") if item.strip())
