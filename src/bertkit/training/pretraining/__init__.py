"""Pre-training: from a corpus to masked pairs, as a job for the one loop."""
