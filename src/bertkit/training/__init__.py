"""The one training loop, and what fine-tuning and pre-training put around it."""
