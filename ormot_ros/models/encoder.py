"""What image-text encoders have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ormot_ros.frame import Floats, Image, unit
from ormot_ros.models.devices import uses_gpu
from ormot_ros.models.pixels import batches
from ormot_ros.models.recipe import Array, Network
from ormot_ros.settings.engine import ComputeSettings

GPU_BATCH = 16


class Encoder(ABC):
    """Puts crops and texts in one space.

    `name` tells the model by its shape, wherever its folder is. `cpu_batch` is the batch past which
    a CPU is no faster: each size keeps memory of its own.
    """

    name: str
    folder: Path
    cpu_batch: int
    _vision: Network
    _size: tuple[int, int]

    def __init__(self, compute: ComputeSettings) -> None:
        self._batch = GPU_BATCH if uses_gpu(compute) else self.cpu_batch

    def crops(self, crops: Sequence[Image]) -> Floats:
        """Encode pictures, each stretched to the model's shape. The features are not normalised."""
        features = [self._vision(each)[0] for each in batches(crops, self._size, self._batch)]
        return np.concatenate(features, dtype=np.float64)

    def texts(self, texts: Sequence[str]) -> Floats:
        """Encode texts as unit vectors. What is past the model's length is left out."""
        return unit(np.array([self._read(text) for text in texts], np.float64))

    @abstractmethod
    def _read(self, text: str) -> Array: ...
