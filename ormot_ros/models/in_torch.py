"""A network run by torch: as it is, or on a GPU in half precision and recorded."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from ormot_ros.models.graphs import replayed
from ormot_ros.models.recipe import Array, Network, Recipe
from ormot_ros.models.runtime import Runtime
from ormot_ros.settings.engine import ComputeSettings


def in_torch(recipe: Recipe, compute: ComputeSettings) -> Network:
    """Build a network on the device that the settings choose."""
    runtime = Runtime.choose(compute)
    module = recipe.build().eval().requires_grad_(False).to(runtime.device)
    forward: Callable[..., Sequence[Tensor]] = module
    if runtime.is_tuned_gpu:
        forward = replayed(_Half(module), recipe.gpu_batch) if recipe.can_replay else _Half(module)

    def run(*inputs: Array) -> Sequence[Array]:
        with torch.no_grad(), runtime.attention_for_any_shape():
            outputs = forward(*(torch.tensor(array, device=runtime.device) for array in inputs))
        return [tensor.float().cpu().numpy() for tensor in outputs]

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
