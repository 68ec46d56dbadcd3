"""Models in other runtimes' formats."""
