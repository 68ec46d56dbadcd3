"""`tokenize`, which needs a checkpoint's vocabulary but not its weights."""

import os
import sys
from collections.abc import Iterator
from typing import Unpack

import numpy as np

from bertkit.api.inputs import Input, Pair, Reading, plain_inputs
from bertkit.checkpoint import Checkpoint
from bertkit.data.chunks import in_chunks
from bertkit.progress import quietly
from bertkit.records import Tokens


def tokenize_with(
    model: str | os.PathLike[str] | Checkpoint,
    data: Input,
    *,
    pair: Pair = None,
    quiet: bool = False,
    **reading: Unpack[Reading],
) -> Iterator[Tokens]:
    with quietly(quiet):
        tokenizer = (model if isinstance(model, Checkpoint) else Checkpoint(model)).tokenizer
    for chunk in in_chunks(plain_inputs(data, pair, reading)):
        for window in tokenizer.windows([example.texts for example in chunk], sys.maxsize, offsets=True):
            offsets = np.zeros((len(window), 2), dtype=int)
            for number, part in enumerate(window.parts):
                offsets[window.place(number)] = part.offsets
            yield Tokens(pieces=tokenizer.to_pieces(window.ids), ids=window.ids.tolist(), offsets=offsets.tolist())
