"""Wrappers round the neural networks: the only code that imports torch."""
