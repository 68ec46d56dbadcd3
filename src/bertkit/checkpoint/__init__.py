"""Model folders. The only place that knows Hugging Face's names and files."""

from bertkit.checkpoint.manifest import Manifest
from bertkit.checkpoint.reading import Checkpoint

__all__ = ["Checkpoint", "Manifest"]
