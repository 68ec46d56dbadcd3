"""From rows to examples, as far as that needs no task."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from bertkit.data.cells import cell_text
from bertkit.data.columns import Columns, find_columns
from bertkit.data.table import Row, Table
from bertkit.errors import InputError
from bertkit.settings import DataOptions


@dataclass(slots=True)
class Example:
    """One row, as a task understands it."""

    texts: tuple[str, ...]
    target: Any = None  # None where the row has no label
    row: Row | None = None
    group: str | None = None  # rows of one group stay on one side of the validation split
    given_words: list[tuple[int, int]] | None = None  # where the file has already split the text

    @property
    def source(self) -> Row:
        assert self.row is not None, "this example was not read from a table"
        return self.row

    @property
    def is_blank(self) -> bool:
        return not all(text and not text.isspace() for text in self.texts)

    @property
    def characters(self) -> int:
        return sum(map(len, self.texts))


class Reader(NamedTuple):
    columns: Columns
    example: Callable[[Row], Example]


class PlainTexts:
    """A text or a pair in each row, and perhaps a label. Every task starts from this."""

    @classmethod
    def reader(cls, table: Table, options: DataOptions, labelled: bool, trained_on: Columns | None) -> Reader:
        """Find the table's columns, and say how a row becomes an example."""
        columns = find_columns(
            table, texts=options.text_columns, label=options.label_column, labelled=labelled, trained_on=trained_on
        )
        texts = text_reader(columns, options)

        def example(row: Row) -> Example:
            return Example(texts(row), cls.target(row.cells[columns.label]) if columns.label else None, row)

        return Reader(columns, example)

    @classmethod
    def require_texts(cls, given: int, trained_on: int | None) -> None:
        """Refuse an input of the wrong number of texts, which would get a confident, meaningless result."""
        if given > 2:
            raise InputError(f"An input is one text or a pair, not {given} texts.")
        if (given, trained_on) == (1, 2):
            raise InputError("This model reads pairs of texts. Give the second one with --pair.")
        if (given, trained_on) == (2, 1):
            raise InputError("This model was trained on single texts, not pairs.")

    @classmethod
    def target(cls, cell: Any) -> Any:
        """What a label cell means; None for a blank one. A ValueError says what is wrong with it."""
        return cell_text(cell).strip() or None


def text_reader(columns: Columns, options: DataOptions) -> Callable[[Row], tuple[str, ...]]:
    if len(columns.texts) > 2 and not options.join:
        raise InputError("BERT reads one text or a pair. To read several columns as one text, add --join.")

    def texts(row: Row) -> tuple[str, ...]:
        cells = tuple(cell_text(row.cells[column]) for column in columns.texts)
        return ("\n".join(filter(None, cells)),) if options.join else cells

    return texts
