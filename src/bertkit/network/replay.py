"""Train layers from recorded CUDA graphs.

A training pass is about a thousand small kernels, and a fast GPU finishes each before Python has launched the next.
A graph launches them all at once, but only for one shape, so passes are filled up to a few common sizes.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from bertkit.network.encoder import Encoder
from bertkit.network.layouts import Packed, Ragged, has_flash_attention
from bertkit.network.transfer import send

_SIGHTINGS_TO_RECORD = 3  # a recording costs as much as several passes
_SHARE_OF_MEMORY = 0.1  # for the gradients, of which each graph keeps its own


class Shape(NamedTuple):
    pieces: int
    windows: int
    longest: int


def fill_up(lengths: Sequence[int]) -> tuple[Shape, list[int]]:
    """A common shape, and the lengths with the filler windows and empty ones that make them fit it.

    `[200, 90]` becomes `[200, 90, 94, 0, 0, 0, 0, 0]`: 384 pieces in 8 windows of up to 256.
    """
    total, longest = sum(lengths), _round_up(max(lengths), 128)
    pieces = _round_up(total, max(2 ** (total.bit_length() - 4), 128))
    whole, rest = divmod(pieces - total, longest)
    filled = [*lengths, *[longest] * whole, rest]
    windows = _round_up(len(filled), 8)
    return Shape(pieces, windows, longest), filled + [0] * (windows - len(filled))


class Replayed:
    """`encoder.run` from layer `start` to `stop`, with a graph for each shape that keeps coming."""

    def __init__(self, encoder: Encoder, start: int, stop: int, most_pieces: int) -> None:
        self.encoder, self.start, self.stop, self.most_pieces = encoder, start, stop, most_pieces
        self._weights = list(encoder.blocks[start:stop].parameters())
        self._sightings: Counter[Shape] = Counter()
        self._graphs: dict[Shape, Callable[[Tensor, Tensor], Tensor]] = {}
        self._pool: Any = None

    def __call__(self, states: Tensor, layout: Packed) -> Tensor:
        if self._suits(states):
            shape, lengths = fill_up(layout.lengths)
            self._sightings[shape] += 1
            if shape in self._graphs or (self._sightings[shape] >= _SIGHTINGS_TO_RECORD and self._has_room(states)):
                filled = F.pad(states, (0, 0, 0, shape.pieces - len(states)))
                edges = send(np.cumsum([0, *lengths], dtype=np.int32), states.device)
                if shape not in self._graphs:
                    self._graphs[shape] = self._record(filled, edges, shape)
                return self._graphs[shape](filled, edges)[: len(states)]
        return self.encoder.run(states, layout, self.start, self.stop)

    def _suits(self, states: Tensor) -> bool:
        """A replay would overwrite the gradients of an earlier pass, so only a step's first pass is replayed."""
        config = self.encoder.config
        is_first_pass = self.encoder.training and bool(self._weights) and self._weights[0].grad is None
        is_small = len(states) <= self.most_pieces
        return is_first_pass and is_small and has_flash_attention(states, config.width // config.heads)

    def _has_room(self, states: Tensor) -> bool:
        needed = (len(self._graphs) + 1) * sum(weight.nbytes for weight in self._weights)
        return needed <= _SHARE_OF_MEMORY * torch.cuda.get_device_properties(states.device).total_memory

    def _record(self, states: Tensor, edges: Tensor, shape: Shape) -> Any:
        self._pool = self._pool or torch.cuda.graph_pool_handle()
        inputs = (states.detach().clone().requires_grad_(states.requires_grad), edges.clone())
        blocks = _Blocks(self.encoder.blocks[self.start : self.stop], shape.longest)
        with torch.cuda.device(states.device):
            return torch.cuda.make_graphed_callables(blocks, inputs, num_warmup_iters=1, pool=self._pool)


class _Blocks(nn.Module):
    def __init__(self, blocks: nn.ModuleList, longest: int) -> None:
        super().__init__()
        self.blocks, self.longest = blocks, longest

    def forward(self, states: Tensor, edges: Tensor) -> Tensor:
        for block in self.blocks:
            states = block(states, Ragged(edges, self.longest))
        return states


def _round_up(number: int, step: int) -> int:
    return -(-number // step) * step
