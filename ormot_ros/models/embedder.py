"""The embedding that tells people apart: the patterns of their clothes, from head to foot."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Floats, Image, unit
from ormot_ros.models.encoder import GPU_BATCH
from ormot_ros.models.hub import fetch, model_config
from ormot_ros.models.network import prepare
from ormot_ros.models.pixels import batches
from ormot_ros.models.recipe import Recipe, module
from ormot_ros.settings.engine import ComputeSettings

SIZE = (128, 64)
DISCRIMINANT = Path(__file__).with_name("discriminant.npz")
"""The `mean` of a band, and the `axes` along which people differ and their surroundings do not."""
_BANDS = 8
_RESNET_50 = {"model_type": "resnet", "depths": [3, 4, 6, 3], "layer_type": "bottleneck"}


class Embedder:
    """A ResNet's first stages and a linear map. It is quick enough to see every detection."""

    def __init__(self, model: str, compute: ComputeSettings) -> None:
        folder = fetch(model)
        config = model_config(folder)
        if any(config.get(key) != value for key, value in _RESNET_50.items()):
            raise OrmotError(f"identity.model: {model} is not a ResNet-50 in transformers' format")
        crop = np.zeros((1, *SIZE, 3), np.uint8)
        # No 8-bit layers: the map would magnify their noise.
        recipe = Recipe(
            "embedder",
            folder,
            module("Bands", folder, _BANDS),
            [crop],
            [crop.shape],
            can_replay=True,
            gpu_batch=GPU_BATCH,
        )
        self._network = prepare(recipe, compute)

    def embed(self, crops: Sequence[Image]) -> Floats:
        """Give a unit vector for each crop."""
        mean, axes = self._discriminant
        return unit(unit((self.bands(crops) - mean) @ axes).reshape(len(crops), -1))

    def bands(self, crops: Sequence[Image]) -> Floats:
        """Give what the ResNet makes of each band of each crop."""
        return np.concatenate([self._network(each)[0] for each in batches(crops, SIZE, GPU_BATCH)])

    @cached_property
    def _discriminant(self) -> tuple[Floats, Floats]:
        with np.load(DISCRIMINANT) as arrays:
            return arrays["mean"], arrays["axes"]
