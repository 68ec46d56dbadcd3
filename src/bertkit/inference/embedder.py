"""One vector for each text."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from bertkit.checkpoint.pooling import read_pooling
from bertkit.data.chunks import in_chunks
from bertkit.errors import InputError
from bertkit.inference.batching import pack, run_in_passes
from bertkit.inference.predictor import Predictor, share_of
from bertkit.network.layouts import Packed
from bertkit.progress import Progress
from bertkit.settings import require_one_of
from bertkit.tasks import Example
from bertkit.text import Window

POOLINGS = ("mean", "cls", "max")


class Embedder:
    def __init__(
        self,
        predictor: Predictor,
        layers: int | Sequence[int] | str = -1,
        pooling: str | None = None,
        normalize: bool | None = None,
    ) -> None:
        """Layers count from 0, the embeddings, or back from -1. What is None follows the checkpoint."""
        self.predictor = predictor
        depth = predictor.encoder.config.layers
        layers = _numbers(layers)
        if not layers or not all(-depth - 1 <= layer <= depth for layer in layers):
            raise InputError(f"--layers must name layers from 0 (the embeddings) to {depth}.")
        self.layers = [layer % (depth + 1) for layer in layers]
        self.own = None if pooling else read_pooling(predictor.checkpoint.folder)
        self.pooling = pooling or (self.own.mode if self.own else "mean")
        require_one_of("--pooling", self.pooling, POOLINGS)
        self.normalize = bool(self.own and self.own.normalize) if normalize is None else normalize
        self.width = predictor.encoder.config.width * len(self.layers)

    def windows(self, examples: Sequence[Example]) -> list[Window]:
        tokenizer, max_length = self.predictor.tokenizer, self.predictor.max_length
        if self.own is None or any(len(example.texts) > 1 for example in examples):
            return tokenizer.windows([example.texts for example in examples], max_length)
        # A sentence-transformers model was trained on the heads of its texts alone.
        if not self.predictor.has_given_length:
            max_length = min(self.own.max_length or max_length, max_length)
        room = tokenizer.template.room(max_length, 1)
        texts = (example.texts[0].lower() if self.own.lowercase else example.texts[0] for example in examples)
        return [tokenizer.template.join(own[:room], truncated=len(own) > room) for own in tokenizer.split(texts)]

    def vectors(self, windows: Sequence[Window], progress: Progress | None = None) -> np.ndarray:
        advance = share_of(progress, len(windows), windows)
        rows = run_in_passes(
            self._forward, windows, self.predictor.budget, streams=self.predictor.hardware.streams, advance=advance
        )
        return np.array(rows, dtype=np.float32).reshape(-1, self.width)

    def embed(self, examples: Iterable[Example], progress: Progress | None = None) -> Iterator[np.ndarray]:
        """Blocks of vectors, in order and in bounded memory."""
        return (self.vectors(self.windows(chunk), progress) for chunk in in_chunks(examples))

    def _forward(self, windows: list[Window]) -> Tensor:
        encoder = self.predictor.encoder
        ids, segments, layout = pack(windows, self.predictor.hardware.device)
        states, reached, pooled = encoder.embed(ids, segments, layout), 0, {}
        for layer in sorted(set(self.layers)):
            first_only = self.pooling == "cls" and layer == encoder.config.layers
            states, reached = encoder.run(states, layout, reached, layer, first_only=first_only), layer
            pooled[layer] = states.float() if first_only else self._pool(states.float(), layout)
        vectors = torch.cat([pooled[layer] for layer in self.layers], dim=-1)
        return F.normalize(vectors, dim=-1) if self.normalize else vectors

    def _pool(self, states: Tensor, layout: Packed) -> Tensor:
        if self.pooling == "cls":
            return layout.first(states)
        return torch.cat([run.mean(1) if self.pooling == "mean" else run.amax(1) for run in layout.by_run(states)])


def _numbers(layers: int | Sequence[int] | str) -> Sequence[int]:
    """Also from `9,10`, `last` or `last4`. Empty for what makes no sense."""
    if not isinstance(layers, str):
        return [layers] if isinstance(layers, int) else layers
    if last := re.fullmatch(r"last-?(\d{0,2})", layers):
        return range(-int(last[1] or 1), 0)
    return [int(n) for n in layers.split(",")] if re.fullmatch(r"-?\d+(, ?-?\d+)*", layers) else []
