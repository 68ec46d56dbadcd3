"""Files that people put their own work into."""

import shutil
from itertools import count
from pathlib import Path

from bertkit import atomic
from bertkit.progress import warn


def keep_a_copy(out: Path) -> None:
    """Running a command again must not cost the labels that someone has typed into its last output."""
    if out.is_file():
        stem, dot, suffixes = out.name.partition(".")
        copy = next(
            path for n in count(1) if not (path := out.with_name(f"{stem}-earlier-{n}{dot}{suffixes}")).exists()
        )
        with atomic.writing(copy) as scratch:
            shutil.copyfile(out, scratch)
        warn(f"{out} was there already. Its earlier content is kept as {copy}.")
