"""The layers that do not train: run them once, and keep their states in a file.

The file is only ever appended to, in a fixed order, so its size says how far a stopped run had come.
It is read through a memory map: the system keeps it in memory while there is room, and on disk otherwise.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from bertkit import atomic
from bertkit.inference.batching import pack, passes
from bertkit.network.encoder import Encoder
from bertkit.network.hardware import Hardware
from bertkit.progress import Progress, note, plural
from bertkit.text import Window

_STORED_TYPE = np.dtype(np.float16)  # normalised states are far inside its range, and it is finer than bf16


class FrozenLayers:
    """The states of layer `depth`, computed when asked for."""

    def __init__(self, encoder: Encoder, hardware: Hardware, depth: int, first_only: bool) -> None:
        self.encoder, self.hardware, self.depth = encoder, hardware, depth
        self.first_only = first_only and depth == encoder.config.layers
        self.width = encoder.config.width

    def __call__(self, windows: Sequence[Window]) -> Tensor:
        ids, segments, layout = pack(windows, self.hardware.device)
        with torch.no_grad():
            states = self.encoder.embed(ids, segments, layout)
            return self.encoder.run(states, layout, stop=self.depth, first_only=self.first_only)

    def stored_bytes(self, windows: Sequence[Window]) -> int:
        rows = len(windows) if self.first_only else sum(map(len, windows))
        return rows * self.width * _STORED_TYPE.itemsize


class StateCache:
    """The same states, computed once for the given windows."""

    def __init__(self, layers: FrozenLayers, windows: Sequence[Window], path: Path) -> None:
        self.hardware, self.depth = layers.hardware, layers.depth
        batches = list(passes(windows, len, self.hardware.piece_budget(layers.encoder.config.width)))
        with atomic.explained_write_errors(path):
            _fill(path, layers, batches)
        self._states = np.asarray(np.memmap(path, _STORED_TYPE, mode="r")).reshape(-1, layers.width)
        self._rows: dict[Window, slice] = {}
        end = 0
        for window in (window for batch in batches for window in batch):
            start, end = end, end + (1 if layers.first_only else len(window))
            self._rows[window] = slice(start, end)

    def __call__(self, windows: Sequence[Window]) -> Tensor:
        states = np.concatenate([self._states[self._rows[window]] for window in windows])
        return torch.from_numpy(states).to(self.hardware.device, self.hardware.dtype)


def _fill(path: Path, layers: FrozenLayers, batches: list[list[Window]]) -> None:
    ends = np.cumsum([0, *map(layers.stored_bytes, batches)])
    pieces = np.cumsum([0, *(sum(map(len, batch)) for batch in batches)])
    with path.open("ab") as file:
        done = int(np.searchsorted(ends, file.tell(), side="right")) - 1
        file.truncate(int(ends[done]))  # a batch may have been cut off
        if 0 < done < len(batches):
            note(f"Resuming the frozen layers at {pieces[done] / pieces[-1]:.0%}.")
        with Progress(f"Running {plural(layers.depth, 'frozen layer')}", pieces[-1], pieces[done]) as progress:
            for batch in batches[done:]:
                file.write(layers(batch).to("cpu", torch.float16).numpy().data)
                file.flush()
                progress.advance(sum(map(len, batch)))
