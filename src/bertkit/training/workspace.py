"""Where a run keeps its state until the finished model appears, whole, at `--out`.

A run for `DIR` works in `DIR.unfinished`, beside it, so that finishing is one rename.
"""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from types import TracebackType
from typing import Any, Self

import filelock

from bertkit import atomic
from bertkit.checkpoint.manifest import FORMAT_VERSION, Manifest, read_json, write_json
from bertkit.errors import Diverged, InputError
from bertkit.network.team import Team
from bertkit.progress import note

_RECORD, _LOCK, _DRAFT, _REPLACED = "run.json", "lock", "draft", "replaced"


class Workspace:
    def __init__(self, out: str | os.PathLike[str] | None, team: Team, *, resume: bool, overwrite: bool) -> None:
        """Without `out`, the model goes to a temporary folder that lasts as long as `keeper` does."""
        self.keeper = None
        if out is None:
            self.keeper = TemporaryDirectory(prefix="bertkit-", ignore_cleanup_errors=True)
            out = Path(self.keeper.name, "model")
        self.name = os.fspath(out)
        self.out = Path(out).expanduser().resolve()
        self.folder = self.out.parent / f"{self.out.name}.unfinished"
        self.state_file = self.folder / "state.safetensors"
        self.team, self.resume, self.overwrite = team, resume, overwrite
        self._lock = filelock.FileLock(self.folder / _LOCK, timeout=0)
        self._is_spent = False

    def __enter__(self) -> Self:
        if self.team.leads:
            self._claim()
        self.team.gather(None)
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if self.team.leads:
            is_useless = self._is_spent or isinstance(error, Diverged) or not self._has_progress()
            shutil.rmtree(self.folder / _DRAFT, ignore_errors=True)
            if is_useless:
                self._empty()
            self._lock.release()
            if is_useless:
                shutil.rmtree(self.folder, ignore_errors=True)
            elif isinstance(error, KeyboardInterrupt | SystemExit) and self.keeper is None:
                note(f"Stopped. To go on, run the same command with --resume. The work so far is in {self.folder}.")

    @property
    def continues(self) -> bool:
        """Whether this takes up a stopped run."""
        return self.resume and self._has_progress()

    def finished(self, settings: dict[str, Any]) -> bool:
        """Whether this resumes the run that made the model at `out`."""
        manifest = Manifest.read(self.out) if self.resume else None
        if manifest and manifest.settings == settings and not (self.overwrite and self._has_progress()):
            self._is_spent = True
            note(f"{self.name} is already finished.")
            return True
        if manifest and not self.overwrite:
            self._require_same(manifest.settings, settings)
        return False

    def begin(self, settings: dict[str, Any], plan: dict[str, Any]) -> dict[str, Any]:
        """Record what this run is. Returns the plan to follow, which on resuming is the recorded one."""
        if self.team.leads and not self.continues:
            self._empty()  # only now, so that a mistyped file name does not cost a stopped run
            with atomic.writing(self.folder / _RECORD) as scratch:
                write_json(scratch, {"format_version": FORMAT_VERSION, "settings": settings, "plan": plan})
        self.team.gather(None)
        recorded = read_json(self.folder / _RECORD)
        if recorded["format_version"] > FORMAT_VERSION:
            raise InputError(f"{self.folder} was begun by a newer bertkit. Upgrade bertkit to resume it.")
        self._require_same(recorded["settings"], settings)
        return recorded["plan"]

    def once(self, name: str, write: Callable[[Path], object]) -> Path:
        """A folder that `write` fills, unless the run that this one resumes had finished it."""
        if self.team.leads and not (self.folder / name).exists():
            self._draft(write).rename(self.folder / name)
        self.team.gather(None)
        return self.folder / name

    def publish(self, write: Callable[[Path], object]) -> None:
        """Have `write` fill an empty folder, and move that to `out`."""
        if self.team.leads:
            with atomic.explained_write_errors(self.out):
                self._swap_in(self._draft(write))
        self.team.gather(None)

    def _draft(self, write: Callable[[Path], object]) -> Path:
        draft = self.folder / _DRAFT
        with atomic.explained_write_errors(self.out):
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            write(draft)
            for path in filter(Path.is_file, draft.rglob("*")):
                atomic.flush_to_disk(path)
        return draft

    def _swap_in(self, draft: Path) -> None:
        """Files that the user keeps in a replaced model's folder stay there."""
        self._check_out()  # hours may have passed
        if self.out.exists():
            old = Manifest.read(self.out)
            ours = {*(old.files if old else ()), *(path.name for path in draft.iterdir())}
            shutil.copytree(
                self.out,
                draft,
                symlinks=True,
                ignore=lambda folder, names: ours if Path(folder) == self.out else (),
                dirs_exist_ok=True,
            )
            self.out.rename(self.folder / _REPLACED)
        draft.rename(self.out)
        self._is_spent = True

    def _check_out(self) -> None:
        if not self.out.exists():
            return
        if not self.out.is_dir():
            raise InputError(f"--out {self.name} is a file. Name a new folder.")
        if os.path.ismount(self.out) or self.out == Path.cwd():
            raise InputError(f"--out {self.name} cannot be swapped for a finished model. Name a folder inside it.")
        if not any(self.out.iterdir()):
            return
        if Manifest.read(self.out) is None:
            raise InputError(f"--out {self.name} holds files that bertkit did not write. Name a new folder.")
        if not (self.overwrite or self.resume):
            raise InputError(f"{self.name} already holds a model. Name another --out, or add --overwrite.")

    def _claim(self) -> None:
        with atomic.explained_write_errors(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            names = {path.name for path in self.folder.iterdir() if not path.name.startswith(".")}
            if _RECORD not in names and names - {_LOCK}:
                raise InputError(f"{self.folder} is in the way, and bertkit did not write it. Name another --out.")
            try:
                self._lock.acquire()
            except filelock.Timeout as error:
                raise InputError(f"Another run is writing {self.name}. Wait for it, or name another --out.") from error
            try:
                self._tidy_after_a_crash()
                self._check_out()
                if self._has_progress() and not (self.resume or self.overwrite):
                    raise InputError(f"A run for {self.name} was stopped. Add --resume, or --overwrite to start again.")
            except BaseException as error:
                self.__exit__(None, error, None)
                raise

    def _tidy_after_a_crash(self) -> None:
        replaced = self.folder / _REPLACED
        if replaced.exists() and not self.out.exists():  # killed between the two renames
            replaced.rename(self.out)
        shutil.rmtree(replaced, ignore_errors=True)
        for scratch in self.folder.glob(".*"):
            _remove(scratch)

    def _has_progress(self) -> bool:
        return any(path.name not in (_RECORD, _LOCK, _DRAFT) for path in self.folder.glob("[!.]*"))

    def _empty(self) -> None:
        # The record goes last: while it is there, the folder is known to be ours.
        for path in sorted(self.folder.iterdir(), key=lambda path: path.name == _RECORD):
            if path.name != _LOCK:
                _remove(path)

    def _require_same(self, recorded: dict[str, Any], settings: dict[str, Any]) -> None:
        changes = [
            _describe_change(name, recorded.get(name), value)
            for name, value in settings.items()
            if recorded.get(name) != value
        ]
        if changes:
            raise InputError(
                f"Cannot resume {self.name}: {'; '.join(changes)}. Undo that, or use --overwrite to start again."
            )


def _remove(path: Path) -> None:
    shutil.rmtree(path) if path.is_dir() else path.unlink()


def _describe_change(name: str, before: Any, now: Any) -> str:
    if name.endswith("_hash"):
        return f"the {name.removesuffix('_hash').replace('_', ' ')} changed"
    before, now = ("not set" if value is None else value for value in (before, now))
    return f"--{name.replace('_', '-')} was {before} and is now {now}"
