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
    """Without VNNI or AMX units, OpenVINO's int8 is no faster than float, and its sums overflow."""
    if not has_int8(hardware.device):
        return None
    has_units = any(map(torch.cpu.get_capabilities().get, ("avx512_vnni", "avx_vnni", "amx_int8")))
    return "openvino" if has_units else "torch"


def on_own_layers(plain: Predictor, exits: Mapping[int, Exit]) -> list[Runner]:
    encoder = freeze(plain.hardware.place(plain.checkpoint.encoder()), int8=True)
    return list(map(in_torch, make_stages(Network(encoder, plain.network.head), exits)))


def padded_inputs(states: Sequence[Tensor]) -> tuple[np.ndarray, np.ndarray]:
    """Padding repeats `[CLS]`: zeros would be unlike any real state, and skew the ranges that int8 is fitted to."""
    # NumPy has no bf16, and only copies here.
    arrays = [(own.view(torch.float16) if own.dtype == torch.bfloat16 else own).numpy() for own in states]
    lengths = np.array([len(own) for own in arrays])
    padded = np.empty((len(arrays), lengths.max(), arrays[0].shape[-1]), dtype=arrays[0].dtype)
    for row, own in zip(padded, arrays, strict=True):
        row[: len(own)] = own
        row[len(own) :] = row[0]
    return padded, (np.arange(lengths.max()) < lengths[:, None]).astype(np.int64)


def in_openvino(graph: Any, hardware: Hardware) -> Runner:
    """`graph` is a model, or the path of one."""
    openvino = import_openvino()
    core, float_type = openvino.Core(), getattr(openvino.Type, hardware.precision.replace("fp", "f"))
    try:
        graph = core.read_model(graph) if isinstance(graph, Path) else graph.clone()
    except RuntimeError as error:
        raise InputError(f"{graph} is missing or damaged. Copy the model again, or run optimize again.") from error
    # With fp32 states at its edges, OpenVINO would keep every sum and norm between them in fp32.
    edges = openvino.preprocess.PrePostProcessor(graph)
    for edge in (edges.input(0), *map(edges.output, range(1, len(graph.outputs)))):
        edge.tensor().set_element_type(float_type)
    settings = {
        "INFERENCE_NUM_THREADS": hardware.threads,
        "INFERENCE_PRECISION_HINT": float_type,
        "ENABLE_CPU_PINNING": False,  # it would be done anew at each stage
    }
    request = core.compile_model(edges.build(), "CPU", settings).create_infer_request()

    def run(states: Sequence[Tensor]) -> tuple[Sequence[Tensor], Sequence[Tensor]]:
        padded, mask = padded_inputs(states)
        inputs = openvino.Tensor(padded, padded.shape, float_type), openvino.Tensor(mask)
        logits, *onward = map(torch.from_numpy, request.infer(inputs).to_tuple())

        def unpadded(rows: Tensor) -> list[Tensor]:
            return [row[: len(own)] for row, own in zip(rows, states, strict=True)]

        new_states = unpadded(onward[0].view(hardware.dtype)) if onward else ()
        return unpadded(logits) if logits.dim() == 3 else logits.unbind(), new_states

    return run
