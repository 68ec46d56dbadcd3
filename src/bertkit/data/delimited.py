"""CSV, TSV and their kin, and files with one text a line."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from bertkit.data.cells import excerpt, unguard_formula
from bertkit.data.files import DataFile, is_code_fence
from bertkit.data.header import Layout, filled, find_layout, is_total, used_width
from bertkit.data.separators import find_separator, starts_with_text_name
from bertkit.data.table import SAMPLE_ROWS, Row, Table
from bertkit.errors import InputError

_MAX_CELL = 2**26
_WRAPPED = re.compile('".*"')
_CALLS_FOR_QUOTES = re.compile('["\t\r\n,]')  # Excel quotes a comma even between tabs
_NO_SEPARATOR = "\ud800"  # cannot occur in decoded text


def read_delimited(file: DataFile) -> Table:
    csv.field_size_limit(max(_MAX_CELL, csv.field_size_limit()))
    with file.text(newline="") as text:
        lines = list(islice(filter(str.strip, text), 200))
    expect_table = file.suffix in (".csv", ".tsv")
    separator = find_separator(lines, expect_table=expect_table)
    if separator is None and not expect_table and not starts_with_text_name(lines):
        return Table(file.name, ["text"], lambda: _lines(file), path=file.path, has_header=False)
    reading, layout = _choose_reading(file, separator or _NO_SEPARATOR, lines)
    return Table(
        file.name, layout.columns, lambda: reading.rows(layout), path=file.path, has_header=bool(layout.header)
    )


def _lines(file: DataFile) -> Iterator[Row]:
    with file.text() as text:
        for number, line in enumerate(text, 1):
            if line.strip():
                yield Row(number, {"text": line.removesuffix("\n")})


@dataclass(frozen=True)
class _Reading:
    """One way to cut a file into cells."""

    file: DataFile
    separator: str
    quoted: bool
    spaced: bool

    def records(self) -> Iterator[tuple[int, list[str], list[str]]]:
        """Each non-empty record's line number, cells and raw lines."""
        number, raw = 1, []

        def remembered(lines: Iterator[str]) -> Iterator[str]:
            for line in lines:
                raw.append(line)
                yield line

        with self.file.text(newline="") as text:
            reader = csv.reader(
                remembered(text),
                delimiter=self.separator,
                quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
                skipinitialspace=self.spaced,
                strict=True,
            )
            try:
                for cells in reader:
                    if self._is_row(cells, raw):
                        yield number, cells, raw
                    number, raw = reader.line_num + 1, []
            except csv.Error as error:
                raise self._fault(number, raw, f"is badly quoted ({error})") from error

    def rows(self, layout: Layout) -> Iterator[Row]:
        columns, width = layout.columns, len(layout.columns)
        for number, cells, raw in islice(self.records(), layout.start, None):
            if len(cells) != width:
                cells = [*cells, *[""] * width][:width]
            if "'" in raw[0] or len(raw) > 1:
                cells = [unguard_formula(cell) for cell in cells]
            repeats_header = width > 1 and cells == layout.header  # as joined files do
            if not repeats_header and number != layout.total_row:
                yield Row(number, dict(zip(columns, cells, strict=True)))

    def check(self) -> tuple[Layout, bool]:
        """Read the whole file, or raise. Also tells if its quotes are unlike a CSV writer's: bare, or all needless."""
        first = list(islice(self.records(), SAMPLE_ROWS))
        plain = [cells for _, cells, raw in first if len(raw) == 1]
        grid = [[unguard_formula(cell) for cell in cells] for _, cells, _ in first]
        layout = find_layout(grid)
        width, quotes = len(layout.columns), set[str]()
        number, cells = 0, list[str]()
        for number, cells, raw in islice(self.records(), layout.start, None):
            if len(cells) > width and used_width(cells) > width:
                raise self._fault(number, raw, f"has {used_width(cells)} cells, but the table has {width}")
            if not self.quoted and len(cells) < width and raw[0].count('"') % 2:
                raise self._fault(number, raw, "is part of a quoted cell")
            if len(raw) > 1 and self._swallows_rows(raw, width, plain):
                raise self._fault(number, raw, "opens a quote that closes in a later row")
            if self.quoted and "bare" not in quotes and '"' in raw[0]:
                quotes.update(_kinds_of_quotes(cells, "".join(raw)))
        if is_total(cells, grid):
            layout = replace(layout, total_row=number)
        return layout, "bare" in quotes or (quotes == {"needless"} and self.separator == "\t")

    def _is_row(self, cells: list[str], raw: list[str]) -> bool:
        if self.separator == _NO_SEPARATOR:
            return bool(raw[0].strip())  # `""` is how a lone blank text is written
        return any(map(str.strip, cells)) and not (len(cells) == 1 and is_code_fence(cells[0]))

    def _swallows_rows(self, raw: list[str], width: int, plain: list[list[str]]) -> bool:
        """Whether the lines of a quoted cell are really rows, like the `plain` ones that have a line each."""
        lines = [line.rstrip("\r\n").split(self.separator) for line in raw]
        if self.separator == "\t":  # texts seldom hold tabs
            return max(map(used_width, lines)) <= max(2, width) <= min(len(lines[0]), len(lines[-1]))
        return (width > 1 and all(len(line) == width for line in lines)) and any(
            {line[end] for line in lines} <= {cells[end] for cells in plain if cells[end]} for end in (0, -1)
        )

    def _fault(self, number: int, raw: list[str], problem: str) -> InputError:
        return InputError(
            f"{self.file.name}, line {number} ({excerpt(raw[0].strip())}) {problem}. "
            "Put double quotes around "
            'a text that holds the separator or a line break, and write a quote inside it as "".'
        )


def _kinds_of_quotes(cells: list[str], written: str) -> Iterator[str]:
    for cell in cells:
        escaped = cell.replace('"', '""')
        if escaped not in written:
            yield "bare"
        elif f'"{escaped}"' in written:
            yield "needed" if not cell or _CALLS_FOR_QUOTES.search(cell) else "needless"


def _choose_reading(file: DataFile, separator: str, lines: list[str]) -> tuple[_Reading, Layout]:
    """Quoted if the whole file reads that way, else unquoted. Faults thus show before any slow work."""
    split = [line.split(separator) for line in lines]
    first = next((cells for cells in split if filled(cells) > 1), [])
    spaced = separator != "\t" and bool(first) and all(cell.startswith(" ") for cell in first[1:])
    quoted, unquoted = (_Reading(file, separator, quoted, spaced) for quoted in (True, False))
    wrapped = sum(any(_WRAPPED.fullmatch(cell.strip()) for cell in cells) for cells in split)
    if wrapped > max(1, 0.7 * len(lines)):  # plainly quoted, so a fault is not a sign of the other kind
        return quoted, quoted.check()[0]
    try:
        layout, quotes_are_text = quoted.check()
    except InputError as fault:
        try:
            return unquoted, unquoted.check()[0]
        except InputError as other:
            raise (other if separator == "\t" else fault) from None
    if quotes_are_text and separator in ("\t", _NO_SEPARATOR):
        with suppress(InputError):
            return unquoted, unquoted.check()[0]
    return quoted, layout
