"""What a recording holds, in a form that can be tracked or published again.

`time_s` is when a record was recorded, which orders and paces a replay. `stamp_s` is its header's.
"""

from dataclasses import dataclass
from typing import Any, TypeAlias

from ormot_ros.frame import Image
from ormot_ros.io.images import decode
from ormot_ros.io.stamps import seconds

Vector: TypeAlias = tuple[float, float, float]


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
class OdometryRecord:
    """One odometry message. The orientation is a quaternion: x, y, z, w."""

    time_s: float
    stamp_s: float
    frame_id: str
    child_frame_id: str
    position_m: Vector
    orientation: tuple[float, float, float, float]
    linear_m_s: Vector
    angular_rad_s: Vector

    @classmethod
    def of(cls, odometry: Any, time_s: float = 0.0, offset_s: float = 0.0) -> "OdometryRecord":
        """Read a nav_msgs/Odometry. Its stamp is moved by `offset_s`, or is `time_s` if zero."""
        pose, twist = odometry.pose.pose, odometry.twist.twist
        stamp_s = seconds(odometry.header.stamp)
        return cls(
            time_s,
            stamp_s + offset_s if stamp_s else time_s,
            odometry.header.frame_id,
            odometry.child_frame_id,
            _vector(pose.position),
            (*_vector(pose.orientation), pose.orientation.w),
            _vector(twist.linear),
            _vector(twist.angular),
        )


def _vector(message: Any) -> Vector:
    return message.x, message.y, message.z
