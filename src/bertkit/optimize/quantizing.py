"""Convert each stage of our one encoder to int8, with OpenVINO and NNCF."""

import contextlib
import io
import logging
import warnings
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from bertkit.errors import needs_extra
from bertkit.inference.batching import pack, passes
from bertkit.inference.cascade import in_torch
from bertkit.inference.int8 import import_openvino, padded_inputs
from bertkit.network.exits import Stage
from bertkit.network.layouts import Padded
from bertkit.progress import Progress
from bertkit.text import Window

_CALIBRATION_PIECES, _PIECES_IN_A_PASS = 6000, 256


class _OnPadding(nn.Module):
    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self.stage = stage

    def forward(self, states: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
        return self.stage(states, Padded(mask))


def import_nncf() -> Any:
    import_openvino()  # which keeps both from reporting their use
    with needs_extra("optimize"), contextlib.redirect_stdout(io.StringIO()):
        import nncf
    nncf.set_log_level(logging.ERROR)
    return nncf


@torch.no_grad()
def quantize(stages: Sequence[Stage], windows: Sequence[Window]) -> list[Any]:
    """`stages` are plain fp32 on the CPU. Each is calibrated on the states that reach it from some `windows`."""
    some = windows[: max(_CALIBRATION_PIECES * len(windows) // sum(map(len, windows)), 16)]
    batches: list[Sequence[Tensor]] = []
    for batch in passes(some, len, _PIECES_IN_A_PASS):
        ids, segments, layout = pack(batch, torch.device("cpu"))
        batches.append(stages[0].network.encoder.embed(ids, segments, layout).split(layout.lengths))
    graphs = []
    with Progress("Converting to int8", stages[-1].stop) as progress:
        for stage in stages:
            graphs.append(_quantize(stage, [padded_inputs(states) for states in batches]))
            if stage.exit_head is not None:
                batches = [in_torch(stage)(states)[1] for states in batches]
            progress.advance(stage.stop - stage.start)
    return graphs


def _quantize(stage: Stage, inputs: list[Any]) -> Any:
    openvino, nncf = import_openvino(), import_nncf()
    shapes = [[-1, -1, stage.network.encoder.config.width], [-1, -1]]
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
        graph = openvino.convert_model(
            _OnPadding(stage), example_input=tuple(map(torch.from_numpy, inputs[0])), input=shapes
        )
        return nncf.quantize(
            graph,
            nncf.Dataset(inputs),
            model_type=nncf.ModelType.TRANSFORMER,
            subset_size=len(inputs),
            # Heads are a small part of the work, and the part where rounding shows most.
            ignored_scope=nncf.IgnoredScope(patterns=[".*head.*"], validate=False),
            # Weights of 7 bits would double the error. These graphs run only where 8-bit sums cannot overflow.
            advanced_parameters=nncf.AdvancedQuantizationParameters(overflow_fix=nncf.OverflowFix.DISABLE),
        )
