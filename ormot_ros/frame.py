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
Points: TypeAlias = NDArray[np.float32]
Rows: TypeAlias = NDArray[np.intp]


class Pose(NamedTuple):
    """Where something stands on the ground, and which way it faces."""

    x_m: float
    y_m: float
    yaw_rad: float

    def place(self, x_m: float, y_m: float) -> tuple[float, float]:
        """Give the position of a point that is x ahead of this pose and y to its left."""
        cos, sin = math.cos(self.yaw_rad), math.sin(self.yaw_rad)
        return self.x_m + cos * x_m - sin * y_m, self.y_m + sin * x_m + cos * y_m


ORIGIN = Pose(0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Mounting:
    """What TF and the odometry say of the camera at one moment.

    `pose` is the camera's in `fixed_frame`, which is empty if positions are the camera's own.
    `warnings` says what is amiss with those sources.
    """

    fixed_frame: str = ""
    pose: Pose = ORIGIN
    height_m: float | None = None
    is_upside_down: bool = False
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Frame:
    """One picture, with what the robot's other sensors gave at that time.

    `pose` is the camera's by odometry. `points` are a lidar's, one row each, in metres from the
    camera: x forward, y left and z up.
    """

    index: int
    stamp_s: float
    image: Image
    pose: Pose | None = None
    points: Points | None = None
    mounting: Mounting = Mounting()

    @classmethod
    def checked(cls, index: int, stamp_s: Any, image: Any, pose: Any, points: Any) -> "Frame":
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
        is_cloud = isinstance(points, np.ndarray) and points.shape[1:] == (3,)
        if points is not None and not (is_cloud and points.dtype.kind in "fi"):
            raise OrmotError("points must be a NumPy array of shape (count, 3), in metres")
        points = None if points is None else points.astype(np.float32)
        mounting = Mounting("odom", pose) if pose and math.isfinite(sum(pose)) else Mounting()
        # A view, so that a buffer that the caller fills again is not taken for the same frame.
        return cls(
            index, float(stamp_s), np.ascontiguousarray(image).view(), pose, points, mounting
        )


def unit(vectors: Floats) -> Floats:
    """Scale a vector, or each row, to a length of 1. Zero stays zero."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12))
