"""Stages in 8-bit integers, on OpenVINO or on our own layers."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import torch
from torch import Tensor

from bertkit.errors import InputError, needs_extra
from bertkit.inference.cascade import Runner, in_torch
from bertkit.inference.predictor import Predictor
from bertkit.network.exits import Exit, make_stages
from bertkit.network.hardware import Hardware
from bertkit.network.heads import Network
from bertkit.network.kernels import freeze, has_int8


def import_openvino() -> ModuleType:
    # OpenVINO and NNCF report their use over the network, unless this package cannot be imported.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    with needs_extra("optimize"):
        import openvino
    return openvino


def best_runtime(hardware: Hardware) -> str | None:
    """Without VNNI or AMX units, OpenVINO's int8 is no faster than float."""
    if not has_int8(hardware.device):
        return None
    has_units = any(map(torch.cpu.get_capabilities().get, ("avx512_vnni", "avx_vnni", "amx_int8")))
    return "openvino" if has_units else "torch"


def on_own_layers(plain: Predictor, exits: Mapping[int, Exit]) -> list[Runner]:
    encoder = freeze(plain.hardware.place(plain.checkpoint.encoder()), int8=True)
    return list(map(in_torch, make_stages(Network(encoder, plain.network.head), exits)))


def padded_inputs(states: Sequence[Tensor]) -> tuple[np.ndarray, np.ndarray]:
    """Padding repeats `[CLS]`: zeros would be unlike any real state, and skew the ranges that int8 is fitted to."""
    lengths = np.array([len(own) for own in states])
    padded = np.empty((len(states), lengths.max(), states[0].shape[-1]), dtype=np.float32)
    for row, own in zip(padded, states, strict=True):
        row[: len(own)] = own.float().numpy()
        row[len(own) :] = row[0]
    return padded, (np.arange(lengths.max()) < lengths[:, None]).astype(np.int64)


def in_openvino(graph: Any, hardware: Hardware) -> Runner:
    """`graph` is a model, or the path of one."""
    settings = {
        "INFERENCE_NUM_THREADS": hardware.threads,
        "INFERENCE_PRECISION_HINT": hardware.precision.replace("fp", "f"),
    }
    try:
        request = import_openvino().Core().compile_model(graph, "CPU", settings).create_infer_request()
    except RuntimeError as error:
        if not isinstance(graph, Path):
            raise
        raise InputError(f"{graph} is missing or damaged. Copy the model again, or run optimize again.") from error

    def run(states: Sequence[Tensor]) -> tuple[Sequence[Tensor], Sequence[Tensor]]:
        outputs = request.infer(padded_inputs(states), share_inputs=True).to_tuple()
        logits, *onward = (torch.from_numpy(output) for output in outputs)

        def unpadded(rows: Tensor) -> list[Tensor]:
            return [row[: len(own)] for row, own in zip(rows, states, strict=True)]

        return unpadded(logits) if logits.dim() == 3 else logits.unbind(), unpadded(onward[0]) if onward else ()

    return run
