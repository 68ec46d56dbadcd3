"""`audit`, `suggest` and `compare`: the work before and after a classifier."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from bertkit.api.inputs import Input, Reading, read_inputs
from bertkit.api.model import Model, PathLike, Running, load
from bertkit.data import Row, Source, Table, cell_text, check_results_path, label_key, open_table, write_results
from bertkit.errors import InputError
from bertkit.inference.embedder import Embedder
from bertkit.inference.predictor import in_chunks
from bertkit.progress import Progress, note, plural, quietly
from bertkit.records import Change, Comparison, Suggestion, Suspect
from bertkit.review.audit import FOLDS, audit_labels
from bertkit.review.compare import paired_difference, worse_classes
from bertkit.review.suggest import pick
from bertkit.settings import DEFAULT_MODEL, Column, DataOptions, require_whole_number
from bertkit.tasks import Example
from bertkit.tasks.classify import Classify
from bertkit.tasks.labelled import Labelled
from bertkit.training.checks import require_readable
from bertkit.training.split import fingerprint

_LENGTH_TO_SKIM = 256


def audit(
    data: Source,
    out: PathLike | None = None,
    *,
    model: PathLike = DEFAULT_MODEL,
    seed: int = 0,
    text_column: Column | Sequence[Column] | None = None,
    label_column: Column | None = None,
    group_column: Column | None = None,
    join: bool = False,
    encoding: str | None = None,
    **running: Unpack[Running],
) -> list[Suspect]:
    """Every labelled row, the most likely to be mislabelled first.

    `out` gets all of the file's rows in that order, to correct and train on.
    """
    options = DataOptions(text_column, label_column, None, group_column, join, encoding)
    labelled = Labelled.read(Classify, open_table(data, encoding=encoding), options)
    examples, table = labelled.examples, labelled.table
    task = Classify.fit(examples)
    if len(examples) < 4 * FOLDS:
        raise InputError(
            f"{table.name} has {plural(len(examples), 'labelled row')}. An audit needs {4 * FOLDS} or more."
        )
    if out is not None:
        check_results_path(Path(out), table)
    loaded = load(model, **running)
    with quietly(loaded.quiet):
        scores, others, words = audit_labels(task, examples, _vectors(loaded, examples), seed)
        rows, labels = list(table), task.true_labels(examples)
        places = {row.number: place for place, row in enumerate(rows)}
        suspects = [
            Suspect(
                row=places[examples[index].source.number],
                label=labels[index],
                suggested=task.labels[others[index]] if scores[index] > 0.5 else labels[index],
                score=float(scores[index]),
                words=words[index] if scores[index] > 0.5 else [],
            )
            for index in np.argsort(-scores, kind="stable")
        ]
        note(f"{plural(int((scores > 0.5).sum()), 'row')} of {len(examples):,} may be mislabelled.")
    if out is not None:
        ranked: dict[int, list[Any]] = {
            s.row: [s.row, s.suggested, round(s.score, 4), ", ".join(s.words)] for s in suspects
        }
        ranked |= {place: [place, None, None, None] for place in range(len(rows)) if place not in ranked}
        added = ["row", "suggested", "suspicion", "evidence"]
        write_results(Path(out), table, added, ((rows[place], cells) for place, cells in ranked.items()))
    return suspects


def suggest(
    data: Input,
    out: PathLike | None = None,
    *,
    count: int = 200,
    model: PathLike = DEFAULT_MODEL,
    seed: int = 0,
    text_column: Column | Sequence[Column] | None = None,
    encoding: str | None = None,
    **running: Unpack[Running],
) -> list[Suggestion]:
    """The rows to label next: varied ones, or with a trained `model`, doubtful yet varied ones and its guesses."""
    require_whole_number("--count", count)
    loaded = load(model, **running)
    reading = Reading(text_column=text_column, encoding=encoding)
    is_trained = loaded.task == "classify"
    inputs = (
        loaded.task_inputs(data, None, reading)
        if is_trained
        else read_inputs(data, None, Classify, DataOptions(**reading))
    )
    if out is not None:
        check_results_path(Path(out), inputs.table)
    label_column = _label_column(loaded, inputs.table)
    pool = _unlabelled(list(inputs), label_column)
    examples = list(pool.values())
    labels: list[str | None] = [None] * len(examples)
    doubts = None
    with quietly(loaded.quiet):
        if is_trained:
            with Progress("Predicting", len(examples)) as progress:
                logits = np.array(
                    [own.logits[0] for chunk in in_chunks(examples) for own in loaded.predictor.score(chunk, progress)]
                )
            labels = [loaded.labels[index] for index in logits.argmax(1)]
            second, first = np.sort(logits)[:, -2:].T
            doubts = second - first
        chosen = pick(lambda some: _vectors(loaded, [examples[i] for i in some]), len(examples), doubts, count, seed)
    places = list(pool)
    if out is not None:
        _write_for_labelling(Path(out), inputs.table, label_column, [(examples[i].source, labels[i]) for i in chosen])
    return [Suggestion(row=places[index], text=examples[index].texts[0], label=labels[index]) for index in chosen]


def compare(
    old: PathLike | Model,
    new: PathLike | Model,
    data: Source,
    *,
    text_column: Column | Sequence[Column] | None = None,
    label_column: Column | None = None,
    encoding: str | None = None,
    **running: Unpack[Running],
) -> Comparison:
    """Whether the classifier `new` is more accurate than `old` on the same labelled rows."""
    models = [model if isinstance(model, Model) else load(model, **running) for model in (old, new)]
    for model in models:
        if model.task != "classify":
            raise InputError(f"compare is for classifiers, and {model.checkpoint.name} is not one.")
    table = open_table(data, encoding=encoding)
    reading = Reading(text_column=text_column, label_column=label_column)
    sides = [model.read_labelled(table, reading) for model in models]
    examples = sides[1].examples
    if len({tuple(example.source.number for example in side.examples) for side in sides}) > 1:
        raise InputError(f"The two models read different rows of {table.name}. Set --text-column and --label-column.")
    results: list[Any] = [model.predict_labelled(side) for model, side in zip(models, sides, strict=True)]
    said = [np.array([label_key(result["label"]) for result in own]) for own in results]
    labels = Classify(models[1].labels).true_labels(examples)
    rights = [
        Classify(m.labels).confusion(side.examples, own).is_right
        for m, side, own in zip(models, sides, results, strict=True)
    ]
    difference, low, high = paired_difference(*rights)
    places = {row.number: place for place, row in enumerate(table)}
    metrics = [
        m.predictor.task.metrics(side.examples, own) for m, side, own in zip(models, sides, results, strict=True)
    ]
    return Comparison(
        rows=len(examples),
        old=metrics[0],
        new=metrics[1],
        difference=difference,
        interval=[low, high],
        verdict="worse" if high < 0 else "better" if low > 0 else "no clear difference",
        worse_classes=worse_classes(labels, *rights),
        changed=[
            Change(
                row=places[examples[index].source.number],
                text=examples[index].texts[0],
                label=labels[index],
                old=results[0][index]["label"],
                new=results[1][index]["label"],
            )
            for index in np.flatnonzero(said[0] != said[1])
        ],
    )


def _vectors(model: Model, examples: Sequence[Example]) -> np.ndarray:
    """The mean of the last layer but one, which is less bent towards pre-training's own task."""
    require_readable(examples, model.checkpoint)
    predictor = model.predictor
    length = predictor.max_length if predictor.has_given_length else min(predictor.max_length, _LENGTH_TO_SKIM)
    embedder = Embedder(predictor, [-2 if predictor.encoder.config.layers > 6 else -1], "mean")
    with Progress("Reading", len(examples)) as progress:
        windows = (predictor.tokenizer.windows([e.texts for e in chunk], length) for chunk in in_chunks(examples))
        return np.vstack([embedder.vectors(own, progress) for own in windows])


def _label_column(model: Model, table: Table) -> str | None:
    manifest = model.checkpoint.manifest
    trained_on = manifest and manifest.columns.get("label")
    return (trained_on and not trained_on.isdecimal() and table.named(trained_on)) or table.named("label")


def _unlabelled(examples: list[Example], label_column: str | None) -> dict[int, Example]:
    """By their places in the table: one row for each text that has no label yet."""
    done = [e for e in examples if label_column and cell_text(e.source.cells[label_column]).strip()]
    seen = {fingerprint(example.texts) for example in done}
    pool = {}
    for place, example in enumerate(examples):
        if not example.is_blank and (key := fingerprint(example.texts)) not in seen:
            seen.add(key)
            pool[place] = example
    if not pool:
        raise InputError("Every row is blank or has a label already. Give a file of unlabelled texts.")
    return pool


def _write_for_labelling(out: Path, table: Table, column: str | None, picks: list[tuple[Row, str | None]]) -> None:
    if column is None:
        write_results(out, table, ["label"], ((row, [label]) for row, label in picks))
    else:
        write_results(out, table, [], ((Row(row.number, row.cells | {column: label}), []) for row, label in picks))
