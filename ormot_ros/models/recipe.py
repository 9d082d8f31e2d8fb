"""What it takes to build a network, and what a built one is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import torch
from torch import Tensor

Network: TypeAlias = Callable[..., Sequence[Tensor]]
"""Takes tensors, and gives float32 tensors on the CPU."""


@dataclass(frozen=True)
class Recipe:
    """How to build a network, which is skipped when its compiled form is cached.

    `shapes` has -1 for the axes that vary. If they vary seldom, the network `is_steady`, and is
    compiled for each size. On a CPU, weights take 8 bits; with `calibration`, which gives typical
    inputs, the convolutions run wholly in 8 bits instead. A GPU records a network that it
    `can_replay`: one with a single input, of a steady size, on whose values it never branches.
    """

    name: str
    weights: Path
    build: Callable[[], torch.nn.Module]
    example: Sequence[Tensor]
    shapes: Sequence[Sequence[int]]
    calibration: Callable[[], Sequence[Tensor]] | None = None
    is_steady: bool = False
    can_replay: bool = False
