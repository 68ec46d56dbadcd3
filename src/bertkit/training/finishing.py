"""Turn a trained job into a model folder."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from bertkit.checkpoint import Manifest, write_model
from bertkit.checkpoint.card import write_card
from bertkit.records import Prediction, TrainingSummary
from bertkit.training.fine_tuning import FineTuning
from bertkit.training.preparation import Preparation


def calibrate(job: FineTuning) -> list[Prediction]:
    """Fit the head's scale on the validation rows, and return the final predictions for them."""
    job.task.calibrate(job.network.head, job.score_validation())
    return [job.task.decode(scored) for scored in job.score_validation()]


def summarize(
    prepared: Preparation, job: FineTuning, predictions: list[Prediction], history: list[dict[str, float]]
) -> TrainingSummary:
    data = prepared.data
    return TrainingSummary(
        task=job.task.name,
        rows=len(data.labelled.examples),
        skipped=data.labelled.skipped,
        truncated=prepared.truncated(job.plan.max_length),
        metrics=job.task.metrics(data.validation, predictions) if predictions else {},
        plan=asdict(job.plan),
        history=history,
        seconds=0.0,
    )


def write_folder(
    folder: Path, prepared: Preparation, job: FineTuning, settings: dict[str, Any], summary: TrainingSummary
) -> None:
    task, max_length = job.task, job.plan.max_length
    write_model(folder, prepared.base, job.finished_network(), task.name, task.labels, max_length)
    columns = {**asdict(prepared.data.labelled.columns), "join": prepared.data.options.join}
    manifest = Manifest(task.name, max_length, task.settings, columns, settings, summary)
    write_card(folder, manifest, task.labels)
    manifest.write(folder)
