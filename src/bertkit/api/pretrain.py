"""`pretrain`: adapt a model to a corpus, or train one from nothing."""

import math
import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bertkit.api.model import Model, PathLike, temporary_out
from bertkit.api.reports import REPORT_FILE, write_assessment
from bertkit.checkpoint import Checkpoint, Manifest
from bertkit.checkpoint.card import write_card
from bertkit.checkpoint.pretrained import write_pretrained
from bertkit.data import Source
from bertkit.data.corpus import Corpus
from bertkit.errors import InputError
from bertkit.network.hardware import Hardware
from bertkit.network.team import join_team
from bertkit.progress import note, plural, quietly
from bertkit.records import PretrainingSummary
from bertkit.review.assessment import Assessment, learning_curves
from bertkit.settings import (
    DEFAULT_MODEL,
    SECONDS_BETWEEN_SAVES,
    Column,
    DataOptions,
    TrainOptions,
    checked_length,
    require_one_of,
    require_whole_number,
)
from bertkit.training import loop
from bertkit.training.pretraining import scratch
from bertkit.training.pretraining.job import Pretraining, starting_network, unigram_entropy
from bertkit.training.pretraining.sampling import Sampler
from bertkit.training.pretraining.store import Store, Survey, write_store
from bertkit.training.workspace import Workspace

_FIGURES = ("mlm_loss", "mlm_accuracy", "nsp_accuracy")
_DEFAULT_LENGTH = 128  # as for nine tenths of BERT's own training
_VALIDATIONS = 10


def pretrain(
    corpus: Source | Sequence[PathLike],
    out: PathLike | None = None,
    *,
    model: PathLike | None = None,
    size: str | None = None,
    steps: int | None = None,
    lr: float | None = None,
    batch_size: int | None = None,
    max_length: int | None = None,
    vocabulary_size: int | None = None,
    whole_words: bool = False,
    next_sentence: bool = True,
    seed: int = 0,
    resume: bool = False,
    overwrite: bool = False,
    save_every: float = SECONDS_BETWEEN_SAVES,
    text_column: Column | Sequence[Column] | None = None,
    encoding: str | None = None,
    device: str = "auto",
    precision: str = "auto",
    threads: int | None = None,
    quiet: bool = False,
) -> Model:
    """Continue `model` on `corpus` (files, folders or a table), or with `size`, start from random weights."""
    started = time.monotonic()
    TrainOptions(lr=lr, batch_size=batch_size, seed=seed)
    _check_options(model, size, steps, vocabulary_size)
    hardware = Hardware.choose(device, precision, threads)
    team = join_team(hardware.device)
    documents = Corpus(_sources(corpus), DataOptions(text_column).text_columns, encoding)
    out, keeper = temporary_out(out)
    with (
        quietly(quiet or not team.leads),
        Workspace(out, team, resume=resume, overwrite=overwrite) as workspace,
    ):
        given = None if size else Checkpoint(model or DEFAULT_MODEL)
        limit = given.config.max_length if given else 512
        length = checked_length(max_length or min(_DEFAULT_LENGTH, limit), limit)
        survey = Survey.of(documents, seed)
        settings = {
            **{
                "corpus_hash": survey.digest,
                "model": given and given.public_name,
                "size": size,
                "steps": steps,
            },
            **{
                "lr": lr,
                "batch_size": batch_size,
                "max_length": max_length,
                "vocabulary_size": vocabulary_size,
            },
            **{
                "whole_words": whole_words,
                "next_sentence": next_sentence,
                "seed": seed,
                "precision": hardware.precision,
            },
        }
        if not workspace.finished(settings):
            workspace.begin(settings, {})

            def write_start(folder: Path) -> None:
                assert size is not None
                note("Learning a vocabulary.")
                scratch.write_start(
                    folder,
                    documents,
                    survey.characters,
                    size,
                    vocabulary_size or scratch.default_vocabulary(size),
                )

            base = given or Checkpoint(workspace.once("start", write_start))
            pairs = next_sentence and base.family.next_sentence_head is not None and base.config.segments > 1
            room = base.tokenizer.template.room(length, 2 if pairs else 1)
            store = Store(
                workspace.once(
                    "corpus",
                    lambda folder: write_store(
                        folder, documents, survey, base.tokenizer, base.config.vocabulary, room, seed
                    ),
                )
            )
            training, held_out = (
                Sampler(store, passages, base.tokenizer, length, pairs=pairs, whole_words=whole_words, seed=seed)
                for passages in (store.training, store.held_out)
            )
            network = starting_network(base, store.counts, from_scratch=bool(size), pairs=pairs, seed=seed)
            usual_batch, usual_lr, epochs = scratch.defaults(base.config.width, from_scratch=bool(size))
            job = Pretraining(network, training, held_out, batch_size or usual_batch, lr or usual_lr, hardware, team)
            steps = steps or max(math.ceil(epochs * len(store.training) / job.batch_size), 100)
            note(
                f"Plan: pre-train {f'a new {size} model' if size else base.name} on {hardware}.\n"
                f"  {plural(steps, 'step')} of {job.batch_size} windows, learning rate {job.lr:g}: "
                f"{steps * job.batch_size / len(store.training):.2g} passes over {len(store.pieces):,} pieces."
            )
            before = job.validate()
            note(_describe({"step": 0, **before}))
            history = loop.run(
                job,
                loop.Schedule(steps, math.ceil(steps / _VALIDATIONS), seed),
                team,
                state_file=workspace.state_file,
                save_every=save_every,
                on_validation=lambda entry: note(_describe(entry)),
            )
            summary = PretrainingSummary(
                steps=steps,
                before={name: before.get(name) for name in _FIGURES},
                after={name: history[-1].get(name) for name in _FIGURES},
                unigram_entropy=unigram_entropy(store.counts),
                history=[{"step": 0, **before}, *history],
                seconds=round(time.monotonic() - started, 2),
            )
            workspace.publish(lambda draft: _write(draft, base, job, settings, summary))
    return Model(Checkpoint(out), hardware, quiet=quiet, keeper=keeper)


def _check_options(model: PathLike | None, size: str | None, steps: int | None, vocabulary_size: int | None) -> None:
    require_whole_number("--steps", steps)
    require_whole_number("--vocabulary-size", vocabulary_size, least=100)
    if size is not None:
        require_one_of("--size", size, list(scratch.SIZES))
    if size and model:
        raise InputError("Give --model to continue a model, or --size to start from nothing, not both.")
    if vocabulary_size and not size:
        raise InputError("--vocabulary-size goes with --size. A continued model keeps its own vocabulary.")


def _sources(corpus: Any) -> list[Source]:
    """A list is several files, unless it holds rows or the documents themselves."""
    if not isinstance(corpus, list | tuple) or not corpus or isinstance(corpus[0], Mapping):
        return [corpus]
    are_texts = all(isinstance(item, str) for item in corpus) and not any(map(os.path.exists, corpus))
    return [corpus] if are_texts and len(corpus) > 3 else list(corpus)


def _describe(entry: dict[str, float]) -> str:
    return f"Step {entry['step']:,}: held-out " + ", ".join(
        f"{name} {entry[name]:.4f}" for name in _FIGURES if name in entry
    )


def _write(
    folder: Path, base: Checkpoint, job: Pretraining, settings: dict[str, Any], summary: PretrainingSummary
) -> None:
    write_pretrained(folder, base, job.network)
    before, after = summary.before, summary.after
    sentences = [
        f"On held-out documents, the model now guesses {after['mlm_accuracy']:.1%} of the chosen pieces, "
        f"against {before['mlm_accuracy']:.1%} before.",
        f"Its masked loss went from {before['mlm_loss']:.2f} to {after['mlm_loss']:.2f}. "
        f"Knowing only how common each piece is would give {summary.unigram_entropy:.2f}.",
    ]
    if after["nsp_accuracy"] is not None:
        sentences.append(f"It tells true from false continuations {after['nsp_accuracy']:.1%} of the time.")
    charts = learning_curves(summary.history, _FIGURES[1:], loss="mlm_loss")
    write_assessment(folder / REPORT_FILE, "Pre-training report", Assessment(sentences, charts=charts))
    manifest = Manifest(None, base.config.max_length, settings=settings, summary=summary)
    write_card(folder, manifest, [])
    manifest.write(folder)
