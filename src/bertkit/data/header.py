"""Where the table starts in a grid of cells, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from bertkit.data.cells import cell_number
from bertkit.data.labels import label_key
from bertkit.data.names import KNOWN, TEXTS, name_key, unique_names

Grid = Sequence[Sequence[str]]
TITLE_ROWS = 20
_TOTAL = re.compile(r"((grand|sub)?totals?|sum|合計|総計|小計|計):?")


@dataclass(frozen=True)
class Layout:
    start: int  # how many non-empty rows, of titles and header, come before the data
    columns: list[str]
    header: list[str] | None
    total_row: int | None = None  # the number of a last row that only sums the others up


def find_layout(grid: Grid, width: int = 0) -> Layout:
    """Lay out a grid's first non-empty rows. `width` is for sources whose cells cannot be out of place."""
    at = _named_header(grid)
    if at is None:
        at = _unnamed_header(grid)
    rows = grid[at or 0 :]
    if not width and rows:
        width = len(rows[0]) if at is not None else Counter(map(len, rows)).most_common(1)[0][0]
        width = min(width, max(1, *map(used_width, rows)))
    header = None if at is None else [*grid[at], *[""] * width][:width]
    return Layout(0 if at is None else at + 1, unique_names(header or [""] * width), header)


def used_width(row: Sequence[str]) -> int:
    """The number of cells up to the last one that is not blank."""
    return max((position for position, cell in enumerate(row, 1) if cell.strip()), default=0)


def filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def is_total(row: Sequence[str], first_rows: Grid) -> bool:
    """Whether a table's last row is `Total` beside sums, and not that word as a text beside its label."""
    name, *sums = [cell for cell in row if cell.strip()] or [""]
    return (
        bool(sums)
        and bool(_TOTAL.fullmatch(name_key(name)))
        and all(cell_number(cell) is not None or cell.startswith("=") for cell in sums)
        and not _recurring([cell * (cell in sums) for cell in row], [other for other in first_rows if other != row])
    )


def known_names(row: Sequence[str]) -> int:
    return len({name_key(cell) for cell in row if len(cell) < 50} & KNOWN)


def _named_header(grid: Grid) -> int | None:
    """The header among the first rows that has the most familiar names. Only titles may precede it."""
    ranked = sorted(
        (-known_names(row), -filled(row), at) for at, row in enumerate(grid[:TITLE_ROWS]) if known_names(row)
    )
    for _, _, at in ranked:
        row, titles = grid[at], grid[:at]
        below = [other for other in grid[at + 1 :] if other != row]
        only_titles = all(filled(title) < filled(row) for title in titles)
        is_plain = (known_names(row) > 1 and _recurring(row, below) < 2) or known_names(row) == len(row)
        if only_titles and (is_plain or _is_header(row, below)):
            return at
        if is_plain and known_names(row) > 1 and not any(_recurring(title, grid[at:]) for title in titles):
            return at
    return None


def _unnamed_header(grid: Grid) -> int | None:
    at = next((at for at, row in enumerate(grid[:TITLE_ROWS]) if filled(row) > 1), None)
    return at if at is not None and _is_header(grid[at], grid[at + 1 :]) else None


def _is_header(row: Sequence[str], below: Grid) -> bool:
    """In doubt it is not: a stray row in the results is seen, and a lost one is not."""
    if list(row) in ([str(first + n) for n in range(len(row))] for first in (0, 1)):
        return True
    below = [other for other in below if other != row]
    if any(cell_number(cell) is not None for cell in row) or _recurring(row, below):
        return False
    columns = [(cell.strip(), _column(below, at)) for at, cell in enumerate(row) if cell.strip()]
    has_sentence = any(name.endswith((".", "!", "。")) and not _is_name(name[:-1]) for name, _ in columns)
    if not has_sentence and any(_names_numbers(name, values) for name, values in columns):
        return True
    if known_names(row):
        # In `How are you,question` the familiar word is a label, beside the real text.
        longest = max(columns, key=lambda column: _typical_size(column[1]))[0]
        words = {name_key(name) for name, _ in columns} & KNOWN
        if name_key(longest) in KNOWN or (_is_name(longest) and (" " not in longest or words - {*TEXTS})):
            return True
    return all(_is_name(name) for name, _ in columns) and any(_stands_out(*column) for column in columns)


def _column(grid: Grid, at: int) -> list[str]:
    return [row[at] for row in grid if at < len(row) and row[at].strip()]


def _recurring(row: Sequence[str], below: Grid) -> int:
    """How many of the row's cells come again in their column, as labels do and names do not."""
    return sum(
        label_key(cell) in {label_key(value) for value in _column(below, at) if len(value) < 100}
        for at, cell in enumerate(row)
    )


def _is_name(cell: str) -> bool:
    return len(cell.encode()) <= 30 and len(cell.split()) <= 3 and not re.search(r"[.!?,。！？、]$", cell)


def _names_numbers(name: str, values: list[str]) -> bool:
    is_missing = name_key(name) in ("na", "n/a", "nan", "null", "none", "unknown")
    is_word = not is_missing and any(map(str.isalpha, name))
    return bool(values) and is_word and all(cell_number(value) is not None for value in values)


def _stands_out(name: str, values: list[str]) -> bool:
    """Whether the name is alone above a few repeated classes, or far shorter than every text."""
    counts = Counter(map(label_key, values))
    is_classes = len(counts) > 1 and min(counts.values()) > 1
    is_repetitive = len(counts) > 1 and len(values) >= 5 * len(counts)
    is_short = len(values) > 3 and all(len(value) > 2 * len(name) and not _is_name(value) for value in values)
    return is_classes or is_repetitive or is_short


def _typical_size(values: list[str]) -> float:
    return median([len(value.encode()) for value in values] or [0])
