"""The one shape that every source of rows takes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from bertkit.data.cells import cell_text, excerpt
from bertkit.data.names import name_key
from bertkit.errors import InputError

SAMPLE_ROWS = 1000


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # where the user finds it: the line or the sheet's row, from 1
    cells: dict[str, Any]


def no_rows(name: str) -> InputError:
    return InputError(f"{name} is empty. It needs at least one row of text.")


class Table:
    """Rows that are read again from their source at each iteration."""

    def __init__(
        self,
        name: str,
        columns: list[str],
        read: Callable[[], Iterator[Row]],
        *,
        path: Path | None = None,
        has_header: bool = True,
    ) -> None:
        if not columns:
            raise no_rows(name)
        self.name = name
        self.path = path
        self.columns = columns
        self.has_header = has_header
        self._read = read
        self.sample = list(islice(read(), SAMPLE_ROWS))

    def __iter__(self) -> Iterator[Row]:
        return self._read()

    def column(self, name_or_position: str | int) -> str:
        """The column with this name, or else at this position, counted from 1."""
        wanted = str(name_or_position).strip()
        if isinstance(name_or_position, str) and (column := self.named(name_or_position)):
            return column
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.columns):
            return self.columns[int(wanted) - 1]
        raise InputError(
            f"{self.name} has no column '{wanted}'. Give a name or a position from these:\n{self.describe()}"
        )

    def named(self, name: str) -> str | None:
        if name in self.columns:
            return name
        return next((column for column in self.columns if name_key(column) == name_key(name)), None)

    def describe(self) -> str:
        """A line for each column, with its position, its name and a value."""
        lines = []
        for position, column in enumerate(self.columns, 1):
            value = next((row.cells[column] for row in self.sample if cell_text(row.cells[column])), "")
            lines.append(f"  {position}. {column if self.has_header else '(no header)'}: {excerpt(value)}")
        return "\n".join(lines)
