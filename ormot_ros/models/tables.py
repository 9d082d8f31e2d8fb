"""Vocabulary tables, read straight from a model's file so that they take no memory."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor


def rows_of(weights: Any, table: str, tokens: Sequence[int]) -> Tensor:
    """Give some rows of a table in an open safetensors file."""
    rows = weights.get_slice(table)
    return torch.stack([rows[token] for token in tokens]).float()
