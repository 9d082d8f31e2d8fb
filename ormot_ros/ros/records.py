"""A recording's records as ROS messages."""

from array import array

import cv2
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Pose, Quaternion, TransformStamped, Twist, Vector3
from nav_msgs.msg import Odometry
from sensor_msgs import msg as sensor
from std_msgs.msg import Header

from ormot_ros.frame import Image
from ormot_ros.io.records import Encoded, OdometryRecord, Picture, Reading, Sweep, Transform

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


def picture_message(picture: Picture, *, compress: bool) -> sensor.CompressedImage | sensor.Image:
    """Give a picture's message. With `compress`, pixels become a PNG."""
    content = picture.content
    if compress and not isinstance(content, Encoded):
        content = Encoded("png", cv2.imencode(".png", content)[1].tobytes())
    message = image_message(content)
    message.header = _header(picture)
    message.header.frame_id = picture.frame_id or _DEFAULT_FRAME
    return message


def odometry_message(record: OdometryRecord) -> Odometry:
    """Give an odometry record's message."""
    odometry = Odometry(header=_header(record), child_frame_id=record.child_frame_id)
    odometry.pose.pose = Pose(
        position=Point(**_axes(record.position_m)),
        orientation=Quaternion(**_axes(record.orientation)),
    )
    odometry.twist.twist = Twist(
        linear=Vector3(**_axes(record.linear_m_s)), angular=Vector3(**_axes(record.angular_rad_s))
    )
    return odometry


def transform_message(record: Transform, stamp: Time | None = None) -> TransformStamped:
    """Give a transform's message, with its own stamp unless another is given."""
    message = TransformStamped(header=_header(record), child_frame_id=record.child_frame_id)
    message.header.stamp = stamp or message.header.stamp
    message.transform.translation = Vector3(**_axes(record.position_m))
    message.transform.rotation = Quaternion(**_axes(record.orientation))
    return message


def cloud_message(sweep: Sweep) -> sensor.PointCloud2:
    """Give a sweep's points as a cloud, whichever type they came in."""
    kind, count = sensor.PointField.FLOAT32, sweep.points.shape[1]
    return sensor.PointCloud2(
        header=_header(sweep),
        height=1,
        width=count,
        fields=[
            sensor.PointField(name=name, offset=4 * place, datatype=kind, count=1)
            for place, name in enumerate("xyz")
        ],
        point_step=12,
        row_step=12 * count,
        data=array("B", sweep.points.T.tobytes()),
        is_dense=True,
    )


def _header(record: Picture | Reading) -> Header:
    return Header(stamp=time_message(record.stamp_s), frame_id=record.frame_id)


def _axes(values: tuple[float, ...]) -> dict[str, float]:
    return dict(zip("xyzw", map(float, values), strict=False))
