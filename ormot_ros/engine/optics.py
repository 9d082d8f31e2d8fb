"""From the camera's picture to an upright one of a known projection, and boxes back again."""

import logging
from dataclasses import replace

import cv2
import numpy as np

from ormot_ros.frame import Frame
from ormot_ros.geometry.fisheye import Unwrapper
from ormot_ros.geometry.projection import ProjectionFinder
from ormot_ros.geometry.ring import Ring
from ormot_ros.io.limits import check_shape
from ormot_ros.result import Box
from ormot_ros.settings.camera import UNKNOWN, CameraSettings

_log = logging.getLogger(__name__)
_UNKNOWN_WARNING = (
    "the picture does not show how it is projected, so no directions are given; "
    "set camera.projection"
)


class Optics:
    """`camera` has the settings as the last frame and its mounting complete them."""

    def __init__(self, settings: CameraSettings) -> None:
        self.camera = self._settings = settings
        self._shape: tuple[int, ...] = ()
        self._finder = ProjectionFinder()
        self._unwrapper: Unwrapper | None = None
        self._ring = Ring(1, 1)

    @property
    def warning(self) -> str | None:
        """What to tell the user, if anything."""
        return _UNKNOWN_WARNING if self.camera.projection == UNKNOWN else None

    def upright(self, frame: Frame) -> Frame:
        """Give the frame as it is tracked."""
        image, (height, width) = frame.image, frame.image.shape[:2]
        check_shape(width, height)
        if image.shape != self._shape:
            self._shape, self._finder, self._unwrapper = image.shape, ProjectionFinder(), None
        is_inverted = self._settings.upside_down or frame.mounting.is_upside_down
        projection = self._projection(frame)
        if (projection, is_inverted) != (self.camera.projection, self.camera.upside_down):
            self.camera = replace(self._settings, projection=projection, upside_down=is_inverted)
        if projection == "dual_fisheye":
            self._unwrapper = self._unwrapper or Unwrapper(self._settings, width, height)
            image = self._unwrapper(image)
        if is_inverted:
            image = np.asarray(cv2.flip(image, -1))
        self._ring = Ring.of(image, wraps=self.camera.wraps)
        return frame if image is frame.image else replace(frame, image=image)

    @property
    def turns_boxes(self) -> bool:
        """Whether users' boxes are in a picture that is upside down. An unwrapped one never is."""
        return self.camera.upside_down and self.camera.projection != "dual_fisheye"

    def convert(self, box: Box) -> Box:
        """Take a box from the pixels that users see to those that are tracked, or back."""
        return self._ring.turned_over(box) if self.turns_boxes else box

    def _projection(self, frame: Frame) -> str:
        if self._settings.projection != "auto":
            return self._settings.projection
        self._finder.see(frame.image, frame.stamp_s)
        if self._finder.projection not in (self.camera.projection, UNKNOWN):
            _log.info("The picture is taken to be %s", self._finder.projection.replace("_", " "))
        return self._finder.projection
