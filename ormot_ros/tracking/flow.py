"""Sparse optical flow on the ring: how far each person's trunk moved between two frames."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ormot_ros.frame import Floats, Image
from ormot_ros.geometry.ring import Ring, sizes

_WIDEST_PX = 1900
_SEAM_PX = 48
_WINDOW = (11, 11)
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.05)
_MISMATCH_LEVELS = 25
_FLOOR_SIGMA = 0.01
# Head and trunk, in shares of the box. Limbs swing, and the corners are background.
_POINTS = np.array([(x, y) for x in (0.35, 0.5, 0.65) for y in (0.14, 0.26, 0.38, 0.5)])


@dataclass(frozen=True)
class Grey:
    """A frame reduced for flow, with a strip of its far side added at each end."""

    padded: Image
    ring: Ring

    @classmethod
    def of(cls, image: Image, ring: Ring) -> "Grey":
        """Reduce a frame."""
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        shrink = 1 / math.ceil(ring.width / _WIDEST_PX)
        if shrink < 1 and ring.height * shrink >= 1:
            grey = cv2.resize(grey, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        border = cv2.BORDER_WRAP if ring.wraps else cv2.BORDER_REPLICATE
        return cls(np.asarray(cv2.copyMakeBorder(grey, 0, 0, _SEAM_PX, _SEAM_PX, border)), ring)

    @property
    def pixels(self) -> Image:
        """The frame without the strips."""
        return self.padded[:, _SEAM_PX:-_SEAM_PX]


def follow(before: Grey, after: Grey, boxes: Floats, expected: Floats) -> tuple[Floats, Floats]:
    """Give how far beyond its `expected` shift each box went, and the error of that, in pixels.

    The error is infinite for a box whose points were lost.
    """
    ring = before.ring
    scale = before.pixels.shape[1] / ring.width
    points = boxes[:, None, :2] + sizes(boxes)[:, None] * _POINTS
    if ring.wraps:
        points[..., 0] %= ring.width
    start = points * scale + [_SEAM_PX, 0]
    guess = start + expected[:, None] * scale
    end, found, mismatch = cv2.calcOpticalFlowPyrLK(
        before.padded,
        after.padded,
        start.reshape(-1, 2).astype(np.float32),
        guess.reshape(-1, 2).astype(np.float32),
        winSize=_WINDOW,
        maxLevel=2,
        criteria=_STOP,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    good = ((found == 1) & (mismatch < _MISMATCH_LEVELS)).reshape(len(boxes), -1)
    enough = good.sum(axis=1) >= len(_POINTS) // 3
    beyond = (end.reshape(guess.shape) - guess) / scale
    surprise = _median(beyond, good)
    scatter = _median(np.linalg.norm(beyond - surprise[:, None], axis=2, keepdims=True), good)
    sigma = np.hypot(2 * scatter[:, 0], _FLOOR_SIGMA * sizes(boxes)[:, 1])
    return np.where(enough[:, None], surprise, 0), np.where(enough, sigma, np.inf)


def _median(values: Floats, good: np.ndarray) -> Floats:
    """Give each row's median over its good points. `np.nanmedian` would take a millisecond."""
    ordered = np.sort(np.where(good[..., None], values, 1e9), axis=1)
    return np.asarray(ordered[np.arange(len(values)), good.sum(axis=1) // 2])
