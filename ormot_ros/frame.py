"""What goes into the engine."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ormot_ros.errors import OrmotError

Image: TypeAlias = NDArray[np.uint8]
"""Rows, columns and three channels in OpenCV's order: blue, green, red."""

Floats: TypeAlias = NDArray[np.float64]
Rows: TypeAlias = NDArray[np.intp]


class Pose(NamedTuple):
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

    @classmethod
    def checked(cls, index: int, stamp_s: Any, image: Any, pose: Any = None) -> "Frame":
        """Make a frame from a caller's values, or say what is wanted in their place."""
        wanted = "image must be a uint8 NumPy array of shape (height, width, 3), in BGR order"
        if not isinstance(image, np.ndarray):
            raise OrmotError(f"{wanted}, not {type(image).__name__}")
        if image.dtype != np.uint8 or image.shape[2:] != (3,):
            raise OrmotError(f"{wanted}, not {image.dtype} of shape {image.shape}")
        if not (isinstance(stamp_s, Real) and math.isfinite(stamp_s)):
            raise OrmotError(f"stamp_s must be a finite number of seconds, not {stamp_s!r:.40}")
        try:
            pose = None if pose is None else Pose(*map(float, pose))
        except (TypeError, ValueError) as error:
            raise OrmotError(f"pose must be (x_m, y_m, yaw_rad), not {pose!r:.40}") from error
        # A view, so that a buffer that the caller fills again is not taken for the same frame.
        return cls(index, float(stamp_s), np.ascontiguousarray(image).view(), pose)
