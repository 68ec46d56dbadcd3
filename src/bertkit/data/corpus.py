"""A corpus as a stream of documents, from text files, folders of them, or a table's text column."""

import os
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise
from pathlib import Path

from bertkit.data.cells import cell_text
from bertkit.data.columns import find_columns
from bertkit.data.files import DataFile, format_suffix
from bertkit.data.sources import Source, open_table
from bertkit.errors import InputError

_TABLES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx")
_TEXT_FILES = (".txt", ".text", ".md", ".raw", "")
_LINES_TO_JUDGE_BY = 2000
_MOST_LINES = 2000  # in one document, so that memory stays bounded


class Corpus:
    """It can be iterated more than once."""

    def __init__(self, sources: Sequence[Source], text_columns: Sequence[str | int], encoding: str | None) -> None:
        self._text_columns, self._encoding = text_columns, encoding
        self._sources = [part for source in sources for part in self._parts(source)]

    def __iter__(self) -> Iterator[str]:
        for source in self._sources:
            documents = _documents(source) if isinstance(source, DataFile) else self._rows(source)
            yield from (document for document in documents if document.strip())

    def _parts(self, source: Source) -> list[Source | DataFile]:
        if not isinstance(source, str | os.PathLike):
            return [source]
        paths = [Path(source)]
        if paths[0].is_dir():
            files = (path for path in sorted(paths[0].rglob("*")) if path.is_file())
            visible = (path for path in files if not any(p.startswith(".") for p in path.relative_to(source).parts))
            paths = [path for path in visible if format_suffix(path) in _TABLES + _TEXT_FILES]
            if not paths:
                raise InputError(f"{source} holds no text files or tables.")
        return [path if format_suffix(path) in _TABLES else DataFile(path, self._encoding) for path in paths]

    def _rows(self, source: Source) -> Iterator[str]:
        table = open_table(source, encoding=self._encoding)
        columns = find_columns(table, texts=self._text_columns, labelled=False).texts
        return ("\n".join(cell_text(row.cells[column]) for column in columns) for row in table)


def _documents(file: DataFile) -> Iterator[str]:
    """Between blank lines where the file has them throughout; otherwise, one a line."""
    with file.text() as text:
        filled = [bool(line.strip()) for line in islice(text, _LINES_TO_JUDGE_BY)]
    resumptions = sum(
        now and not before for before, now in pairwise(filled[filled.index(True) :] if any(filled) else [])
    )
    with file.text() as text:
        if resumptions <= len(filled) // 500:
            yield from text
            return
        for _, lines in groupby(text, str.isspace):
            while block := "".join(islice(lines, _MOST_LINES)):
                yield block
