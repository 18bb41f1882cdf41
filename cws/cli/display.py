"""Terminal output. Users' text is never read as markup, and progress shows on a terminal only."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

if TYPE_CHECKING:
    from cws.training.loop import Observer, Status


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def progress_bar(*, enabled: bool = True) -> Progress:
    """A bar with the time left, on standard error, that vanishes when it is done."""
    screen = console(stderr=True)
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=screen,
        transient=True,
        redirect_stdout=False,
        disable=not (enabled and screen.is_terminal),
    )


@contextmanager
def training_progress(measure: str) -> Iterator["Observer"]:
    """Show each training stage's progress, loss and latest dev `measure`."""
    with progress_bar() as bar:
        task = bar.add_task("preparing", total=None)

        def show(status: "Status") -> None:
            label = status.stage
            if status.loss is not None:
                label += f", epoch {status.epoch}/{status.n_epochs}, loss {status.loss:.3f}"
            if status.dev_score is not None:
                label += f", dev {measure} {100 * status.dev_score:.2f}"
            bar.update(task, description=label, total=1.0, completed=status.done)
            if status.epoch_ended and not bar.disable:
                bar.console.print(label)

        yield show
