"""A torch module made ready to run: as it is, compiled for a CPU, or recorded on a GPU."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext

import torch
from torch import Tensor

from ormot_ros.models.graphs import replayed
from ormot_ros.models.recipe import Network, Recipe
from ormot_ros.models.runtime import Runtime


def prepare(recipe: Recipe, runtime: Runtime) -> Network:
    """Give the fastest form of a network that the runtime allows."""
    if runtime.optimise and runtime.device.type == "cpu":
        from ormot_ros.models.openvino import compiled

        return compiled(recipe)

    module = recipe.build().eval().requires_grad_(False).to(runtime.device)
    tuned = _Half(module) if runtime.is_tuned_gpu else module
    is_replayed = runtime.is_tuned_gpu and recipe.can_replay
    forward: Callable[..., Sequence[Tensor]] = replayed(tuned) if is_replayed else tuned
    attention = nullcontext if is_replayed else runtime.attention_for_any_shape

    def run(*inputs: Tensor) -> Sequence[Tensor]:
        with torch.no_grad(), attention():
            outputs = forward(*(tensor.to(runtime.device) for tensor in inputs))
        return [tensor.float().cpu() for tensor in outputs]

    return run


class _Half(torch.nn.Module):
    """In float16, because bfloat16's eight bits would round a box's edges to three pixels."""

    def __init__(self, module: torch.nn.Module) -> None:
        super().__init__()
        self.module = module

    def forward(self, *inputs: Tensor) -> Sequence[Tensor]:
        with torch.autocast("cuda", torch.float16, cache_enabled=False):
            outputs: Sequence[Tensor] = self.module(*inputs)
        return outputs
