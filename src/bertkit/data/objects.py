"""Rows that name their own cells: JSON, JSON Lines and lists of dicts."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from bertkit.data.cells import excerpt, plain_cell
from bertkit.data.files import DataFile, is_code_fence
from bertkit.data.names import unique_names
from bertkit.data.table import Row, Table
from bertkit.errors import InputError


def read_objects(name: str, read: Callable[[], Iterable[tuple[int, Any]]], path: Path | None = None) -> Table:
    """A table with every key that any of the numbered objects has. A bare string is a text."""

    def mappings() -> Iterator[tuple[int, Mapping[Any, Any]]]:
        for number, item in read():
            if not isinstance(item, dict | Mapping | str):
                raise InputError(f'{name}, row {number} is {excerpt(item)}. Write it as {{"text": ...}}.')
            yield number, {"text": item} if isinstance(item, str) else item

    keys = dict.fromkeys(key for _, item in mappings() for key in item)
    columns = dict(zip(unique_names(map(str, keys)), keys, strict=True))

    def rows() -> Iterator[Row]:
        for number, item in mappings():
            yield Row(number, {column: plain_cell(item.get(key)) for column, key in columns.items()})

    return Table(name, list(columns), rows, path=path)


def holds_json(file: DataFile) -> bool:
    if file.suffix in (".json", ".jsonl", ".ndjson"):
        return True
    with file.text() as text:
        return "".join(text.read(200).split()).startswith(('{"', '[{"'))


def read_json(file: DataFile) -> Table:
    with file.text() as text:
        is_array = text.read(200).lstrip().startswith("[")
    if not is_array:
        return read_objects(file.name, lambda: _json_lines(file), file.path)
    with file.text() as text:
        items = _parse(text.read(), file, 1)
    return read_objects(file.name, lambda: enumerate(items, 1), file.path)


def _json_lines(file: DataFile) -> Iterator[tuple[int, Any]]:
    with file.text() as text:
        for number, line in enumerate(text, 1):
            if (line := line.strip().lstrip("\ufeff")) and not is_code_fence(line):
                yield number, _parse(line, file, number)


_DECODER = json.JSONDecoder(strict=False)


def _parse(text: str, file: DataFile, first_line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{file.name}, line {first_line + error.lineno - 1} ({excerpt(text[max(0, error.pos - 25) :])}) "
            f"is not valid JSON: {error.msg}. Write one object a line, or one array of objects."
        ) from error
