"""Whatever a user hands to a model, as a stream of examples."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict, TypeGuard, cast

from bertkit.data import Columns, Row, Source, Table, cell_text, open_table
from bertkit.data.cells import plain_cell
from bertkit.data.examples import Example, PlainTexts
from bertkit.errors import InputError
from bertkit.settings import Column, DataOptions

Input = Source | Iterable[str] | Iterable[Sequence[str]]
Pair = str | Iterable[str] | None

_DATA_FILE = re.compile(r"[^\n]{1,250}\.(csv|tsv|txt|jsonl?|parquet|xlsx)(\.gz)?", re.IGNORECASE)


class Reading(TypedDict, total=False):
    """How to read a table, where bertkit cannot tell by itself."""

    text_column: Column | Sequence[Column] | None
    label_column: Column | None
    choice_column: Sequence[Column] | None
    encoding: str | None


@dataclass
class Inputs:
    table: Table
    example: Callable[[Row], Example]

    def __iter__(self) -> Iterator[Example]:
        return map(self.example, self.table)

    def count(self) -> int:
        """A pass over the rows, which also finds a broken one before any slow work."""
        return sum(1 for _ in self.table)


def read_inputs(
    data: Input,
    pair: Pair,
    task: type[PlainTexts],
    options: DataOptions,
    trained_on: Columns | None = None,
    *,
    with_labels: bool = False,
) -> Inputs:
    """`with_labels` also reads the rows' own labels, if they have any."""
    if is_one_text(data):
        data = [data]
    if not _is_table(data):
        if isinstance(data, Mapping) or not isinstance(data, Iterable):
            raise InputError("Give a text, a list of texts, pairs or dicts, a data frame, or the path of a file.")
        items: list[Any] = list(data)
        if not items or not isinstance(items[0], Mapping):
            return _typed_inputs(_with_pairs(items, pair), task, options.join, trained_on)
        data = items
    if pair is not None:
        raise InputError("--pair goes with --text. For a file, give --text-column twice.")
    table = open_table(cast(Source, data), encoding=options.encoding)
    if with_labels:
        with nullcontext() if options.label_column else suppress(ValueError):
            labelled = Inputs(table, task.reader(table, options, labelled=True, trained_on=trained_on).example)
            # Markup is taken out of a labelled text, so that offsets would not index the file's own.
            plain = task.reader(table, options, labelled=False, trained_on=trained_on).example
            if all(example.texts == plain(row).texts for row, example in zip(table, labelled, strict=True)):
                return labelled
    return Inputs(table, task.reader(table, options, labelled=False, trained_on=trained_on).example)


def plain_inputs(data: Input, pair: Pair, reading: Reading) -> Inputs:
    """Texts or pairs, whatever the model's task."""
    return read_inputs(data, pair, PlainTexts, DataOptions(**reading))


def is_one_text(data: object) -> TypeGuard[str]:
    """A string is a text, unless it is plainly the name of a data file."""
    return isinstance(data, str) and not (_DATA_FILE.fullmatch(data) and (" " not in data or Path(data).exists()))


def _is_table(data: object) -> bool:
    return isinstance(data, str | os.PathLike) or hasattr(data, "columns") or hasattr(data, "column_names")


def _with_pairs(items: list[Any], pair: Pair) -> list[tuple[str, ...]]:
    inputs = [tuple(map(_as_text, item if isinstance(item, list | tuple) and item else [item])) for item in items]
    if pair is None:
        return inputs
    seconds = [pair] if isinstance(pair, str) else list(pair)
    if len(seconds) not in (1, len(inputs)):
        raise InputError(f"There are {len(inputs)} texts and {len(seconds)} pairs. Give one --pair, or one each.")
    return [(*texts, _as_text(seconds[index % len(seconds)])) for index, texts in enumerate(inputs)]


def _as_text(item: Any) -> str:
    is_missing = not isinstance(item, str) and str(item) in ("<NA>", "[]")  # pandas' mark, or an empty pair
    return "" if is_missing else cell_text(plain_cell(item))


def _typed_inputs(
    inputs: list[tuple[str, ...]], task: type[PlainTexts], join: bool, trained_on: Columns | None
) -> Inputs:
    if join:
        inputs = [("\n".join(filter(None, texts)),) for texts in inputs]
    counts = {len(texts) for texts in inputs}
    for count in counts:
        task.require_texts(count, len(trained_on.texts) if trained_on and not join else None)
    widest = max(counts, default=1)
    columns = ["text", "pair"] if widest == 2 else ["text", *(f"choice{number}" for number in range(1, widest))]

    def rows() -> Iterator[Row]:
        for number, texts in enumerate(inputs, start=1):
            yield Row(number, dict.fromkeys(columns) | dict(zip(columns, texts, strict=False)))

    return Inputs(Table("the texts", columns, rows), lambda row: Example(inputs[row.number - 1], row=row))
