"""What a recording holds, in a form that can be tracked or published again.

`time_s` is when a record was recorded, which orders and paces a replay. `stamp_s` is its header's.
"""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ormot_ros.frame import Floats, Image, Points
from ormot_ros.io.clouds import points_in
from ormot_ros.io.images import decode
from ormot_ros.io.stamps import seconds

Vector: TypeAlias = tuple[float, float, float]
Quaternion: TypeAlias = tuple[float, float, float, float]


@dataclass(frozen=True)
class Encoded:
    """A JPEG or a PNG, with the fields of a CompressedImage."""

    format: str
    data: bytes


@dataclass(frozen=True)
class Picture:
    """One image, still encoded if the recording held it so. Only bags have a `frame_id`."""

    index: int
    time_s: float
    stamp_s: float
    content: Encoded | Image
    frame_id: str = ""

    def image(self) -> Image:
        """Give the pixels, or OrmotError if the picture is spoilt."""
        return decode(self.content) if isinstance(self.content, Encoded) else self.content


@dataclass(frozen=True)
class _Placed:
    time_s: float
    stamp_s: float
    frame_id: str
    child_frame_id: str
    position_m: Vector
    orientation: Quaternion


@dataclass(frozen=True)
class Transform(_Placed):
    """One frame's pose in its parent. The orientation is a quaternion: x, y, z, w."""

    is_static: bool = False

    @classmethod
    def of(
        cls, stamped: Any, time_s: float = 0.0, offset_s: float = 0.0, *, is_static: bool = False
    ) -> "Transform":
        """Read a geometry_msgs/TransformStamped."""
        return cls(
            *_header(stamped, time_s, offset_s),
            stamped.child_frame_id.lstrip("/"),
            _vector(stamped.transform.translation),
            _quaternion(stamped.transform.rotation),
            is_static,
        )


@dataclass(frozen=True)
class Sweep:
    """A lidar's points, as three rows of x, y and z."""

    time_s: float
    stamp_s: float
    frame_id: str
    points: Points
    topic: str = ""

    @classmethod
    def of(cls, message: Any, topic: str, time_s: float = 0.0, offset_s: float = 0.0) -> "Sweep":
        """Read a PointCloud2 or a LaserScan."""
        return cls(*_header(message, time_s, offset_s), points_in(message), topic)

    def moved(self, matrix: Floats) -> Points:
        """Give the points after a 4×4 transform."""
        rows = matrix[:3].astype(np.float32)
        return np.asarray(np.einsum("ij,jk->ik", rows[:, :3], self.points) + rows[:, 3:])


@dataclass(frozen=True)
class OdometryRecord(_Placed):
    """One odometry message."""

    linear_m_s: Vector
    angular_rad_s: Vector

    @classmethod
    def of(cls, odometry: Any, time_s: float = 0.0, offset_s: float = 0.0) -> "OdometryRecord":
        """Read a nav_msgs/Odometry."""
        pose, twist = odometry.pose.pose, odometry.twist.twist
        return cls(
            *_header(odometry, time_s, offset_s),
            odometry.child_frame_id.lstrip("/"),
            _vector(pose.position),
            _quaternion(pose.orientation),
            _vector(twist.linear),
            _vector(twist.angular),
        )

    def transform(self) -> Transform:
        """Give the pose, under the usual names if the message has none."""
        frames = self.frame_id or "odom", self.child_frame_id or "base_link"
        return Transform(self.time_s, self.stamp_s, *frames, self.position_m, self.orientation)


Reading: TypeAlias = OdometryRecord | Transform | Sweep


def _header(message: Any, time_s: float, offset_s: float) -> tuple[float, float, str]:
    """Give the time, the stamp and the frame. A stamp moves by `offset_s`, and 0 is the time."""
    stamp_s = seconds(message.header.stamp)
    return time_s, stamp_s + offset_s if stamp_s else time_s, message.header.frame_id.lstrip("/")


def _quaternion(message: Any) -> Quaternion:
    return *_vector(message), message.w


def _vector(message: Any) -> Vector:
    return message.x, message.y, message.z
