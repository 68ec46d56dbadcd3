"""Run a network over many windows, in batches, and give the results back in input order."""
