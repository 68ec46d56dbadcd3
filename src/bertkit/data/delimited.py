"""CSV, TSV and their kin, and files with one text a line."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from bertkit.data.cells import excerpt, unguard_formula
from bertkit.data.files import DataFile
from bertkit.data.header import Layout, filled, find_layout, used_width
from bertkit.data.separators import find_separator, starts_with_text_name
from bertkit.data.table import SAMPLE_ROWS, Row, Table
from bertkit.errors import InputError

_MAX_CELL = 2**26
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
        file.name,
        layout.columns,
        lambda: reading.rows(layout),
        path=file.path,
        has_header=bool(layout.header),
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
                    # With one column, `""` is how a row with a blank text is written.
                    if any(map(str.strip, cells)) or (self.separator == _NO_SEPARATOR and '"' in raw[0]):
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
            if width == 1 or cells != layout.header:  # joined files repeat their header
                yield Row(number, dict(zip(columns, cells, strict=True)))

    def check(self) -> tuple[Layout, bool]:
        """Read the whole file, or raise. Also tells if some quote is bare, as no CSV writer leaves one."""
        first = islice(self.records(), SAMPLE_ROWS)
        layout = find_layout([[unguard_formula(cell) for cell in cells] for _, cells, _ in first])
        width, has_bare_quote = len(layout.columns), False
        for number, cells, raw in islice(self.records(), layout.start, None):
            if len(cells) > width and used_width(cells) > width:
                raise self._fault(number, raw, f"has {used_width(cells)} cells, but the table has {width}")
            if not self.quoted and len(cells) < width and raw[0].count('"') % 2:
                raise self._fault(number, raw, "is part of a quoted cell")
            if len(raw) > 1 and self._swallows_rows(raw, width):
                raise self._fault(number, raw, "opens a quote that closes in a later row")
            if self.quoted and not has_bare_quote and '"' in raw[0]:
                written = "".join(raw)
                has_bare_quote = any('"' in cell and cell.replace('"', '""') not in written for cell in cells)
        return layout, has_bare_quote

    def _swallows_rows(self, raw: list[str], width: int) -> bool:
        """Texts seldom hold tabs, so lines with a full set of them are rows, whatever their quotes say."""
        return self.separator == "\t" and min(raw[0].count("\t"), raw[-1].count("\t")) >= max(1, width - 1)

    def _fault(self, number: int, raw: list[str], problem: str) -> InputError:
        return InputError(
            f"{self.file.name}, line {number} ({excerpt(raw[0].strip())}) {problem}. "
            "Put double quotes around "
            'a text that holds the separator or a line break, and write a quote inside it as "".'
        )


def _choose_reading(file: DataFile, separator: str, lines: list[str]) -> tuple[_Reading, Layout]:
    """Quoted if the whole file reads that way, else unquoted. Faults thus show before any slow work."""
    split = [line.split(separator) for line in lines]
    first = next((cells for cells in split if filled(cells) > 1), [])
    spaced = separator != "\t" and bool(first) and all(cell.startswith(" ") for cell in first[1:])
    quoted, unquoted = (_Reading(file, separator, quoted, spaced) for quoted in (True, False))
    try:
        layout, has_bare_quote = quoted.check()
    except InputError as fault:
        try:
            return unquoted, unquoted.check()[0]
        except InputError as other:
            raise (other if separator == "\t" else fault) from None
    if has_bare_quote:
        with suppress(InputError):
            return unquoted, unquoted.check()[0]
    return quoted, layout
