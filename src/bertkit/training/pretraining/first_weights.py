"""The weights that a model starts from when it is trained from nothing.

From plain noise, BERT spends thousands of steps on a plateau before any head finds the neighbouring pieces.
So two heads start out doing that, and two more start out comparing the texts of a pair:

    layer 1, head 1   looks at the piece before
    layer 2, head 1   looks at the piece after
    layer 1, head 2   looks at copies of the same piece, and notes which text they are in
    layer 2, head 2   averages those notes over the second text, which tells how much the texts share

All of it is ordinary weights, which training is free to change.
"""

import math

import torch
from torch import Tensor, nn

from bertkit.network.encoder import Encoder
from bertkit.network.layers import initialize

_FREQUENCIES = torch.logspace(math.log10(2.2), math.log10(0.03), 12)  # radians a piece
_SHARPNESS = 1.3

# The first dimensions of the states start out reserved: for the position, the segment, and the two notes.
_CLOCK = 2 * len(_FREQUENCIES)
_SEGMENT, _COPIES, _SHARED, _RESERVED = range(_CLOCK, _CLOCK + 4)


@torch.no_grad()
def start_from_nothing(network: nn.Module, encoder: Encoder) -> None:
    config, embeddings = encoder.config, encoder.embeddings
    deviation = 0.02 * (768 / config.width) ** 0.5  # BERT's at base width, and the same gain at any other
    initialize(network, deviation)
    embeddings.pieces.weight[:, :_RESERVED] = 0
    angles = torch.arange(config.positions)[:, None] * _FREQUENCIES
    embeddings.positions.weight.zero_()[:, :_CLOCK] = 2.5 * deviation * torch.cat([angles.sin(), angles.cos()], dim=1)
    embeddings.get_parameter("segments.weight").zero_()[:, _SEGMENT] = 3 * deviation * torch.tensor([-1, 1])

    for layer, offset in enumerate((-1, 1)):
        clock = _Head(encoder, layer, 0).query_and_key[:, :_CLOCK].zero_()
        clock[:, :, :_CLOCK] = _SHARPNESS * torch.stack([_shift(offset), _shift(0)])

    copies = _Head(encoder, 0, 1)
    content = copies.query_and_key.zero_()[:, :, _RESERVED:]
    content[:] = nn.init.orthogonal_(torch.empty(content.shape[1:]), _SHARPNESS)
    copies.carry(_SEGMENT, _COPIES)

    average = _Head(encoder, 1, 1)
    average.query_and_key[:, 0] = 0
    average.query_and_key[1, 0, _SEGMENT] = average.query_bias[0] = 3
    average.carry(_COPIES, _SHARED)


class _Head:
    """Views of one attention head's weights."""

    def __init__(self, encoder: Encoder, layer: int, head: int) -> None:
        block, heads, width = encoder.blocks[layer], encoder.config.heads, encoder.config.width
        weights = block.get_parameter("attention.qkv.weight").view(3, heads, -1, width)[:, head]
        self.query_and_key, self.value = weights[:2], weights[2]
        self.query_bias = block.get_parameter("attention.qkv.bias").view(3, heads, -1)[0, head]
        self.out = block.get_parameter("attention_out.dense.weight").view(width, heads, -1)[:, head]

    def carry(self, source: int, target: int) -> None:
        """Add one dimension of the pieces looked at to another dimension of the piece that looks."""
        self.value[0].zero_()[source] = 1
        self.out[:, 0].zero_()[target] = 1


def _shift(offset: int) -> Tensor:
    """The rotation that takes one position's sines and cosines to those of the position `offset` further on."""
    cos, sin = torch.diag((offset * _FREQUENCIES).cos()), torch.diag((offset * _FREQUENCIES).sin())
    return torch.cat([torch.cat([cos, sin], dim=1), torch.cat([-sin, cos], dim=1)])
