"""A person detector from transformers, run on tiles that overlap the seam."""

from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import AutoConfig, AutoImageProcessor, AutoModelForObjectDetection

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Floats
from ormot_ros.geometry import tiles
from ormot_ros.geometry.ring import Ring
from ormot_ros.models.calibration import dead_leaves
from ormot_ros.models.hub import fetch
from ormot_ros.models.network import prepare
from ormot_ros.models.pixels import Pixels, Standardise
from ormot_ros.models.recipe import Recipe
from ormot_ros.models.runtime import Runtime
from ormot_ros.settings.engine import DetectorSettings

_OVERLAP_SHARE = 0.16
_FEWEST_ROWS = 320
_REPLAYABLE = ("detr", "rf_detr")
# DETR's softmax scores crowd towards 1, and the others' sigmoids do not. This puts the sigmoids
# on DETR's scale, so that one threshold serves any model.
_SIGMOID_SCORES, _SOFTMAX_SCORES = (0, 0.25, 0.5, 1), (0, 0.85, 0.98, 1)


class Detector:
    """Finds people anywhere on the ring."""

    def __init__(self, settings: DetectorSettings, runtime: Runtime) -> None:
        folder = fetch(settings.model)
        try:
            config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
            self._processor = AutoImageProcessor.from_pretrained(folder, trust_remote_code=False)
            self._person = {name.lower(): key for key, name in config.id2label.items()}["person"]
        except (OSError, ValueError, KeyError) as error:
            raise OrmotError(f"{settings.model} is not a detector with a class `person`") from error
        size = self._processor.size
        self._fixed_size = (size["height"], size["width"]) if size.get("height") else None
        self._classes = len(config.id2label)
        self._tile_px = settings.tile_px
        recipe = Recipe(
            "detector",
            folder,
            lambda: _Module(folder, self._processor),
            [torch.zeros(1, 3, *(self._fixed_size or (480, 800)))],
            [(1, 3, *(self._fixed_size or (-1, -1)))],
            # What 8-bit convolutions cost has been measured for DETR's ResNet, and no other's.
            dead_leaves if config.model_type == "detr" else None,
            is_steady=True,
            can_replay=config.model_type in _REPLAYABLE,
        )
        self._network = prepare(recipe, runtime)

    def detect(self, pixels: Pixels, threshold: float) -> tuple[Floats, Floats]:
        """Give a box and a score for each person."""
        ring = pixels.ring
        zoom = max(1.0, _FEWEST_ROWS / ring.height)
        plan = self._plan(ring, zoom)
        shape = (ring.height, plan[0].stop - plan[0].start)
        size = self._fixed_size or (round(shape[0] * zoom), round(shape[1] * zoom))
        logits, boxes = self._network(pixels.tiles(plan, size))
        # A softmax has one more class, for "nothing".
        scale = _SOFTMAX_SCORES if logits.shape[-1] > self._classes else _SIGMOID_SCORES
        results = self._processor.post_process_object_detection(
            SimpleNamespace(logits=logits, pred_boxes=boxes),
            float(np.interp(threshold, _SOFTMAX_SCORES, scale)),
            [shape] * len(plan),
        )
        found = [self._people(result, scale) for result in results]
        if not self._tile_px:
            ring = Ring(ring.width, ring.height, wraps=False)
        return tiles.stitch(ring, plan, found)

    def _plan(self, ring: Ring, zoom: float) -> list[tiles.Tile]:
        if not self._tile_px:
            return [tiles.Tile(0, ring.width)]
        aspect = self._tile_px / zoom / ring.height
        return tiles.plan(ring, aspect=aspect, overlap=_OVERLAP_SHARE * aspect)

    def _people(self, result: dict[str, Tensor], scale: Sequence[float]) -> tuple[Floats, Floats]:
        chosen = result["labels"] == self._person
        boxes, scores = (result[key][chosen].numpy() for key in ("boxes", "scores"))
        return boxes.astype(np.float64), np.interp(scores, scale, _SOFTMAX_SCORES)


class _Module(torch.nn.Module):
    def __init__(self, folder: Path, processor: Any) -> None:
        super().__init__()
        self.model = AutoModelForObjectDetection.from_pretrained(folder, trust_remote_code=False)
        self.standardise = (
            Standardise(processor.image_mean, processor.image_std)
            if processor.do_normalize
            else torch.nn.Identity()
        )

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        outputs = self.model(pixel_values=self.standardise(pixels))
        return outputs.logits, outputs.pred_boxes
