"""Vocabulary tables, read straight from a model's file so that they take no memory."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors import safe_open

from ormot_ros.models.recipe import Array


class Tables:
    """The tensors in a model's folder."""

    def __init__(self, folder: Path) -> None:
        self._file = safe_open(folder / "model.safetensors", "np")

    def shape(self, table: str) -> list[int]:
        """Give a tensor's shape."""
        return list(self._file.get_slice(table).get_shape())

    def rows(self, table: str, tokens: Sequence[int]) -> Array:
        """Give some rows of a table."""
        rows = self._file.get_slice(table)
        if rows.get_dtype() == "BF16":
            import ml_dtypes  # noqa: F401  It teaches NumPy bfloat16, in half a second.
        return np.concatenate([rows[token : token + 1] for token in tokens]).astype(np.float32)
