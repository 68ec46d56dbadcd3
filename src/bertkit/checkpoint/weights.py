"""Weights under Hugging Face's names, to and from our modules."""

from collections.abc import Iterator
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn

from bertkit.checkpoint.families import Names
from bertkit.errors import InputError

_OLD_SUFFIXES = {"gamma": "weight", "beta": "bias"}
_ENCODER_PARTS = ("embeddings.", "encoder.", "transformer.", "pooler.")


class Weights:
    """A checkpoint's tensors. Those of a safetensors file stay mapped from disk until they change."""

    def __init__(self, path: Path, root: str) -> None:
        self.path = path
        try:
            if path.suffix == ".safetensors":
                stored = safetensors.torch.load_file(path)
            else:
                stored = torch.load(path, map_location="cpu", weights_only=True)
            self.tensors = {_current_name(name, root): tensor for name, tensor in stored.items()}
        except Exception as error:  # each format fails in its own ways
            raise InputError(
                f"{path} is cut short, damaged, or holds more than weights. Copy or download the model again."
            ) from error

    def has(self, names: Names) -> bool:
        return all(f"{name}.bias" in self.tensors for theirs in names.values() for name in theirs)

    def load_into(self, module: nn.Module, names: Names) -> None:
        """Give every parameter that `names` covers its stored value."""
        loaded = {}
        for ours, parameter, theirs in _matches(module, names):
            shape = (len(parameter) // len(theirs), *parameter.shape[1:])
            parts = [self._tensor(name, shape) for name in theirs]
            loaded[ours] = (torch.cat(parts) if len(parts) > 1 else parts[0]).float().contiguous()
        module.load_state_dict(loaded, strict=False, assign=True)

    def _tensor(self, name: str, shape: tuple[int, ...]) -> Tensor:
        if name not in self.tensors:
            raise InputError(f"{self.path} lacks the weight {name}. The checkpoint is incomplete.")
        if (found := tuple(self.tensors[name].shape)) != shape:
            raise InputError(f"In {self.path}, {name} has the shape {found}, but its config calls for {shape}.")
        return self.tensors[name]


def under_their_names(module: nn.Module, names: Names) -> dict[str, Tensor]:
    return {
        name: part.clone() if len(theirs) > 1 else part  # safetensors refuses views of one tensor
        for _, parameter, theirs in _matches(module, names)
        for name, part in zip(theirs, parameter.detach().cpu().chunk(len(theirs)), strict=True)
    }


def _matches(module: nn.Module, names: Names) -> Iterator[tuple[str, Tensor, list[str]]]:
    for ours, parameter in module.named_parameters():
        owner, _, kind = ours.rpartition(".")
        if owner in names:
            yield ours, parameter, [f"{name}.{kind}" for name in names[owner]]


def _current_name(name: str, root: str) -> str:
    owner, _, kind = name.rpartition(".")
    name = f"{owner}.{_OLD_SUFFIXES.get(kind, kind)}"
    return f"{root}.{name}" if name.startswith(_ENCODER_PARTS) else name  # a bare encoder has no root
