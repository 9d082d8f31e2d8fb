"""A simulated lidar, in a round room of upright cylinders."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ormot_ros.frame import Points

RINGS_DEG = range(-15, 16, 2)
_WALL_M = 9.0


class Pillar(NamedTuple):
    """Heights are over the floor. The default is a person."""

    x_m: float
    y_m: float
    radius_m: float = 0.18
    bottom_m: float = 0.0
    top_m: float = 1.75


def sweep(
    *pillars: Pillar, height_m: float = 1.02, rings_deg: Sequence[float] = RINGS_DEG
) -> Points:
    """Give one row of x, y, z for each return, from a lidar at the origin that is so high."""
    bearing, slope = np.meshgrid(np.radians(np.arange(0, 360, 0.25)), np.tan(np.radians(rings_deg)))
    metres = np.minimum(_WALL_M, height_m / np.maximum(-slope, 1e-6))
    for x, y, radius, bottom, top in pillars:
        along = x * np.cos(bearing) + y * np.sin(bearing)
        inside = radius**2 - (x**2 + y**2 - along**2)
        hit = along - np.sqrt(np.abs(inside))
        z = height_m + slope * hit
        is_hit = (inside > 0) & (hit > 0) & (z > bottom) & (z < top)
        metres = np.where(is_hit, np.minimum(metres, hit), metres)
    points = metres * np.array([np.cos(bearing), np.sin(bearing), slope])
    return np.asarray(points.reshape(3, -1).T, np.float32)
