"""The errors that users can mend. Each message gives the cause, the place and the next step."""

from collections.abc import Iterator
from contextlib import contextmanager


class CwsError(Exception):
    """Base class of every expected error."""


class InputError(CwsError, ValueError):
    """A file, recipe or argument cannot be used as given."""


class ModelError(CwsError):
    """A model is missing, damaged or newer than this release."""


class MissingExtraError(CwsError, ImportError):
    """A feature needs packages that are not installed."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap imports of optional packages, so that a missing one names the extra that has it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{error.name} is not installed; in the cws checkout, run: pip install '.[{extra}]'"
        ) from error
