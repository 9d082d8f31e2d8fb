"""Two fisheye circles, side by side, unwrapped into a band of an equirectangular panorama."""

import math

import cv2
import numpy as np

from ormot_ros.frame import Image
from ormot_ros.settings.camera import CameraSettings

# The band holds a whole adult at a metre, and has as many pixels as the models are given.
_WIDEST_PX = 2560
_BAND_SHARE = 110 / 360


class Unwrapper:
    """For equidistant lenses, back to back and the front one first, that fill their halves."""

    def __init__(self, settings: CameraSettings, width: int, height: int) -> None:
        columns = min(width, _WIDEST_PX)
        rows = max(2 * round(columns * _BAND_SHARE / 2), 1)
        step_rad = np.float32(math.tau / columns)
        bearing = (columns / 2 - np.arange(columns, dtype=np.float32) - 0.5) * step_rad
        elevation = (rows / 2 - np.arange(rows, dtype=np.float32)[:, None] - 0.5) * step_rad
        side = np.where(np.cos(bearing) >= 0, 1, -1).astype(np.float32)
        along = side * np.cos(elevation) * np.cos(bearing)
        right, down = -side * np.cos(elevation) * np.sin(bearing), -np.sin(elevation)
        reach = np.arccos(along.clip(-1, 1)) / math.radians(settings.lens_fov_deg / 2)
        angle = np.arctan2(down, right) + side * math.radians(settings.lens_roll_deg)
        x = (2 - side + reach * np.cos(angle)) * width / 4 - 0.5
        y = (1 + reach * np.sin(angle)) * height / 2 - 0.5
        self._places, self._shares = cv2.convertMaps(x, y, cv2.CV_16SC2)

    def __call__(self, image: Image) -> Image:
        """Give the panorama, with the front lens's view in its middle."""
        return np.asarray(cv2.remap(image, self._places, self._shares, cv2.INTER_LINEAR), np.uint8)
