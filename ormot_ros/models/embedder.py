"""The embedding that tells people apart: the patterns of their clothes, from head to foot."""

from collections.abc import Sequence

import numpy as np

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Floats, Image
from ormot_ros.models import calibration
from ormot_ros.models.encoder import GPU_BATCH
from ormot_ros.models.hub import fetch, model_type
from ormot_ros.models.network import prepare
from ormot_ros.models.pixels import batches
from ormot_ros.models.recipe import Recipe, module
from ormot_ros.settings.engine import ComputeSettings

_SIZE = (128, 64)


class Embedder:
    """A ResNet's middle stages. It is quick enough to see every detection."""

    def __init__(self, model: str, compute: ComputeSettings) -> None:
        folder = fetch(model)
        if model_type(folder) != "resnet":
            raise OrmotError(f"identity.model: {model} is not a ResNet in transformers' format")
        crop = np.zeros((1, *_SIZE, 3), np.uint8)
        recipe = Recipe(
            "embedder",
            folder,
            module("Embedding", folder),
            [crop],
            [crop.shape],
            lambda: calibration.crops(_SIZE, 64),
            can_replay=True,
            gpu_batch=GPU_BATCH,
        )
        self._network = prepare(recipe, compute)

    def embed(self, crops: Sequence[Image]) -> Floats:
        """Give a unit vector for each crop."""
        return np.concatenate([self._network(each)[0] for each in batches(crops, _SIZE, GPU_BATCH)])
