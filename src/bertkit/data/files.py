"""A user's file as bytes or as text, gzipped or not, as many times as needed."""

import gzip
import io
import os
import re
import shutil
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any, TextIO

from bertkit.errors import InputError

_EVIDENCE_BYTES = 200_000
_NON_ASCII = re.compile(b"[\x80-\xff]")
_TOO_FEW_TO_TELL = 20  # bytes outside ASCII: a stray accent or two fit every rare alphabet as well
_USUAL_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp932"]


def open_text(path: str | os.PathLike[str], encoding: str | None = None) -> AbstractContextManager[TextIO]:
    """The file decoded and gunzipped, with every line ending read as `\\n`."""
    return DataFile(path, encoding).text()


def format_suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_code_fence(line: str) -> bool:
    """Data pasted from a chat or a web page often keeps its Markdown fence."""
    return line.startswith("```") and line.strip()[3:].lower() in ("", "csv", "tsv", "json", "jsonl")


def _is_mostly_utf8(data: bytearray) -> bool:
    """One bad byte rules UTF-8 out, and any other encoding would garble all the rest."""
    text = data.decode(errors="replace")
    bad = text.count("\ufffd")
    return 0 < bad < len(text) - len(text.encode("ascii", "ignore")) - bad


class DataFile:
    def __init__(self, path: str | os.PathLike[str], encoding: str | None = None) -> None:
        self.path = None if path == "-" or path == Path("-") else Path(path).expanduser()
        self.name = str(self.path or "standard input")
        self.suffix = format_suffix(self.path) if self.path else ""
        self._given_encoding = encoding

    @cached_property
    def _stored(self) -> Path:
        if self.path and self.path.is_file():
            return self.path
        # A pipe can be read only once, and a table is read several times.
        descriptor, copy = tempfile.mkstemp(prefix="bertkit-input-")
        weakref.finalize(self, os.unlink, copy)
        with os.fdopen(descriptor, "wb") as target:
            if self.path:
                with self.path.open("rb") as pipe:
                    shutil.copyfileobj(pipe, target)
            else:
                shutil.copyfileobj(sys.stdin.buffer, target)
        return Path(copy)

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        try:
            with self._stored.open("rb") as file:
                stream: Any = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
                yield stream
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{self.name} is damaged or cut short ({error}). Get it again.") from error
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError) as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror}. Check the path.") from error

    @cached_property
    def encoding(self) -> str:
        if self._given_encoding:
            return self._given_encoding
        import chardet

        # Lines of plain ASCII say nothing, however many of them come first.
        evidence = bytearray()
        with self.binary() as file:
            for line in file:
                if not line.isascii() or b"\0" in line:
                    evidence += line
                if len(evidence) > _EVIDENCE_BYTES:
                    break
        found = chardet.detect(
            evidence,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            include_encodings=_USUAL_ENCODINGS if len(_NON_ASCII.findall(evidence)) < _TOO_FEW_TO_TELL else None,
            prefer_superset=True,
            max_bytes=len(evidence) + 1,
        )["encoding"]
        if found is None:
            raise InputError(f"{self.name} does not look like text. If it is, set --encoding.")
        if not found.lower().startswith("utf") and _is_mostly_utf8(evidence):
            place = DataFile(self._stored, "utf-8")._undecodable_place()
            raise InputError(f"{self.name}{place} is damaged, or not UTF-8 as the rest is. Mend it, or set --encoding.")
        return found

    @contextmanager
    def text(self, newline: str | None = None, errors: str = "strict") -> Iterator[TextIO]:
        with self.binary() as file:
            try:
                text = io.TextIOWrapper(file, self.encoding, errors, newline)
            except LookupError as error:
                raise InputError(
                    f"--encoding {self.encoding} is unknown. Try utf-8, utf-16, cp1252 or cp932."
                ) from error
            try:
                if text.read(1) != "\ufeff":
                    text.seek(0)
                yield text
            except UnicodeError as error:
                raise InputError(
                    f"{self.name}{self._undecodable_place() if errors == 'strict' else ''} is not "
                    f"{self.encoding} text. Set --encoding, or save the file as UTF-8."
                ) from error

    def _undecodable_place(self) -> str:
        with self.text(errors="replace") as text:
            for number, line in enumerate(text, 1):
                if (at := line.find("\ufffd")) >= 0:
                    return f", line {number} ({line[max(0, at - 20) : at + 20].strip()!r})"
        return ""
