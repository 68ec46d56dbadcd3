"""Multiple choice: which of several texts best follows, or answers, a prompt."""

import re
import string
from collections.abc import Sequence
from statistics import fmean
from typing import Self

import numpy as np
from torch import Tensor

from bertkit.data import Columns, Row, Table, cell_text, find_columns, label_key
from bertkit.data.examples import Example, Reader
from bertkit.errors import InputError
from bertkit.network.config import HeadKind
from bertkit.records import Classification
from bertkit.settings import DataOptions
from bertkit.tasks.base import Focus, Sample, Scored, Task, ragged_cross_entropy, shorten
from bertkit.tasks.classify import classification
from bertkit.text import Tokenizer, Window

_CHOICE_COLUMN = re.compile(r"(ending|choice|option|answer)[ _-]?(\d|[a-h])", re.IGNORECASE)
_NAMINGS = ("0", "1", "A", "a", "text")  # how labels name a choice: by what they count from, or by quoting it


class Choose(Task):
    name = "choose"
    head_kind = HeadKind.CHOICE
    record = Classification
    main_metric = "accuracy"
    spreadsheet_fields = ("label", "score")
    outputs = 1

    @classmethod
    def reader(cls, table: Table, options: DataOptions, labelled: bool, trained_on: Columns | None) -> Reader:
        choices = choice_columns(table, options)
        if not choices and trained_on and all(map(table.named, trained_on.texts[1:])):
            choices = [table.column(name) for name in trained_on.texts[1:]]
        if len(choices) < 2:
            raise InputError(f"Name the choices of {table.name} with --choice-column, once each:\n{table.describe()}")
        lead = None if options.text_columns or not table.named("sent1") else table.named("sent2")  # as in SWAG
        label = cls._label_column(table, options, choices) if labelled else None
        prompt = _prompt_column(table, ["sent1"] if lead else options.text_columns, [*choices, label], trained_on)

        def example(row: Row) -> Example:
            given = [cell_text(row.cells[column]) for column in choices]
            while len(given) > 2 and not given[-1].strip():  # a question with fewer choices than the rest
                given.pop()
            if lead:
                given = [f"{cell_text(row.cells[lead])} {choice}" for choice in given]
            target = cls.target(row.cells[label]) if label else None
            return Example((cell_text(row.cells[prompt]), *given), target, row)

        return Reader(Columns((prompt, *choices), label), example)

    @classmethod
    def _label_column(cls, table: Table, options: DataOptions, choices: list[str]) -> str:
        if options.label_column is not None:
            return table.column(options.label_column)
        if named := table.named("label") or table.named("answer"):
            return named
        marks = {*map(str, range(len(choices) + 1)), *string.ascii_lowercase[: len(choices)]}
        likely = [c for c in table.columns if {label_key(row.cells[c]) for row in table.sample} - {""} <= marks]
        if len(likely) != 1:
            raise InputError(f"Name the right choice's column with --label-column:\n{table.describe()}")
        return likely[0]

    @classmethod
    def require_texts(cls, given: int, trained_on: int | None) -> None:
        if given < 3:
            raise InputError("This model needs a prompt and at least two choices. Give each with --choice.")

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> Self:
        tasks = [cls(settings={"naming": naming}) for naming in _NAMINGS]
        if not any(example.target.isupper() for example in examples):
            del tasks[_NAMINGS.index("A")]
        understood = [sum(task._right(example) is not None for example in examples) for task in tasks]
        if understood[0] == understood[1] == len(examples):
            raise InputError("No label is the first or last choice, so they could count from 0 or 1. Use letters.")
        task = tasks[int(np.argmax(understood))]
        task.check(examples, "The data")
        return task

    def check(self, examples: Sequence[Example], source: str) -> None:
        for example in examples:
            if self._right(example) is None:
                place = f", row {example.row.number}" if example.row else ""
                names = shorten(self._names(example))
                raise InputError(f"{source}{place}: the label '{example.target}' names none of the choices {names}.")

    def windows(
        self, examples: Sequence[Example], tokenizer: Tokenizer, max_length: int, offsets: bool = False
    ) -> list[list[Window]]:
        pairs = [(example.texts[0], choice) for example in examples for choice in example.texts[1:]]
        windows = iter(tokenizer.windows(pairs, max_length, offsets=offsets))
        return [[next(windows) for _ in example.texts[1:]] for example in examples]

    def samples(self, example: Example, windows: Sequence[Window]) -> list[Sample]:
        return [Sample(windows, self._right(example))]

    def loss(self, logits: Tensor, samples: Sequence[Sample]) -> Tensor:
        return ragged_cross_entropy(logits[:, 0], [len(sample.windows) for sample in samples], samples)

    def decode(self, scored: Scored) -> Classification:
        return classification(self._names(scored.example), np.concatenate(scored.logits), scored.windows)

    def focus(self, scored: Scored, label: str | None) -> Focus:
        logits, names = np.concatenate(scored.logits), self._names(scored.example)
        index = int(logits.argmax()) if label is None else self._right(Example(scored.example.texts, label))
        if index is None:
            raise InputError(f"--label {label} names none of the choices {shorten(names)}.")
        others = float(np.logaddexp.reduce(np.delete(logits, index)))
        texts = (scored.example.texts[0], scored.example.texts[1 + index])
        return Focus(names[index], scored.windows[index], lambda logits: logits[:, 0] - others, texts)

    def metrics(self, examples: Sequence[Example], predictions: Sequence[Classification]) -> dict[str, float]:
        pairs = zip(examples, predictions, strict=True)
        return {"accuracy": fmean(label_key(example.target) == label_key(given.label) for example, given in pairs)}

    def _names(self, example: Example) -> Sequence[str]:
        naming, choices = self.settings.get("naming", "0"), example.texts[1:]
        if naming.isdecimal():
            return [str(int(naming) + index) for index in range(len(choices))]
        letters = {"A": string.ascii_uppercase, "a": string.ascii_lowercase}
        return list(letters[naming][: len(choices)]) if naming in letters else choices

    def _right(self, example: Example) -> int | None:
        keys, key = [label_key(name) for name in self._names(example)], label_key(example.target)
        return keys.index(key) if key in keys else None


def choice_columns(table: Table, options: DataOptions) -> list[str]:
    if options.choice_column:
        return [table.column(column) for column in options.choice_column]
    return [column for column in table.columns if _CHOICE_COLUMN.fullmatch(column.strip())]


def _prompt_column(
    table: Table, named: Sequence[str | int], taken: list[str | None], trained_on: Columns | None
) -> str:
    if len(named) > 1:
        raise InputError("Multiple choice takes one prompt. Give --text-column once.")
    expected = Columns(trained_on.texts[:1] if trained_on else ("prompt",), None)
    return find_columns(table, texts=named, labelled=False, trained_on=expected, ignore=taken).texts[0]
