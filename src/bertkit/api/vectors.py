"""Write vectors to a file as they come."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bertkit import atomic
from bertkit.api.inputs import Inputs
from bertkit.data import write_results
from bertkit.errors import InputError
from bertkit.inference.embedder import Embedder
from bertkit.progress import Progress


def embed_in_blocks(embedder: Embedder, inputs: Inputs, rows: int, quiet: bool) -> Iterator[np.ndarray]:
    with Progress("Embedding", rows, quiet=quiet) as progress:
        yield from embedder.embed(inputs, progress)


def write_vectors(out: Path, embedder: Embedder, inputs: Inputs, quiet: bool) -> None:
    rows = inputs.count()
    blocks = embed_in_blocks(embedder, inputs, rows, quiet)
    if out.suffix.lower() == ".npy":
        with atomic.writing(out) as scratch, scratch.open("wb") as file:
            header = {"descr": "<f4", "fortran_order": False, "shape": (rows, embedder.width)}
            np.lib.format.write_array_header_1_0(file, header)
            for block in blocks:
                file.write(block.data)
    elif out.suffix.lower() in (".parquet", ".jsonl"):
        cells = ([vector] for block in blocks for vector in block.tolist())
        write_results(out, inputs.table, ["embedding"], zip(inputs.table, cells, strict=True))
    else:
        raise InputError(f"Cannot write vectors to {out}. Name a .npy, .parquet or .jsonl file.")
