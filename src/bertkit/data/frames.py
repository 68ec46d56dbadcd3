"""Tables with typed columns: Parquet files, and pandas, Polars, Arrow and datasets objects."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bertkit.data.cells import plain_cell
from bertkit.data.files import DataFile
from bertkit.data.names import unique_names
from bertkit.data.table import Row, Table
from bertkit.errors import InputError

_BATCH_ROWS = 1024


def read_parquet(file: DataFile) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    @contextmanager
    def opened() -> Iterator[Any]:
        with file.binary() as stream:
            try:
                yield pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            except (pa.ArrowException, OSError) as error:
                raise InputError(f"{file.name} is damaged Parquet ({error}). Get it again.") from error

    def read() -> Iterator[Sequence[Any]]:
        with opened() as parquet:
            yield from _arrow_rows(parquet.iter_batches(_BATCH_ROWS, use_threads=False))

    with opened() as parquet:
        names = parquet.schema_arrow.names
    return _table(file.name, names, read, file.path)


def read_frame(frame: Any) -> Table | None:
    """Frames are known by their methods, so that none of their libraries has to be installed."""
    if hasattr(frame, "itertuples"):
        return _table("the data frame", list(frame.columns), lambda: _pandas_rows(frame))
    if hasattr(frame, "iter_rows"):
        return _table("the data frame", frame.columns, frame.iter_rows)
    if hasattr(frame, "to_batches"):
        return _table("the table", frame.schema.names, lambda: _arrow_rows(frame.to_batches(_BATCH_ROWS)))
    if hasattr(frame, "features") and frame.features:
        return _table("the dataset", list(frame.features), lambda: _dataset_rows(frame))
    return None


def _table(name: str, names: list[Any], read: Callable[[], Iterable[Sequence[Any]]], path: Path | None = None) -> Table:
    has_header = names != list(range(len(names)))
    columns = unique_names(str(name) if has_header else "" for name in names)

    def rows() -> Iterator[Row]:
        for number, values in enumerate(read(), 1):
            yield Row(number, dict(zip(columns, map(plain_cell, values), strict=True)))

    return Table(name, columns, rows, path=path, has_header=has_header)


def _arrow_rows(batches: Iterable[Any]) -> Iterator[Sequence[Any]]:
    for batch in batches:
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def _pandas_rows(frame: Any) -> Iterator[Sequence[Any]]:
    for start in range(0, len(frame), _BATCH_ROWS):
        part = frame.iloc[start : start + _BATCH_ROWS].astype(object)
        yield from part.where(part.notna(), None).itertuples(index=False, name=None)


def _dataset_rows(dataset: Any) -> Iterator[Sequence[Any]]:
    """A ClassLabel column stores indices, with -1 for none; labels are names."""
    classes = {column: dict(enumerate(getattr(feature, "names", ()))) for column, feature in dataset.features.items()}
    for item in dataset:
        yield [names.get(plain_cell(item[column])) if names else item[column] for column, names in classes.items()]
