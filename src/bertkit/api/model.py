"""`load`, and the `Model` that it returns."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypedDict, Unpack

from bertkit import atomic
from bertkit.api.inputs import Input, Inputs, Pair, read_inputs
from bertkit.api.results import Results
from bertkit.checkpoint import Checkpoint
from bertkit.data import Columns, Source
from bertkit.inference.predictor import Predictor
from bertkit.network.hardware import Hardware
from bertkit.network.team import Team, join_team
from bertkit.progress import Progress, quietly
from bertkit.records import Evaluation, Prediction, TrainingSummary
from bertkit.settings import Column, DataOptions
from bertkit.tasks.detection import open_source
from bertkit.tasks.labelled import Labelled

PathLike = str | os.PathLike[str]


class Reading(TypedDict, total=False):
    """How to read a table, where bertkit cannot tell by itself."""

    text_column: Column | Sequence[Column] | None
    label_column: Column | None
    choice_column: Sequence[Column] | None
    encoding: str | None


def load(
    model: PathLike,
    *,
    max_length: int | None = None,
    device: str = "auto",
    precision: str = "auto",
    threads: int | None = None,
    quiet: bool = False,
) -> "Model":
    """Open a model folder, or a Hugging Face name."""
    hardware = Hardware.choose(device, precision, threads)
    with quietly(quiet):
        return Model(Checkpoint(model), hardware, max_length=max_length, quiet=quiet)


class Model:
    def __init__(
        self,
        checkpoint: Checkpoint,
        hardware: Hardware,
        *,
        max_length: int | None = None,
        quiet: bool = False,
        keeper: TemporaryDirectory[str] | None = None,
    ) -> None:
        self.checkpoint = checkpoint
        self.predictor = Predictor(checkpoint, hardware, max_length)
        self.quiet = quiet
        self._keeper = keeper  # an unsaved model's folder lasts as long as the model

    def __repr__(self) -> str:
        return f"Model({self.checkpoint.name!r}, task={self.task!r})"

    @property
    def task(self) -> str | None:
        """None for a model that is only pre-trained."""
        return self.checkpoint.task

    @property
    def labels(self) -> list[str]:
        return self.predictor.task.labels

    @property
    def summary(self) -> TrainingSummary | None:
        """What training reported, if bertkit trained this model for a task."""
        manifest = self.checkpoint.manifest
        return TrainingSummary(**manifest.summary) if manifest and manifest.task else None

    def predict(
        self, data: Input, *, pair: Pair = None, out: PathLike | None = None, **reading: Unpack[Reading]
    ) -> list[Prediction]:
        """One result for each text, pair or row, in order. `out` also writes them beside the input's columns."""
        results = self.stream(data, pair=pair, **reading)
        if out is None:
            return list(results)
        predictions: list[Prediction] = []
        results.write(out, predictions.append)
        return predictions

    def stream(self, data: Input, *, pair: Pair = None, **reading: Unpack[Reading]) -> Results:
        """`predict` in bounded memory: iterate over the results, or call their `write(out)`."""
        team = join_team(self.predictor.hardware.device)
        return Results(self.predictor, self.task_inputs(data, pair, reading), team, self.quiet)

    def evaluate(self, data: Source, **reading: Unpack[Reading]) -> Evaluation:
        """The task's metrics on labelled rows."""
        labelled = self.read_labelled(data, reading)
        metrics = self.predictor.task.metrics(labelled.examples, self.predict_labelled(labelled))
        return Evaluation(rows=len(labelled.examples), skipped=labelled.skipped, metrics=metrics)

    def save(self, out: PathLike, *, overwrite: bool = False) -> None:
        """Copy the model's folder to `out`."""
        from bertkit.training.workspace import Workspace

        with Workspace(out, Team(), resume=False, overwrite=overwrite) as workspace:
            workspace.begin({}, {})
            with atomic.explained_write_errors(workspace.out):
                shutil.copytree(self.checkpoint.folder, workspace.draft(), dirs_exist_ok=True)
                workspace.publish()

    def task_inputs(self, data: Input, pair: Pair, reading: Reading) -> Inputs:
        return read_inputs(data, pair, type(self.predictor.task), *self._as_in_training(reading))

    def read_labelled(self, data: Source, reading: Reading) -> Labelled:
        task = self.predictor.task
        options, trained_on = self._as_in_training(reading)
        labelled = Labelled.read(type(task), open_source(data, options.encoding), options, trained_on)
        task.check(labelled.examples, labelled.table.name)
        return labelled

    def predict_labelled(self, labelled: Labelled) -> list[Prediction]:
        with Progress("Predicting", len(labelled.examples), quiet=self.quiet) as progress:
            return [prediction for _, prediction in self.predictor.predict(labelled.examples, progress)]

    def _as_in_training(self, reading: Reading) -> tuple[DataOptions, Columns | None]:
        columns = self.checkpoint.manifest.columns if self.checkpoint.manifest else {}
        trained_on = Columns(tuple(columns["texts"]), columns["label"]) if columns else None
        return DataOptions(**reading, join=columns.get("join", False)), trained_on


def temporary_out(out: PathLike | None) -> tuple[PathLike, TemporaryDirectory[str] | None]:
    """`out`, or a temporary place for a model that the user does not ask to save."""
    if out is not None:
        return out, None
    keeper = TemporaryDirectory(prefix="bertkit-", ignore_cleanup_errors=True)
    return Path(keeper.name, "model"), keeper
