"""Names the install command for a host library that no extra provides."""

from collections.abc import Iterator
from contextlib import contextmanager

from cws.errors import MissingExtraError


@contextmanager
def needs_host(package: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{error.name} is not installed; run: pip install {package}"
        ) from error
