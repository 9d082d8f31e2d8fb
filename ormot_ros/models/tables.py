"""Vocabulary tables, read straight from a model's file so that they take no memory."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from ormot_ros.errors import OrmotError
from ormot_ros.models.recipe import Array

_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class Tables:
    """The tensors in a model's folder.

    `safetensors` gives NumPy no bfloat16 without `ml_dtypes`, which takes half a second to import.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / "model.safetensors"
        try:
            # It checks the header against the file, and reads no tensor.
            with safe_open(self._path, "numpy"), self._path.open("rb") as file:
                self._header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
                self._start = file.tell()
        except (OSError, SafetensorError) as error:
            raise OrmotError(f"cannot read {self._path} ({error}); download it again") from error

    def shape(self, table: str) -> list[int]:
        """Give a tensor's shape."""
        return list(self._header[table]["shape"])

    def rows(self, table: str, tokens: Sequence[int]) -> Array:
        """Give some rows of a table."""
        entry = self._header[table]
        kind, offset = entry["dtype"], self._start + entry["data_offsets"][0]
        rows = np.memmap(self._path, _TYPES[kind], "r", offset, tuple(entry["shape"]))[list(tokens)]
        if kind == "BF16":  # It is the upper half of a float32.
            return np.asarray(rows.astype(np.uint32) << 16).view(np.float32)
        return np.asarray(rows, np.float32)
