"""Tells someone at a terminal why the first run is slow."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click


@contextmanager
def compile_notice() -> Iterator[None]:
    from numba.core import event

    class Notice(event.Listener):
        is_due = sys.stderr.isatty()

        def on_start(self, _: event.Event) -> None:
            if self.is_due:
                self.is_due = False
                click.echo("Compiling for this processor; later runs start at once.", err=True)

        def on_end(self, _: event.Event) -> None:
            pass

    with event.install_listener("numba:compile", Notice()):
        yield
