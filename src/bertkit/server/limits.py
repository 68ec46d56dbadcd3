"""What the server accepts, and how it says no."""

import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

BODY_BYTES = 4_000_000
FILE_BYTES = 20_000_000
FILE_ROWS = 20_000
TEXTS = 256  # in one request
TEXTS_TO_EXPLAIN = 16
TEXT_CHARACTERS = 100_000
WAITING_REQUESTS = 256
WAITING_CHARACTERS = 4_000_000

# text-embeddings-inference's error types, by status.
ERROR_TYPES = {400: "Empty", 413: "Validation", 422: "Tokenizer", 424: "Backend", 429: "Overloaded", 503: "Unhealthy"}


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def check_unpacked_size(upload: Path) -> None:
    """A small compressed file can hold more than memory does."""
    with upload.open("rb") as file:
        start = file.read(4)
    if start.startswith(b"\x1f\x8b"):
        raise Refusal(422, "The file is gzipped. Unpack it first.")
    size = 0
    with suppress(zipfile.BadZipFile, OSError, ValueError):  # the reader will name the damage
        if start == b"PAR1":
            import pyarrow.parquet

            groups = pyarrow.parquet.read_metadata(upload).to_dict()["row_groups"]
            size = sum(max(group["total_byte_size"], 100 * group["num_rows"]) for group in groups)
        else:
            with zipfile.ZipFile(upload) as archive:
                size = sum(member.file_size for member in archive.infolist())
    if size > 10 * FILE_BYTES:
        raise Refusal(413, f"Unpacked, the file is over the limit of {10 * FILE_BYTES:,} bytes.")


def check_texts(inputs: Sequence[Sequence[str]], most: int = TEXTS) -> None:
    if not inputs:
        raise Refusal(400, "`inputs` cannot be empty.")
    if (count := sum(max(len(texts) - 1, 1) for texts in inputs)) > most:
        raise Refusal(413, f"The request has {count} inputs, and the limit is {most}.")
    if any(len(text) > TEXT_CHARACTERS for texts in inputs for text in texts):
        raise Refusal(413, f"A text is over the limit of {TEXT_CHARACTERS:,} characters.")
