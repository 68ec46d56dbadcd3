"""The Python interface. Each command is a thin call of the function or method of the same name."""
