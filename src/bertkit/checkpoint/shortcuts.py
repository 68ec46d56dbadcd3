"""What `optimize` adds to a model's folder. transformers ignores it, and runs the full model."""

from dataclasses import dataclass
from pathlib import Path

from torch import nn

from bertkit.checkpoint.reading import Checkpoint
from bertkit.checkpoint.weights import Weights
from bertkit.checkpoint.writing import save_tensors
from bertkit.network.exits import Exit

EXITS_FILE = "exits.safetensors"


@dataclass(frozen=True)
class Shortcuts:
    exits: list[int]  # the layers that an exit follows
    confidence: float | None  # at which a text leaves
    int8: str | None  # what runs it: "openvino" or "torch"


def int8_file(folder: Path, stage: int) -> Path:
    """OpenVINO's graph; its weights lie beside it, in a `.bin` file of raw numbers."""
    return folder / f"int8-{stage}.xml"


def write_exits(folder: Path, exits: dict[int, Exit]) -> None:
    if exits:
        save_tensors(_together(exits).state_dict(), folder / EXITS_FILE, {})


def read_exits(checkpoint: Checkpoint, depths: list[int], outputs: int) -> dict[int, Exit]:
    exits = {depth: Exit(checkpoint.config.width, outputs).eval().requires_grad_(False) for depth in depths}
    if exits:
        _together(exits).load_state_dict(Weights(checkpoint.folder / EXITS_FILE, root="").tensors)
    return exits


def _together(exits: dict[int, Exit]) -> nn.Module:
    return nn.ModuleDict({str(depth): head for depth, head in exits.items()})
