"""One label for each text or pair."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from bertkit.data import label_key, label_names
from bertkit.errors import InputError
from bertkit.network.heads import Head
from bertkit.progress import plural, warn
from bertkit.records import Classification
from bertkit.tasks.base import Example, Sample, Scored, Task
from bertkit.tasks.calibration import fit_temperature, softmax
from bertkit.text import Window

MAX_LABELS = 10_000


class LabelledTask(Task):
    """A task whose targets are the user's own label names."""

    @cached_property
    def _indices(self) -> dict[str, int]:
        # transformers calls unnamed labels LABEL_0, LABEL_1, ...; their data says 0, 1, ...
        unnamed = {label.removeprefix("LABEL_"): index for index, label in enumerate(self.labels)}
        return unnamed | {label_key(label): index for index, label in enumerate(self.labels)}

    def index(self, label: str) -> int | None:
        return self._indices.get(label_key(label))

    @classmethod
    def with_labels(cls, cells: Iterable[str]) -> Self:
        labels = list(label_names(cells).values())
        if len(labels) > MAX_LABELS:
            raise InputError(
                f"There are {len(labels):,} different labels, and the limit is {MAX_LABELS:,}. Check --label-column."
            )
        return cls(labels)

    def rows_shared_with(self, old: Self) -> list[tuple[int, int]]:
        pairs = ((self.index(label), old_row) for old_row, label in enumerate(old.labels))
        return [(row, old_row) for row, old_row in pairs if row is not None]

    def check_labels(self, cells: Sequence[str], source: str) -> None:
        unknown = Counter(cell for cell in cells if self.index(cell) is None)
        if not unknown:
            return
        named = shorten([f"'{label}' ({plural(count, 'row')})" for label, count in unknown.most_common()])
        problem = (
            f"{source} has labels that the model never saw: {named}. Its labels are {shorten(self.labels)}."
        )
        if unknown.total() == len(cells):
            raise InputError(f"{problem} Rename the labels in the file, or check --label-column.")
        warn(f"{problem} Those rows count as mistakes.")


class Classify(LabelledTask):
    name = "classify"
    record = Classification
    main_metric = "macro_f1"  # accuracy would reward ignoring a rare class

    @property
    def spreadsheet_fields(self) -> tuple[str, ...]:
        return ("label", "score", "needs_review") if "review_below" in self.settings else ("label", "score")

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> Self:
        task = cls.with_labels(example.target for example in examples)
        if len(task.labels) == 1:
            raise InputError(
                f"Every row has the label '{task.labels[0]}'. A classifier needs at least two; check --label-column."
            )
        if len(task.labels) == len(examples) > 20:
            raise InputError(
                "Every row has a label of its own, so there is nothing to learn. Check --label-column."
            )
        return task

    def check(self, examples: Sequence[Example], source: str) -> None:
        self.check_labels([example.target for example in examples], source)

    def stratum(self, example: Example) -> str:
        return label_key(example.target)

    def samples(self, example: Example, windows: Sequence[Window]) -> list[Sample]:
        index = self.index(example.target)
        return [] if index is None else [Sample(windows, index)]

    def loss(self, logits: Tensor, samples: Sequence[Sample]) -> Tensor:
        targets = torch.tensor([sample.target for sample in samples], device=logits.device)
        return F.cross_entropy(logits, targets, reduction="sum")

    def calibrate(self, head: Head, validation: Sequence[Scored]) -> None:
        known = [scored for scored in validation if self.index(scored.example.target) is not None]
        targets = np.array([self.index(scored.example.target) for scored in known])
        head.rescale(1 / fit_temperature(np.array([scored.logits[0] for scored in known]), targets))

    def decode(self, scored: Scored) -> Classification:
        result = classification(self.labels, scored.logits[0], scored.windows)
        if "review_below" in self.settings:
            result["needs_review"] = result["score"] < self.settings["review_below"]
        return result

    def true_labels(self, examples: Sequence[Example]) -> list[str]:
        """Each example's label, spelled as the model spells it."""
        indices = (self.index(example.target) for example in examples)
        return [
            e.target if index is None else self.labels[index]
            for e, index in zip(examples, indices, strict=True)
        ]

    def metrics(self, examples: Sequence[Example], predictions: Sequence[Classification]) -> dict[str, float]:
        from sklearn.metrics import f1_score, matthews_corrcoef

        true, predicted = np.array(self.true_labels(examples)), np.array([p.label for p in predictions])
        right = true == predicted
        metrics = {"accuracy": right.mean(), "macro_f1": f1_score(true, predicted, average="macro")}
        if len(self.labels) == 2:
            metrics["f1"] = f1_score(true == self.positive, predicted == self.positive, zero_division=0)
        metrics["mcc"] = matthews_corrcoef(true, predicted) if len({*true, *predicted}) > 1 else 0
        if "review_below" in self.settings:
            covered = ~np.array([bool(prediction.needs_review) for prediction in predictions])
            metrics["coverage"] = covered.mean()
            if covered.any():
                metrics["covered_accuracy"] = right[covered].mean()
        return {name: float(value) for name, value in metrics.items()}

    @property
    def positive(self) -> str:
        """Of two labels, the one that F1 is about: the later (`1`, `pos`, `yes`), unless it denies the other."""
        first, second = self.labels
        return first if second.casefold().startswith(("not", "non", "no_", "no ")) else second


def classification(labels: Sequence[str], logits: np.ndarray, windows: Sequence[Window]) -> Classification:
    probabilities = softmax(logits)
    best = int(probabilities.argmax())
    return Classification(
        label=labels[best],
        score=float(probabilities[best]),
        scores=dict(zip(labels, probabilities.tolist(), strict=True)),
        truncated=any(window.truncated for window in windows),
    )


def shorten(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
