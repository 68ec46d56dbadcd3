"""BERT for people who have a file of text and an ordinary computer."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bertkit.errors import InputError

if TYPE_CHECKING:
    from bertkit.api.model import Model, load
    from bertkit.api.train import train

__version__ = "0.1.0"
__all__ = ["InputError", "Model", "load", "train"]

_HOMES = {"Model": "model", "load": "model"}


def __getattr__(name: str) -> Any:
    """Import torch only when it is needed, so that `bertkit --help` is instant."""
    if name not in __all__:
        raise AttributeError(f"module 'bertkit' has no attribute '{name}'")
    return getattr(import_module(f"bertkit.api.{_HOMES.get(name, name)}"), name)


def __dir__() -> list[str]:
    return __all__
