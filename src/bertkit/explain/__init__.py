"""Look inside a model: what drove a result, where it looked, and how it represents words."""
