"""Which projection a picture is in, told from its shape and from whether its sides join."""

import math
from collections import deque

import cv2
import numpy as np

from ormot_ros.frame import Image
from ormot_ros.settings.camera import UNKNOWN

# Only a whole ring is as wide as the first, and no ordinary camera is as wide as the second.
_RING_ASPECT, _WIDE_ASPECT = 7.0, 4.0
_SPHERE_ASPECTS = (1.94, 2.06)
_STRIPS, _STRIPS_ACROSS, _STRIP_ROWS = 5, 640, 160
_LEAST_TEXTURE = 0.2
_JOINED_LIKENESS, _CUT_STEP = 0.27, 3.0
_THUMBNAIL = 32
_DARK_LEVEL = 32
_PERIOD_S = 0.5
_GUESSES, _GUESSES_TO_CHANGE = 8, 7


class ProjectionFinder:
    """Goes by the first picture that tells, and changes its mind only after seconds of others."""

    def __init__(self) -> None:
        self.projection = UNKNOWN
        self._guesses: deque[str] = deque(maxlen=_GUESSES)
        self._stamp_s = -math.inf

    def see(self, image: Image, stamp_s: float) -> None:
        """Take a frame."""
        is_due = self.projection == UNKNOWN or abs(stamp_s - self._stamp_s) >= _PERIOD_S
        if is_due and (guess := projection_of(image)) != UNKNOWN:
            self._stamp_s = stamp_s
            self._guesses.append(guess)
            if self.projection == UNKNOWN or self._guesses.count(guess) >= _GUESSES_TO_CHANGE:
                self.projection = guess


def projection_of(image: Image) -> str:
    """Tell from one picture."""
    aspect = image.shape[1] / image.shape[0]
    if aspect >= _RING_ASPECT:
        return "cylindrical"
    is_sphere = _SPHERE_ASPECTS[0] < aspect < _SPHERE_ASPECTS[1]
    if is_sphere and _has_two_circles(image):
        return "dual_fisheye"
    joins = _sides_join(image)
    if aspect >= _WIDE_ASPECT:
        return UNKNOWN if joins is False else "cylindrical"
    if joins is None:
        return UNKNOWN
    return ("equirectangular" if is_sphere else "cylindrical") if joins else "flat"


def _sides_join(image: Image) -> bool | None:
    """Compare the last column with the first, as their neighbours compare. None is no telling."""
    reach = _STRIPS * max(1, round(image.shape[1] / _STRIPS_ACROSS))
    seam = np.hstack([image[:, -reach:], image[:, :reach]])
    size = 2 * _STRIPS, min(max(len(image), 2), _STRIP_ROWS)
    strips = cv2.resize(seam, size, interpolation=cv2.INTER_AREA).astype(np.float32)
    # Any two columns have sky above and ground below, so only their fine detail counts.
    rises = np.diff(strips[:, _STRIPS - 1 : _STRIPS + 1], axis=0).swapaxes(0, 1).reshape(2, -1)
    detail = np.sign(rises) * np.sqrt(np.abs(rises))
    if np.abs(detail).mean(axis=1).max() < _LEAST_TEXTURE:
        return None
    likeness = detail[0] @ detail[1] / (np.linalg.norm(detail, axis=1).prod() + 1e-6)
    steps = np.abs(np.diff(strips, axis=1)).mean(axis=(0, 2))
    is_cut = steps[_STRIPS - 1] > _CUT_STEP * (np.delete(steps, _STRIPS - 1).max() + 0.5)
    is_alike = likeness > _JOINED_LIKENESS
    return None if is_alike == is_cut else bool(is_alike)


def _has_two_circles(image: Image) -> bool:
    size = 2 * _THUMBNAIL, _THUMBNAIL
    levels = cv2.resize(image, size, interpolation=cv2.INTER_NEAREST).max(axis=2)
    across = (np.arange(_THUMBNAIL) + 0.5) * 2 / _THUMBNAIL - 1
    radii = np.tile(np.hypot(across, across[:, None]), 2)
    outside = np.percentile(levels[radii > 1.08], 90)
    # A panorama with a dark sky and a dark floor is also dark straight above and below the middle.
    poles = levels[(radii < 0.9) & (np.abs(across[:, None]) > 0.6)]
    return bool(outside < _DARK_LEVEL and np.percentile(poles, 75) > outside + 8)
