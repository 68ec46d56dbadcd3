"""A predictor that takes the shortcuts that `optimize` found."""

import copy
from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from bertkit.checkpoint import Checkpoint
from bertkit.checkpoint.shortcuts import Shortcuts, int8_file, read_exits
from bertkit.inference import int8
from bertkit.inference.cascade import PASSES_AT_ONCE, Cascade, in_torch
from bertkit.inference.predictor import Predictor
from bertkit.network.exits import CutNetwork, Stage, make_stages
from bertkit.network.hardware import Hardware
from bertkit.text import Window


def open_predictor(checkpoint: Checkpoint, hardware: Hardware, max_length: int | None) -> Predictor:
    plain = Predictor(checkpoint, hardware, max_length)
    if not (checkpoint.manifest and checkpoint.manifest.shortcuts):
        return plain
    shortcuts = Shortcuts(**checkpoint.manifest.shortcuts)
    exits = read_exits(checkpoint, shortcuts.exits, plain.task.outputs)
    stages = make_stages(plain.network, {depth: head.to(hardware.device) for depth, head in exits.items()})
    best = int8.best_runtime(hardware)
    if shortcuts.int8 == best == "openvino":
        runners = [int8.in_openvino(int8_file(checkpoint.folder, number), hardware) for number in range(len(stages))]
    elif shortcuts.int8 == "torch" and best:  # the one whose accuracy was confirmed, even where the other is faster
        runners = int8.on_own_layers(plain, exits)
    else:
        runners, shortcuts = list(map(in_torch, stages)), replace(shortcuts, int8=None)
    return OptimizedPredictor(plain, stages, Cascade(plain, runners, shortcuts))


class OptimizedPredictor(Predictor):
    def __init__(self, plain: Predictor, stages: Sequence[Stage], cascade: Cascade) -> None:
        vars(self).update(vars(plain))
        self.cascade = cascade
        self.pieces_at_once = plain.budget * PASSES_AT_ONCE
        self.streams = 1  # the cascade has its own
        self._cuts = [plain if stage.exit_head is None else copy.copy(plain) for stage in stages]
        for cut, stage in zip(self._cuts, stages, strict=True):
            if stage.exit_head is not None:
                cut.network = CutNetwork(plain.network, stage.stop, stage.exit_head)

    def forward(self, windows: Sequence[Window]) -> Tensor:
        logits, _ = self.cascade(windows)
        return torch.stack(logits) if self.task.head_kind.reads_first else torch.cat(logits)

    def differentiable(self, windows: Sequence[Window]) -> list[Predictor]:
        return [self._cuts[stage] for stage in self.cascade(windows)[1]] if windows else []
