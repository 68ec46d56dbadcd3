"""Results. The same records feed Python, `--json`, HTTP and HTML."""

import inspect
from typing import Any, ClassVar, dataclass_transform


@dataclass_transform(kw_only_default=True)
class Record(dict[str, Any]):
    """A dict whose declared fields are also attributes, so `json.dumps` and `DataFrame` take it as it is.

    A field with a default is absent from the dict unless it was given.
    """

    optional: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls) -> None:
        declared = inspect.get_annotations(cls)
        cls.optional |= {name for name in declared if name in vars(cls)}
        for name in declared:
            setattr(cls, name, property(lambda record, name=name: record.get(name)))  # type: ignore[misc]


class Prediction(Record):
    """The result for one row. A row with no text has its task's fields as None, and an `error`."""

    error: str | None = None

    @property
    def headline(self) -> str:
        """The result in a few words."""
        raise NotImplementedError


class Classification(Prediction):
    label: str | None
    score: float | None
    scores: dict[str, float] | None
    truncated: bool | None
    needs_review: bool | None = None  # only from a model trained with a target accuracy

    @property
    def headline(self) -> str:
        return f"{self.label} ({self.score:.1%}{', needs review' * bool(self.needs_review)})"


class Evaluation(Record):
    rows: int
    skipped: int
    metrics: dict[str, float]


class TrainingSummary(Record):
    task: str
    rows: int
    skipped: int
    truncated: int
    metrics: dict[str, float]  # on the validation rows
    plan: dict[str, float]
    history: list[dict[str, float]]  # one entry an epoch
    seconds: float
