"""One file for each task. `TASKS` is the list of them."""

from bertkit.tasks.base import Example, Sample, Scored, Task
from bertkit.tasks.classify import Classify

TASKS: dict[str, type[Task]] = {task.name: task for task in (Classify,)}

__all__ = ["TASKS", "Example", "Sample", "Scored", "Task"]
