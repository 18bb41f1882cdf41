"""The command line: a thin layer over the library. Commands import heavy modules when they run."""

import errno
from importlib import import_module
from typing import Any

import click

from cws import __version__
from cws.errors import CwsError

# Command name -> the module of this package that defines it.
_COMMANDS = {
    "segment": "segment",
    "compare": "inspect",
    "info": "inspect",
    "discover": "discover",
    "train": "train",
    "transfer": "train",
    "distill": "train",
    "score": "score",
    "evaluate": "score",
    "corpora": "corpora",
    "classify": "classify",
    "stance": "stance",
}


class _Commands(click.Group):
    """Loads a command on demand, and turns an expected error into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        return getattr(import_module(f"cws.cli.{_COMMANDS[cmd_name]}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CwsError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if error.errno == errno.EPIPE:  # click exits quietly on a closed pipe.
                raise
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="cws")
def main() -> None:
    """Chinese word segmentation under many criteria, from one small model."""
