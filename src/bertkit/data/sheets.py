"""Excel workbooks."""

from collections.abc import Iterator
from typing import Any

from bertkit.data.cells import cell_text
from bertkit.data.files import DataFile
from bertkit.data.header import filled, find_layout, is_total, known_names, used_width
from bertkit.data.table import SAMPLE_ROWS, Row, Table, no_rows
from bertkit.errors import InputError


def read_workbook(file: DataFile) -> Table:
    import python_calamine as calamine

    try:
        with file.binary() as stream:
            book = calamine.load_workbook(stream)
        sheets = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(skip_empty_area=False)
            for sheet in book.sheets_metadata
            if sheet.visible == calamine.SheetVisibleEnum.Visible
        }
    except calamine.CalamineError as error:
        raise InputError(
            f"{file.name} is not a workbook that can be read ({error}). Save it again as xlsx or CSV."
        ) from error
    tables = {name: table for name, grid in sheets.items() if (table := _sheet_table(file, grid))}
    # Notes and summaries often sit beside the data.
    likely = [name for name, table in tables.items() if known_names(table.columns)] or list(tables)
    if len(likely) > 1:
        raise InputError(
            f"{file.name} has data on several sheets: {', '.join(likely)}. "
            "Hide the others, or save the one you mean as a file of its own."
        )
    if not likely:
        raise no_rows(file.name)
    return tables[likely[0]]


def _sheet_table(file: DataFile, grid: list[list[Any]]) -> Table | None:
    texts = {number: [cell_text(cell) for cell in cells] for number, cells in enumerate(grid, 1)}
    numbers = [number for number, row in texts.items() if filled(row)]
    if not numbers:
        return None
    width = max(map(used_width, texts.values()))
    first_rows = [texts[number] for number in numbers[:SAMPLE_ROWS]]
    layout = find_layout(first_rows, width)
    if is_total(texts[numbers[-1]], first_rows):
        numbers.pop()
    numbers = [n for n in numbers[layout.start :] if width == 1 or texts[n][:width] != layout.header]

    def read() -> Iterator[Row]:
        for number in numbers:
            yield Row(number, dict(zip(layout.columns, map(_value, grid[number - 1]), strict=False)))

    return Table(file.name, layout.columns, read, path=file.path, has_header=bool(layout.header))


def _value(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)  # a sheet stores every number as a float
    return None if cell == "" else cell
