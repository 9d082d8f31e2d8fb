"""Jumps in exposure and white balance, which would give everyone other colours at once."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ormot_ros.frame import Floats, Image

_SAMPLES, _THUMBNAIL = (192, 96), (48, 24)
_USABLE_LEVELS = (12, 243)
_JUMP = 0.05
_SAME_VIEW = 0.85
_MOST_GAIN = 8.0
_RELAX_S = 120.0
_GREY_LEVELS = 6


class Light(NamedTuple):
    """What blue, green and red must be multiplied by to undo the jumps, and if they are gone."""

    gains: tuple[float, ...] = (1.0, 1.0, 1.0)
    is_grey: bool = False

    def undo(self, pixels: Image) -> Image:
        """Give pixels as they would be without the jumps."""
        return np.asarray(cv2.multiply(pixels, np.array([*self.gains, 0])), np.uint8)


PLAIN = Light()


class LightMeter:
    """Compares each frame with the last. Slow changes are left alone: tracks follow those."""

    def __init__(self) -> None:
        self.light = PLAIN
        self._last: Floats | None = None
        self._stamp_s = 0.0
        self._log_gains = np.zeros(3)

    def see(self, image: Image, stamp_s: float) -> None:
        """Take a frame."""
        samples = cv2.resize(image, _SAMPLES, interpolation=cv2.INTER_NEAREST)
        thumbnail = cv2.resize(samples, _THUMBNAIL, interpolation=cv2.INTER_AREA)
        now = thumbnail.reshape(-1, 3).astype(np.float64)
        # A codec or a night mode gives grey a cast, which is the same everywhere.
        is_grey = bool(np.ptp(now - now.mean(axis=0), axis=1).max() < _GREY_LEVELS)
        # Errors would add up for ever if the gains were not let go.
        self._log_gains *= math.exp(-min(abs(stamp_s - self._stamp_s), 1.0) / _RELAX_S)
        if self._last is not None and is_grey == self.light.is_grey:
            limit = math.log(_MOST_GAIN)
            self._log_gains = (self._log_gains - _jump(self._last, now)).clip(-limit, limit)
        self._last, self._stamp_s = now, stamp_s
        self.light = Light(tuple(np.exp(self._log_gains).tolist()), is_grey)


def _jump(before: Floats, after: Floats) -> Floats:
    """Give the logarithm of each channel's growth, if the same view has changed its light."""
    both = np.hstack([before, after])
    usable = ((both > _USABLE_LEVELS[0]) & (both < _USABLE_LEVELS[1])).all(axis=1)
    if usable.mean() < 0.1:
        return np.zeros(3)
    growth = np.median(np.log(after[usable] / before[usable]), axis=0)
    if np.abs(growth).max() < _JUMP:
        return np.zeros(3)
    shapes = [each.sum(axis=1) - each.sum(axis=1).mean() for each in (before, after)]
    is_same = shapes[0] @ shapes[1] >= _SAME_VIEW * math.prod(map(np.linalg.norm, shapes))
    return np.asarray(growth * is_same)
