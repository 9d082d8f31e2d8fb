"""From pixels to directions: x forward, y left, z up, and bearings anticlockwise."""

import math
from typing import NamedTuple

from ormot_ros.geometry.ring import Ring
from ormot_ros.result import Box
from ormot_ros.settings.camera import UNKNOWN, CameraSettings

# Boxes poll to stop short of a border that cuts the legs, and to reach one that cuts the head.
_TOP_SHARE, _BOTTOM_SHARE = 0.01, 0.95
_STEEPEST_RAD = math.radians(89)
_LEAST = 1e-4


class AngularBox(NamedTuple):
    """A box as directions. A slope is the rise, in metres, for each metre of range."""

    bearing_rad: float
    breadth: float
    head_slope: float
    foot_slope: float
    head_cut: bool
    feet_cut: bool
    pixel: float = 0.0
    """About the slope that one row spans."""

    @property
    def is_cut(self) -> bool:
        """Whether the image's top or bottom cuts the person off."""
        return self.head_cut or self.feet_cut

    @property
    def tallness(self) -> float:
        """The box's height for each metre of range, as `breadth` is its width."""
        return max(self.head_slope - self.foot_slope, _LEAST)


def wrapped(angle_rad: float) -> float:
    """Reduce an angle to the shorter way round."""
    return math.remainder(angle_rad, math.tau)


class Camera:
    """A level camera, at one resolution. Without a height, `height_m` is None.

    `lead_rad` is how far the picture has turned against its mount, as under direction lock.
    """

    def __init__(self, settings: CameraSettings, ring: Ring) -> None:
        self.ring = ring
        self.height_m = settings.height_m or None
        self.lead_rad = 0.0
        self.knows_directions = settings.projection != UNKNOWN
        self._flat = not settings.wraps
        self._spherical = settings.projection in ("equirectangular", "dual_fisheye")
        self._forward = settings.forward_column * ring.width
        self._horizon = settings.horizon_row * ring.height
        half_fov = math.radians(settings.flat_fov_deg) / 2
        self._focal_x = ring.width / (2 * math.tan(half_fov) if self._flat else math.tau)
        self._focal_y = self._vertical_focal(math.radians(settings.vertical_fov_deg))

    def bearing_rad(self, column: float) -> float:
        """Give the direction of a column."""
        offset = (self._forward - column) / self._focal_x
        return math.atan(offset) if self._flat else wrapped(offset)

    def slope(self, row: float, bearing_rad: float) -> float:
        """Give the rise of the ray through a row, for each metre over the ground."""
        offset = (self._horizon - row) / self._focal_y
        if self._spherical:
            return math.tan(min(max(offset, -_STEEPEST_RAD), _STEEPEST_RAD))
        return offset * math.cos(bearing_rad) if self._flat else offset

    def angular_box(self, box: Box) -> AngularBox:
        """Turn a person's box into directions from the mount."""
        x1, y1, x2, y2 = box
        bearing = self.bearing_rad((x1 + x2) / 2)
        angle = (x2 - x1) / self._focal_x * (math.cos(bearing) ** 2 if self._flat else 1)
        return AngularBox(
            wrapped(bearing + self.lead_rad),
            max(2 * math.sin(min(angle, math.pi) / 2), _LEAST),
            self.slope(y1, bearing),
            self.slope(y2, bearing),
            y1 < _TOP_SHARE * self.ring.height,
            y2 > _BOTTOM_SHARE * self.ring.height,
            1 / self._focal_y,
        )

    def _vertical_focal(self, fov_rad: float) -> float:
        height = self.ring.height
        if not fov_rad:
            return self._focal_x
        if self._spherical:
            return height / fov_rad
        # Solves atan(rows above the horizon / f) + atan(rows below it / f) = fov.
        half = height / math.tan(min(fov_rad, 2 * _STEEPEST_RAD)) / 2
        return max(half + math.sqrt(half**2 + self._horizon * (height - self._horizon)), _LEAST)
