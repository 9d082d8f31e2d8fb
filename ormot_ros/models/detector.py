"""A person detector from transformers, run on tiles that overlap the seam."""

import json
import math
from pathlib import Path

import numpy as np
from scipy.special import expit

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Floats, Image
from ormot_ros.geometry import tiles
from ormot_ros.geometry.ring import Ring, around, sizes
from ormot_ros.models.calibration import dead_leaves
from ormot_ros.models.devices import uses_gpu
from ormot_ros.models.hub import fetch, model_config
from ormot_ros.models.network import prepare
from ormot_ros.models.pixels import stretched
from ormot_ros.models.recipe import Recipe, module
from ormot_ros.settings.engine import ComputeSettings, DetectorSettings

_OVERLAP_SHARE = 0.16
_FEWEST_ROWS = 320
# On anything smaller, DETR's boxes grow loose.
_WINDOW_SIZE = (384, 384)
_REPLAYABLE = ("detr", "rf_detr")
# DETR's softmax scores crowd towards 1, and the others' sigmoids do not. This puts the sigmoids
# on DETR's scale, so that one threshold serves any model.
_SIGMOID_SCORES, _SOFTMAX_SCORES = (0, 0.25, 0.5, 1), (0, 0.85, 0.98, 1)


class Detector:
    """Finds people anywhere on the ring."""

    def __init__(self, settings: DetectorSettings, compute: ComputeSettings) -> None:
        folder = fetch(settings.model)
        try:
            config = model_config(folder)
            labels, kind = config["id2label"], config["model_type"]
            person = {name.lower(): int(key) for key, name in labels.items()}["person"]
            self._fixed_size = _fixed_size(folder)
        except (OSError, ValueError, KeyError) as error:
            raise OrmotError(f"{settings.model} is not a detector with a class `person`") from error
        self._tile_px, self._is_on_gpu = settings.tile_px, uses_gpu(compute)
        self._least_pixels = settings.least_megapixels * 1e6
        recipe = Recipe(
            "detector",
            folder,
            module("Detection", folder, person),
            [np.zeros((1, *(self._fixed_size or _WINDOW_SIZE), 3), np.uint8)],
            [(1, *(self._fixed_size or (-1, -1)), 3)],
            # What 8-bit convolutions cost has been measured for DETR's ResNet, and no other's.
            dead_leaves if kind == "detr" else None,
            has_few_sizes=not self._fixed_size,
            can_replay=kind in _REPLAYABLE,
        )
        self._network = prepare(recipe, compute)

    def plan(self, ring: Ring) -> list[tiles.Tile]:
        """Give the tiles that cover an image."""
        if not self._tile_px:
            return [tiles.Tile(0, ring.width)]
        aspect = self._tile_px / _zoom(ring) / ring.height
        return tiles.plan(ring, aspect=aspect, overlap=_OVERLAP_SHARE * aspect)

    def detect(
        self, image: Image, ring: Ring, plan: list[tiles.Tile], threshold: float
    ) -> tuple[Floats, Floats]:
        """Give a box and a score for each person in some of the tiles."""
        extent = np.array([plan[0].stop - plan[0].start, ring.height])
        pictures = [tile.cut(ring, image) for tile in plan]
        found = self._look(pictures, self.tile_size(ring), threshold)
        if not self._tile_px:
            ring = Ring(ring.width, ring.height, wraps=False)
        return tiles.stitch(ring, plan, [(np.tile(extent, 2) * b, scores) for b, scores in found])

    def inspect(
        self, image: Image, ring: Ring, windows: Floats, threshold: float
    ) -> list[tuple[Floats, Floats]]:
        """Give the boxes and the scores in each window. They may repeat another's, or be cut."""
        pictures = [ring.crop(image, window) for window in windows]
        found = self._look(pictures, self.window_size(ring), threshold)
        return [
            (ring.normalise(np.tile(sizes(window), 2) * boxes + np.tile(window[:2], 2)), scores)
            for window, (boxes, scores) in zip(windows, found, strict=True)
        ]

    def tile_size(self, ring: Ring) -> tuple[int, int]:
        """Give the height and the width at which the network sees a tile."""
        if self._fixed_size:
            return self._fixed_size
        tile = self.plan(ring)[0]
        zoom = max(_zoom(ring), math.sqrt(self._least_pixels / (ring.width * ring.height)))
        return round(ring.height * zoom), round((tile.stop - tile.start) * zoom)

    def window_size(self, ring: Ring) -> tuple[int, int]:
        """Give the same for a window. A GPU would have to record the network for a second size."""
        return self.tile_size(ring) if self._fixed_size or self._is_on_gpu else _WINDOW_SIZE

    def _look(
        self, pictures: list[Image], size: tuple[int, int], threshold: float
    ) -> list[tuple[Floats, Floats]]:
        """Give each picture's boxes, in shares of it, and their scores."""
        outputs = self._network(stretched(pictures, size))
        log_odds, shares, is_softmax = (each.astype(np.float64) for each in outputs)
        scale = _SOFTMAX_SCORES if is_softmax.all() else _SIGMOID_SCORES
        boxes = around(shares[..., :2], shares[..., 2:])
        scores = np.interp(expit(log_odds), scale, _SOFTMAX_SCORES)
        return [(b[s > threshold], s[s > threshold]) for b, s in zip(boxes, scores, strict=True)]


def _zoom(ring: Ring) -> float:
    return max(1.0, _FEWEST_ROWS / ring.height)


def _fixed_size(folder: Path) -> tuple[int, int] | None:
    size = json.loads((folder / "preprocessor_config.json").read_bytes()).get("size")
    return (
        (size["height"], size["width"]) if isinstance(size, dict) and size.get("height") else None
    )
