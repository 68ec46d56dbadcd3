"""The encoder, its heads, and the hardware that they run on. Nothing here reads or writes a file."""
