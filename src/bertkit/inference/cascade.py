"""Run stage after stage, and let each window leave at the first exit that is sure of it."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import compress

import torch
from torch import Tensor

from bertkit.checkpoint.shortcuts import Shortcuts
from bertkit.inference.batching import pack, padded_passes, passes
from bertkit.inference.predictor import Predictor
from bertkit.inference.streams import on_one_thread, side_by_side, stream_count
from bertkit.network.exits import Stage
from bertkit.network.layouts import Packed
from bertkit.text import Window

# From each window's states, to each window's logits and (unless it is the last stage) new states.
Runner = Callable[[Sequence[Tensor]], tuple[Sequence[Tensor], Sequence[Tensor]]]

PASSES_AT_ONCE = 32  # so that the few windows left for the last stages still fill a pass


def in_torch(stage: Stage) -> Runner:
    def run(states: Sequence[Tensor]) -> tuple[Sequence[Tensor], Sequence[Tensor]]:
        layout = Packed([len(own) for own in states], states[0].device)
        logits, *onward = stage(torch.cat(list(states)), layout)
        rows = logits.unbind() if stage.network.head.kind.reads_first else logits.split(layout.lengths)
        return rows, onward[0].split(layout.lengths) if onward else ()

    return run


class Cascade:
    def __init__(self, plain: Predictor, runners: Sequence[Runner], shortcuts: Shortcuts) -> None:
        self.encoder, self.runners, self.confidence = plain.encoder, runners, shortcuts.confidence
        self.budget, self.streams, self.passes = plain.budget, plain.streams, passes
        self.threads: Callable[[], AbstractContextManager[None]] = nullcontext
        if shortcuts.int8 == "openvino":  # it pads, and has threads of its own
            self.passes, self.streams, self.threads = padded_passes, 1, on_one_thread

    @torch.no_grad()
    def __call__(self, windows: Sequence[Window]) -> tuple[list[Tensor], list[int]]:
        """Each window's logits, and the stage that gave them."""
        with self.threads():
            return self._run(windows)

    def _run(self, windows: Sequence[Window]) -> tuple[list[Tensor], list[int]]:
        waiting: dict[int, Tensor] = {}
        results: dict[int, tuple[Tensor, int]] = {}
        for stage, runner in enumerate(self.runners):
            batches = list(
                self.passes(waiting if stage else range(len(windows)), lambda i: len(windows[i]), self.budget)
            )
            inputs = (
                [waiting.pop(index) for index in batch] if stage else self.embed([windows[index] for index in batch])
                for batch in batches
            )
            outputs = side_by_side(runner, inputs, stream_count(self.streams, len(batches)))
            for batch, (logits, states) in zip(batches, outputs, strict=True):
                results.update((index, (own, stage)) for index, own in zip(batch, logits, strict=True))
                if len(states):
                    stays = (~leaves(torch.stack(list(logits)), self.confidence)).tolist()
                    waiting.update(compress(zip(batch, states, strict=True), stays))
        in_order = [results[index] for index in range(len(windows))]
        return [logits for logits, _ in in_order], [stage for _, stage in in_order]

    def embed(self, windows: Sequence[Window]) -> Sequence[Tensor]:
        ids, segments, layout = pack(windows, self.encoder.embeddings.norm.weight.device)
        return self.encoder.embed(ids, segments, layout).split(layout.lengths)


def leaves(logits: Tensor, confidence: float | None) -> Tensor:
    """Which windows an exit is sure enough of."""
    return logits.softmax(-1).amax(-1) >= (math.inf if confidence is None else confidence)
