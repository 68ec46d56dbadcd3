"""Fast linear layers for weights that no longer change. The only module that calls private torch operators."""

from functools import cache, cached_property
from typing import Any

import torch
from torch import Tensor, nn

from bertkit.network.encoder import Encoder
from bertkit.network.layers import ACTIVATIONS, Dense

_FUSED_ACTIVATIONS = {
    "none": ("none", ""),
    "gelu": ("gelu", "none"),
    "gelu_tanh": ("gelu", "tanh"),
    "relu": ("relu", ""),
}
_FEW_ROWS = 96


def freeze(encoder: Encoder) -> Encoder:
    """Make `encoder` inference-only, in place, with its matrices in the type of its states."""
    encoder.eval().requires_grad_(False)
    for parent in list(encoder.blocks.modules()):
        for name, child in parent.named_children():
            if isinstance(child, Dense):
                child.to(encoder.dtype)
                if child.weight.is_cpu and has_onednn(encoder.dtype):
                    setattr(parent, name, PackedDense(child))
    return encoder


@cache
def has_onednn(dtype: torch.dtype) -> bool:
    operators = torch.ops.mkldnn
    return (
        torch.cpu.get_capabilities().get("avx2", False)
        and torch.backends.mkldnn.is_available()
        and all(hasattr(operators, name) for name in ("_linear_pointwise", "_reorder_linear_weight"))
        and (dtype == torch.float32 or operators._is_mkldnn_bf16_supported())
    )


class PackedDense(Dense):
    """A `Dense` on oneDNN, with its weight laid out once for the kernel and the next operation fused in."""

    def __init__(self, dense: Dense) -> None:
        nn.Module.__init__(self)
        self.weight, self.bias, self.activation = dense.weight, dense.bias, dense.activation
        # With AVX-512, oneDNN always wins. With AVX2 it wins only on a few rows, where the time that
        # torch's own kernel spends packing the weight shows, and its fused GELU is slower than torch's.
        self.wide_vectors = torch.cpu.get_capabilities().get("avx512_f", False)

    @cached_property
    def packed(self) -> Tensor:
        return self._pack(self.weight)

    @cached_property
    def packed_transpose(self) -> Tensor:
        """Only explanations need it."""
        return self._pack(self.weight.T.contiguous())

    def forward(self, x: Tensor) -> Tensor:
        if not self._suits(x):
            return super().forward(x)
        if x.requires_grad:
            return ACTIVATIONS[self.activation](_PackedLinear.apply(x, self))
        return _linear(x, self.packed, self.bias, self.activation)

    def plus(self, x: Tensor, residual: Tensor) -> Tensor:
        if x.requires_grad or residual.requires_grad:
            return self(x) + residual
        if not self._suits(x):
            return super().plus(x, residual)
        return torch.ops.mkldnn._linear_pointwise.binary(x, residual, self.packed, self.bias, "add")

    def _suits(self, x: Tensor) -> bool:
        return self.wide_vectors or x.shape[:-1].numel() <= _FEW_ROWS

    def _pack(self, weight: Tensor) -> Tensor:
        return torch.ops.mkldnn._reorder_linear_weight(weight, 1024 if self.wide_vectors else _FEW_ROWS)


class _PackedLinear(torch.autograd.Function):
    """The private operators have no gradient of their own."""

    @staticmethod
    def forward(context: Any, x: Tensor, dense: PackedDense) -> Tensor:
        context.dense = dense
        return _linear(x, dense.packed, dense.bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return _linear(gradient, context.dense.packed_transpose, None), None


def _linear(x: Tensor, packed: Tensor, bias: Tensor | None, activation: str = "none") -> Tensor:
    operation, algorithm = _FUSED_ACTIVATIONS[activation]
    return torch.ops.mkldnn._linear_pointwise(x, packed, bias, operation, [], algorithm)
