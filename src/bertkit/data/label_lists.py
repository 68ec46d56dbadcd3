"""The ways that people give a row several labels: `a,b`, `a;b`, a list, or one 0/1 column a label."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from bertkit.data.cells import cell_number, cell_text
from bertkit.data.labels import label_key
from bertkit.data.names import NEITHER, SURE_LABELS, name_key
from bertkit.data.structured import structured_cell
from bertkit.data.table import Table

_SEPARATORS = re.compile("[,;|、]")
_FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def split_labels(cell: Any) -> tuple[str, ...] | None:
    """None for a blank cell, which is unlabelled; `[]` says that no label applies."""
    cell = structured_cell(cell)
    if not isinstance(cell, list | tuple):
        if not cell_text(cell).strip():
            return None
        cell = _SEPARATORS.split(cell_text(cell))
    return tuple(label for part in cell if (label := cell_text(part).strip()))


def holds_label_lists(cells: Sequence[Any]) -> bool:
    """Whether cells combine labels, as against names with a comma in them, or decimal commas."""
    distinct = {cell_text(cell): cell for cell in cells}.values()
    if any(isinstance(structured_cell(cell), list | tuple) for cell in distinct):
        return True
    lists = {frozenset(map(label_key, split_labels(cell) or ())) for cell in distinct}
    combined = {label for labels in lists if len(labels) > 1 for label in labels}
    if not combined or (all(cell_number(cell) is not None for cell in distinct) and not _look_like_id_pairs(distinct)):
        return False
    uses = Counter(label for labels in lists for label in labels)
    return sum(uses[label] > 1 for label in combined) > len(combined) / 2


def _look_like_id_pairs(cells: Any) -> bool:
    """`2,27` beside `2` and `27`. Decimals, unlike ids, come in no order and tend to be `,5`."""
    pairs = [parts for cell in cells if len(parts := split_labels(cell) or ()) == 2]
    in_order = all(first.isdecimal() and second.isdecimal() and int(first) < int(second) for first, second in pairs)
    return in_order and not {second for _, second in pairs} <= {"5", "25", "50", "75"}


def flag_columns(table: Table) -> list[str]:
    """The 0/1 columns of a table that has several of them, and no column called a label."""
    keys = {column: name_key(column) for column in table.columns}
    if not table.has_header or any(key in SURE_LABELS for key in keys.values()):
        return []
    flags = []
    for column in table.columns:
        values = {label_key(row.cells[column]) for row in table.sample} - {""}
        if values and values <= _FLAGS.keys() and keys[column] not in NEITHER:
            flags.append(column)
    return flags if len(flags) > 1 else []


def read_flag(cell: Any) -> bool | None:
    key = label_key(cell)
    if key and key not in _FLAGS:
        raise ValueError(f"'{cell_text(cell)[:50]}' is in a column of 0s and 1s. Correct it.")
    return _FLAGS.get(key)
