"""Pictures with the statistics of photographs, for choosing 8-bit ranges without any data."""

import itertools

import cv2
import numpy as np

from ormot_ros.frame import Image
from ormot_ros.models.pixels import stretched

_SIDE_PX = 384


def dead_leaves(count: int = 16) -> list[Image]:
    """Paint overlapping shapes whose sizes follow a power law, as those in natural scenes do."""
    random = np.random.default_rng(0)
    pictures = []
    for _ in range(count):
        canvas = np.zeros((_SIDE_PX, _SIDE_PX, 3), np.uint8)
        for radius in np.minimum(4 / np.sqrt(random.random(4000)), _SIDE_PX / 2):
            colour = (random.uniform(0, 255) + random.normal(0, 35, 3)).clip(0, 255).tolist()
            middle = random.uniform(0, _SIDE_PX, 2)
            reach = radius * np.exp(random.normal(0, 0.7, 2))
            if random.random() < 0.5:
                outline = middle.tolist(), (2 * reach).tolist(), random.uniform(0, 180)
                cv2.ellipse(canvas, outline, colour, -1)
            else:
                corners = np.array([middle - reach, middle + reach], int).tolist()
                cv2.rectangle(canvas, corners[0], corners[1], colour, -1)
        soft = cv2.GaussianBlur(canvas, (0, 0), random.uniform(0.4, 1.0))
        pictures.append(np.ascontiguousarray(soft[None, ..., ::-1], np.uint8))
    return pictures


def crops(size: tuple[int, int], count: int = 16) -> list[Image]:
    """Cut out pieces with the shapes of near and far people, and stretch them to one size."""
    heights = itertools.cycle((60, 100, 160, 300))
    pieces = zip(dead_leaves(count), heights, strict=False)
    return [stretched(picture[:, :rows, : rows * 2 // 5], size) for picture, rows in pieces]
