"""A folder of texts, one to a file, with a sub-folder for each class."""

from collections.abc import Iterator
from pathlib import Path

from bertkit.data.files import format_suffix, open_text
from bertkit.data.table import Row, Table
from bertkit.errors import InputError

_TABLES = {".csv", ".tsv", ".json", ".jsonl", ".parquet", ".xlsx"}
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


def read_folder(folder: Path, encoding: str | None) -> Table:
    found = sorted(path.relative_to(folder) for path in folder.glob("*/**/*") if path.is_file())
    files = [file for file in found if _is_visible(file)]
    columns = ["text", "label", "file"]
    if not files:
        files = [Path(path.name) for path in sorted(folder.glob("[!.]*.txt"))]
        columns.remove("label")
    if not files or all(format_suffix(file) in _TABLES for file in files):
        raise InputError(
            f"{folder} is a folder with no texts. Give a data file, or a folder with a sub-folder of text "
            "files for each class."
        )

    def read() -> Iterator[Row]:
        for number, file in enumerate(files, 1):
            with open_text(folder / file, encoding) as text:
                cells = {"text": text.read().rstrip("\n"), "label": file.parts[0], "file": file.as_posix()}
            yield Row(number, {column: cells[column] for column in columns})

    return Table(str(folder), columns, read, path=folder)


def _is_visible(file: Path) -> bool:
    return not any(part.startswith(".") or part.lower() in _SYSTEM_FILES for part in file.parts)
