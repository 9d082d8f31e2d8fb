"""A recipe made ready to run: compiled for a CPU, or in torch."""

from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np

from ormot_ros.models.cache import label
from ormot_ros.models.devices import uses_gpu
from ormot_ros.models.memo import remembered
from ormot_ros.models.recipe import REVISION, Network, Recipe
from ormot_ros.settings.engine import ComputeSettings


def prepare(recipe: Recipe, compute: ComputeSettings) -> Network:
    """Give the fastest form of a network that the settings allow."""
    if not (compute.cache and recipe.example[0].dtype == np.uint8):
        return _load(recipe, compute)
    maker = REVISION, compute.optimise, uses_gpu(compute), version("openvino"), version("torch")
    folder = Path(compute.cache).expanduser() / label(recipe.name, recipe.weights, maker)
    return remembered(partial(_load, recipe, compute), folder)


def _load(recipe: Recipe, compute: ComputeSettings) -> Network:
    if compute.optimise and not uses_gpu(compute):
        from ormot_ros.models.openvino import compiled

        return compiled(recipe)

    from ormot_ros.models.in_torch import in_torch

    return in_torch(recipe, compute)
