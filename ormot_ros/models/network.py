"""A torch module made ready to run: as it is, or compiled by OpenVINO for a CPU."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import torch
from torch import Tensor

from ormot_ros.models.runtime import Runtime

Network: TypeAlias = Callable[..., Sequence[Tensor]]
"""Takes tensors, and gives float32 tensors on the CPU."""


@dataclass(frozen=True)
class Recipe:
    """How to build a network, which is skipped when its compiled form is cached.

    `shapes` has -1 for the axes that vary. If they vary seldom, the network `is_steady`, and is
    compiled for each size. On a CPU, weights take 8 bits; with `calibration`, which gives typical
    inputs, the convolutions run wholly in 8 bits instead.
    """

    name: str
    weights: Path
    build: Callable[[], torch.nn.Module]
    example: Sequence[Tensor]
    shapes: Sequence[Sequence[int]]
    calibration: Callable[[], Sequence[Tensor]] | None = None
    is_steady: bool = False


def prepare(recipe: Recipe, runtime: Runtime) -> Network:
    """Give the fastest form of a network that the runtime allows."""
    if runtime.optimise and runtime.device.type == "cpu":
        from ormot_ros.models.openvino import compiled

        return compiled(recipe)

    module = recipe.build().eval().to(runtime.device)
    half = runtime.optimise and runtime.device.type == "cuda"

    @torch.inference_mode()
    def run(*inputs: Tensor) -> Sequence[Tensor]:
        # float16, because bfloat16's eight bits would round a box's edges to three pixels.
        with torch.autocast(runtime.device.type, torch.float16, enabled=half):
            outputs = module(*(tensor.to(runtime.device) for tensor in inputs))
        return [tensor.float().cpu() for tensor in outputs]

    return run
