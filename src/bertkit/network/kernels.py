"""Fast linear layers for weights that no longer change. The only module that calls private torch operators."""

from functools import cache, cached_property

import torch
from torch import Tensor, nn

from bertkit.network.encoder import Encoder
from bertkit.network.layers import Dense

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
        return torch.ops.mkldnn._reorder_linear_weight(self.weight, 1024 if self.wide_vectors else _FEW_ROWS)

    def forward(self, x: Tensor) -> Tensor:
        if not self._suits(x):
            return super().forward(x)
        operation, algorithm = _FUSED_ACTIVATIONS[self.activation]
        return torch.ops.mkldnn._linear_pointwise(x, self.packed, self.bias, operation, [], algorithm)

    def plus(self, x: Tensor, residual: Tensor) -> Tensor:
        if not self._suits(x):
            return super().plus(x, residual)
        return torch.ops.mkldnn._linear_pointwise.binary(x, residual, self.packed, self.bias, "add")

    def _suits(self, x: Tensor) -> bool:
        """The private operators have no gradient, which explanations need."""
        return not torch.is_grad_enabled() and (self.wide_vectors or x.shape[:-1].numel() <= _FEW_ROWS)
