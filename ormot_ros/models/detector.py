"""A person detector from transformers, run on tiles that overlap the seam."""

import json
from pathlib import Path

import numpy as np
from scipy.special import expit

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Floats, Image
from ormot_ros.geometry import tiles
from ormot_ros.geometry.ring import Ring, around
from ormot_ros.models.calibration import dead_leaves
from ormot_ros.models.hub import fetch
from ormot_ros.models.network import prepare
from ormot_ros.models.pixels import stretched
from ormot_ros.models.recipe import Recipe, module
from ormot_ros.settings.engine import ComputeSettings, DetectorSettings

_OVERLAP_SHARE = 0.16
_FEWEST_ROWS = 320
_REPLAYABLE = ("detr", "rf_detr")
# DETR's softmax scores crowd towards 1, and the others' sigmoids do not. This puts the sigmoids
# on DETR's scale, so that one threshold serves any model.
_SIGMOID_SCORES, _SOFTMAX_SCORES = (0, 0.25, 0.5, 1), (0, 0.85, 0.98, 1)


class Detector:
    """Finds people anywhere on the ring."""

    def __init__(self, settings: DetectorSettings, compute: ComputeSettings) -> None:
        folder = fetch(settings.model)
        try:
            config = json.loads((folder / "config.json").read_bytes())
            labels, kind = config["id2label"], config["model_type"]
            person = {name.lower(): int(key) for key, name in labels.items()}["person"]
            self._fixed_size = _fixed_size(folder)
        except (OSError, ValueError, KeyError) as error:
            raise OrmotError(f"{settings.model} is not a detector with a class `person`") from error
        self._tile_px = settings.tile_px
        recipe = Recipe(
            "detector",
            folder,
            module("Detection", folder, person),
            [np.zeros((1, *(self._fixed_size or (480, 800)), 3), np.uint8)],
            [(1, *(self._fixed_size or (-1, -1)), 3)],
            # What 8-bit convolutions cost has been measured for DETR's ResNet, and no other's.
            dead_leaves if kind == "detr" else None,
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
        width, height = (extent * _zoom(ring)).round().astype(int).tolist()
        batch = stretched(
            (tile.cut(ring, image) for tile in plan), self._fixed_size or (height, width)
        )
        log_odds, shares, is_softmax = (each.astype(np.float64) for each in self._network(batch))
        scale = _SOFTMAX_SCORES if is_softmax.all() else _SIGMOID_SCORES
        boxes = around(shares[..., :2] * extent, shares[..., 2:] * extent)
        found = [
            (each[scores > threshold], scores[scores > threshold])
            for each, scores in zip(
                boxes, np.interp(expit(log_odds), scale, _SOFTMAX_SCORES), strict=True
            )
        ]
        if not self._tile_px:
            ring = Ring(ring.width, ring.height, wraps=False)
        return tiles.stitch(ring, plan, found)


def _zoom(ring: Ring) -> float:
    return max(1.0, _FEWEST_ROWS / ring.height)


def _fixed_size(folder: Path) -> tuple[int, int] | None:
    size = json.loads((folder / "preprocessor_config.json").read_bytes()).get("size")
    return (
        (size["height"], size["width"]) if isinstance(size, dict) and size.get("height") else None
    )
