"""The weights that a model starts from when it is trained from nothing.

From plain noise, BERT spends thousands of steps on a plateau before any head finds the neighbouring pieces.
So three heads start out with the habits that trained models have: looking at the piece before, at the piece
after, and at other copies of the same piece. All of it is ordinary weights, which training is free to change.
"""

import math

import torch
from torch import Tensor, nn

from bertkit.network.encoder import Encoder
from bertkit.network.layers import initialize

_FREQUENCIES = torch.logspace(math.log10(2.2), math.log10(0.03), 12)  # radians a piece
_CLOCK = 2 * len(_FREQUENCIES)  # the first so many dimensions start out holding only the position
_SHARPNESS = 1.3


@torch.no_grad()
def start_from_nothing(network: nn.Module, encoder: Encoder) -> None:
    config, embeddings = encoder.config, encoder.embeddings
    deviation = 0.02 * (768 / config.width) ** 0.5  # BERT's at base width, and the same gain at any other
    initialize(network, deviation)
    for table in filter(None, (embeddings.pieces, embeddings.segments)):
        table.weight[:, :_CLOCK] = 0
    angles = torch.arange(config.positions)[:, None] * _FREQUENCIES
    embeddings.positions.weight.zero_()[:, :_CLOCK] = 2.5 * deviation * torch.cat([angles.sin(), angles.cos()], dim=1)

    def query_and_key(layer: int, head: int) -> Tensor:
        return encoder.blocks[layer].attention.qkv.weight.view(3, config.heads, -1, config.width)[:2, head]  # type: ignore[union-attr]

    for layer, offset in enumerate((-1, 1)):
        clock = query_and_key(layer, 0)[:, :_CLOCK].zero_()
        clock[:, :, :_CLOCK] = _SHARPNESS * torch.stack([_shift(offset), _shift(0)])
    same = query_and_key(0, 1).zero_()[:, :, _CLOCK:]
    same[:] = nn.init.orthogonal_(torch.empty(same.shape[1:]), _SHARPNESS)


def _shift(offset: int) -> Tensor:
    """The rotation that takes one position's sines and cosines to those of the position `offset` further on."""
    cos, sin = torch.diag((offset * _FREQUENCIES).cos()), torch.diag((offset * _FREQUENCIES).sin())
    return torch.cat([torch.cat([cos, sin], dim=1), torch.cat([-sin, cos], dim=1)])
