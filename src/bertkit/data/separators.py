"""What separates the cells of a text file, if anything does."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from bertkit.data.cells import cell_number
from bertkit.data.header import TITLE_ROWS, Grid, filled, known_names
from bertkit.data.names import TEXTS, name_key

_SEPARATORS = "\t;|,"  # the rarer in prose, the earlier


def find_separator(lines: list[str], *, expect_table: bool) -> str | None:
    """Judge by a file's first lines. None means that each line is one text, commas and all."""
    grids = {separator: _split(lines, separator) for separator in _SEPARATORS}
    names = {separator: _header_names(grid) for separator, grid in grids.items()}
    best = max(names, key=lambda separator: names[separator])
    if names[best] > 1:
        return best
    if starts_with_text_name(lines):
        return None
    for separator in sorted(grids, key=lambda separator: -names[separator]):
        if _is_table(grids[separator], separator, expect_table or bool(names[separator])):
            return separator
    return None


def starts_with_text_name(lines: list[str]) -> bool:
    return name_key(next((line for line in lines if line.strip()), "").replace('"', "")) in TEXTS


def _split(lines: list[str], separator: str) -> Grid:
    """Rows with or without quoting, whichever gives more of them: a stray quote swallows many."""
    readings = [
        [row for row in csv.reader(lines, delimiter=separator, quoting=quoting) if filled(row)]
        for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE)
    ]
    return max(readings, key=lambda grid: _usual_width(grid)[1])


def _usual_width(grid: Grid) -> tuple[int, int]:
    """The commonest width above one, and the number of rows that have it."""
    widths = Counter(len(row) for row in grid if len(row) > 1)
    return widths.most_common(1)[0] if widths else (1, 0)


def _header_names(grid: Grid) -> int:
    """The familiar names in the likeliest header. `Fair price, quality, content` is prose, not names."""
    rows = [row for row in grid[:TITLE_ROWS] if len(row) > 1]
    counts = [
        known_names(row) if _has_tight_separator(row) or (row is grid[0] and known_names(row[:1])) else 0
        for row in rows
    ]
    return max([*counts[:1], *(count for count in counts if count > 1)], default=0)


def _is_table(grid: Grid, separator: str, expect_table: bool) -> bool:
    first = next((at for at, row in enumerate(grid[:TITLE_ROWS]) if len(row) > 1), 0)
    if expect_table and first < len(grid) / 2:
        grid = grid[first:]  # below any titles
    width, even_rows = _usual_width(grid)
    if width == 1:
        return False
    if separator == "\t":
        return sum(len(row) > 1 and (expect_table or filled(row) > 1) for row in grid) > len(grid) / 2
    is_even = even_rows >= 0.8 * len(grid)
    is_tight = sum(_has_tight_separator(row) for row in grid) >= 0.8 * len(grid)
    has_codes = is_even and any(
        _is_codes([row[at].strip() for row in grid if len(row) == width]) for at in (0, width - 1)
    )
    if expect_table:
        return is_tight or has_codes
    return is_even and is_tight and len(grid) > 2 and (has_codes or width > 2)


def _has_tight_separator(row: Sequence[str]) -> bool:
    """Prose has a space after its commas, except within a number such as 1,000."""
    return any(
        not after.startswith(" ") and not (before[-1:].isdigit() and re.match(r"\d{3}\b", after))
        for before, after in pairwise(row)
    )


def _is_codes(values: list[str]) -> bool:
    """Whether a column holds labels or numbers, apart from a name on top."""
    values = values[1:]
    is_numbers = all(cell_number(value) is not None for value in values)
    return len(values) > 1 and (is_numbers or len(set(values)) <= len(values) / 2)
