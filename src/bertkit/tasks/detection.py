"""Tell from the data which task it is for."""

from bertkit.data import Table, annotations, cell_text, find_columns
from bertkit.data.label_lists import flag_columns, holds_label_lists
from bertkit.errors import InputError
from bertkit.progress import note
from bertkit.settings import DataOptions, require_one_of
from bertkit.tasks import TASKS, Task
from bertkit.tasks.answer import ANSWER_COLUMNS
from bertkit.tasks.choose import choice_columns
from bertkit.tasks.regress import amount

_MOST_RATINGS = 20


def detect_task(table: Table, options: DataOptions, name: str | None) -> type[Task]:
    name = name.lower() if name else _by_shape(table, options) or _by_labels(table, options)
    require_one_of("--task", name, list(TASKS))
    return TASKS[name]


def _by_shape(table: Table, options: DataOptions) -> str | None:
    if options.choice_column:
        return "choose"
    if options.label_column is not None:
        return None
    if len(choice_columns(table, options)) > 1:
        return "choose"
    if table.named("context") and any(map(table.named, ANSWER_COLUMNS)):
        return "answer"
    if annotations.word_format(table, None, labelled=True) or annotations.span_column(table):
        return "tag"
    return None


def _by_labels(table: Table, options: DataOptions) -> str:
    try:
        label = find_columns(table, texts=options.text_columns, label=options.label_column).label
    except InputError:
        if options.label_column is None and flag_columns(table):
            return "multilabel"
        if any(annotations.has_markup(table, column) for column in table.columns):
            return "tag"
        raise
    assert label is not None
    if options.label_column is None and label in flag_columns(table):
        note(f"Several columns hold 0 or 1; '{label}' is taken as the label. To learn them all, add --task multilabel.")
    if label == annotations.span_column(table):
        return "tag"
    cells = [cell for row in table if cell_text(cell := row.cells[label]).strip()]
    if holds_label_lists(cells):
        return "multilabel"
    numbers = [number for number in map(amount, cells) if number is not None]
    distinct = set(numbers)
    if len(distinct) <= 2 or len(numbers) < 0.8 * len(cells):
        return "classify"
    chosen, other = ("classify", "regress") if _are_class_numbers(distinct, len(numbers)) else ("regress", "classify")
    # A stray word among amounts is then reported by its row, and does not make each amount a class.
    note(f"The labels are numbers, so this could be either task. Chose {chosen}; for the other, add --task {other}.")
    return chosen


def _are_class_numbers(distinct: set[float], rows: int) -> bool:
    """A few whole numbers, as in star ratings, or many that count the classes from 0 or 1."""
    if not all(number.is_integer() for number in distinct):
        return False
    span, rows_each = max(distinct) - min(distinct) + 1, rows / len(distinct)
    if len(distinct) <= _MOST_RATINGS:
        return span <= _MOST_RATINGS or rows_each >= 3
    return rows_each >= 5 and min(distinct) in (0, 1) and span == len(distinct)
