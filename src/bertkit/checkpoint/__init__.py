"""Model folders. The only place that knows Hugging Face's names and files."""

from bertkit.checkpoint.manifest import Manifest
from bertkit.checkpoint.reading import Checkpoint
from bertkit.checkpoint.writing import write_model

__all__ = ["Checkpoint", "Manifest", "write_model"]
