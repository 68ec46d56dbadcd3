"""Tell from the data which task it is for."""

from bertkit.data import Source, Table, open_table
from bertkit.settings import DataOptions, require_one_of
from bertkit.tasks import TASKS, Task


def open_source(source: Source, encoding: str | None) -> Table:
    return open_table(source, encoding=encoding)


def detect_task(table: Table, options: DataOptions, name: str | None) -> type[Task]:
    name = name or "classify"
    require_one_of("--task", name, list(TASKS))
    return TASKS[name]
