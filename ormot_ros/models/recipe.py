"""What it takes to build a network, and what a built one is."""

import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from numpy.typing import NDArray

REVISION = 8
"""Raise it when a module or the conversion changes, or what is cached of the old stays in use."""

Array: TypeAlias = NDArray[Any]
Network: TypeAlias = Callable[..., Sequence[Array]]
"""Takes arrays, and gives float32 arrays. Pictures go in as batches of BGR bytes."""


@dataclass(frozen=True)
class Recipe:
    """How to build a network, which is skipped when its compiled form is cached.

    `build` gives a torch module. `shapes` has -1 for the axes that vary; a batch fixed at 1 is run
    row by row.

    On a CPU, weights take 8 bits; with `calibration`, which gives typical inputs, the convolutions
    run wholly in 8 bits instead, or the layers if it `is_transformer`. One that `has_few_sizes` of
    its single input is compiled for each, which runs faster: for the example's at once, and for
    others as they come.

    A GPU records a network that it `can_replay`: one with a single input, on whose values it never
    branches, in batches of `gpu_batch` if that is given.
    """

    name: str
    weights: Path
    build: Callable[[], Any]
    example: Sequence[Array]
    shapes: Sequence[Sequence[int]]
    calibration: Callable[[], Sequence[Array]] | None = None
    is_transformer: bool = False
    has_few_sizes: bool = False
    can_replay: bool = False
    gpu_batch: int | None = None


def module(name: str, *arguments: object) -> Callable[[], Any]:
    """Give the `build` of a class in `modules`, which is not imported until then."""
    return lambda: pkgutil.resolve_name(f"ormot_ros.models.modules:{name}")(*arguments)
