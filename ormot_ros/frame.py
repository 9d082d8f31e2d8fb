"""What goes into the engine."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Image: TypeAlias = NDArray[np.uint8]
"""Rows, columns and three channels in OpenCV's order: blue, green, red."""

Floats: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Pose:
    """Where the robot stands in its odometry frame."""

    x_m: float
    y_m: float
    yaw_rad: float


@dataclass(frozen=True)
class Frame:
    """One panorama, with the robot's pose at that time if odometry gave one."""

    index: int
    stamp_s: float
    image: Image
    pose: Pose | None = None
