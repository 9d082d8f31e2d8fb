"""A recording's records as ROS messages."""

from array import array

import cv2
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Pose, Quaternion, Twist, Vector3
from nav_msgs.msg import Odometry
from sensor_msgs import msg as sensor
from std_msgs.msg import Header

from ormot_ros.frame import Image
from ormot_ros.io.records import Encoded, OdometryRecord, Picture

_DEFAULT_FRAME = "camera"


def time_message(time_s: float) -> Time:
    """Give a time in seconds as a message."""
    whole, nanoseconds = divmod(max(round(time_s * 1e6), 0) * 1000, 10**9)
    return Time(sec=whole, nanosec=nanoseconds)


def image_message(content: Encoded | Image) -> sensor.CompressedImage | sensor.Image:
    """Give an image as it is, encoded or as BGR pixels, under an empty header."""
    # rclpy takes an array as it stands, but would go through bytes one by one.
    if isinstance(content, Encoded):
        return sensor.CompressedImage(format=content.format, data=array("B", content.data))
    height, width = content.shape[:2]
    data = array("B", content.tobytes())
    return sensor.Image(height=height, width=width, encoding="bgr8", step=3 * width, data=data)


def record_message(
    record: Picture | OdometryRecord, *, compress: bool
) -> sensor.CompressedImage | sensor.Image | Odometry:
    """Give the message that a record stands for. With `compress`, pixels become a PNG."""
    stamp = time_message(record.stamp_s)
    if isinstance(record, Picture):
        content = record.content
        if compress and not isinstance(content, Encoded):
            content = Encoded("png", cv2.imencode(".png", content)[1].tobytes())
        message = image_message(content)
        message.header = Header(stamp=stamp, frame_id=record.frame_id or _DEFAULT_FRAME)
        return message
    odometry = Odometry(
        header=Header(stamp=stamp, frame_id=record.frame_id), child_frame_id=record.child_frame_id
    )
    odometry.pose.pose = Pose(
        position=Point(**_axes(record.position_m)),
        orientation=Quaternion(**_axes(record.orientation)),
    )
    odometry.twist.twist = Twist(
        linear=Vector3(**_axes(record.linear_m_s)), angular=Vector3(**_axes(record.angular_rad_s))
    )
    return odometry


def _axes(values: tuple[float, ...]) -> dict[str, float]:
    return dict(zip("xyzw", map(float, values), strict=False))
