"""What image-text encoders have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ormot_ros.frame import Floats
from ormot_ros.models.pixels import Pixels
from ormot_ros.models.recipe import Network
from ormot_ros.models.runtime import Runtime

_GPU_BATCH = 16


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

    def __init__(self, runtime: Runtime) -> None:
        self._batch = _GPU_BATCH if runtime.device.type == "cuda" else self.cpu_batch
        self._fills_batches = runtime.is_tuned_gpu

    def regions(self, pixels: Pixels, boxes: Floats) -> Floats:
        """Encode what is inside each box. The features are not yet normalised."""
        count = len(boxes)
        if self._fills_batches:  # One recording then serves any crowd.
            boxes = np.resize(boxes, (count + -count % self._batch, 4))
        batches = np.split(boxes, range(self._batch, len(boxes), self._batch))
        features = [self._vision(pixels.crops(batch, self._size))[0] for batch in batches]
        return torch.cat(features)[:count].numpy().astype(np.float64)

    def texts(self, texts: Sequence[str]) -> Floats:
        """Encode texts as unit vectors. What is past the model's length is left out."""
        batches = (texts[at : at + self._batch] for at in range(0, len(texts), self._batch))
        features = torch.cat([self._read(batch) for batch in batches])
        return functional.normalize(features, dim=1).numpy().astype(np.float64)

    @abstractmethod
    def _read(self, texts: Sequence[str]) -> Tensor: ...
