"""Files that are either whole or absent, whenever the process dies."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bertkit.errors import InputError


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` once the block ends without an error."""
    scratch = path.with_name(f".writing-{os.getpid()}-{path.name}")
    with explained_write_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            flush_to_disk(scratch)
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)


def flush_to_disk(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@contextmanager
def explained_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Free some space or choose another place."
        ) from error
