"""The one error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A mistake in a file, a model or an option. The message gives the place, the value and the way out."""


class Diverged(InputError):
    """The training loss stopped being a number."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an optional dependency, so that its absence is reported with the cure."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"This needs the package '{error.name}', from bertkit's '{extra}' extra. "
            f'In the bertkit folder, run: pip install ".[{extra}]"'
        ) from error
