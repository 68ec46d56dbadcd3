"""Arrays onto the device."""

import torch
from numpy.typing import ArrayLike
from torch import Tensor


def send(values: ArrayLike, device: torch.device | str) -> Tensor:
    """A plain copy to a GPU first waits for all its queued work, which leaves it idle until more is queued."""
    tensor = torch.as_tensor(values)
    if torch.device(device).type != "cuda":
        return tensor.to(device)
    return tensor.pin_memory().to(device, non_blocking=True)
