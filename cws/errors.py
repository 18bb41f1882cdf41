"""The errors that users can mend. Each message gives the cause, the place and the next step."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager


class CwsError(Exception):
    """Base class of every expected error."""


class InputError(CwsError, ValueError):
    """A file, recipe or argument cannot be used as given."""


class ModelError(CwsError):
    """A model is missing, damaged or newer than this release."""


class MissingExtraError(CwsError, ImportError):
    """A feature needs packages that are not installed."""


def needs_extra(extra: str) -> AbstractContextManager[None]:
    """Wrap imports of optional packages, so that a missing one names the extra that has it."""
    return _needs(f"in the cws checkout, run: pip install '.[{extra}]'")


def needs_host(package: str) -> AbstractContextManager[None]:
    """Like `needs_extra`, for a host library that no extra provides."""
    return _needs(f"run: pip install {package}")


@contextmanager
def _needs(advice: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(f"{error.name} is not installed; {advice}") from error
