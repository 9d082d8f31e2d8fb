"""Writes ROS 1 and ROS 2 bags, by default laid out as JRDB's are."""

import math
from pathlib import Path

import cv2
import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

PANORAMA = "ros_indigosdk_node/stitched_image0/compressed"
CAMERAS = [f"ros_indigosdk_node/image{number}/compressed" for number in range(10)]
ODOMETRY = "segway/odometry/local_filtered"
START_S = 1_549_600_000.0
_FFMPEG = "ffmpeg_image_transport_msgs/FFMPEGPacket"
_STAND_INS = Path(__file__).parents[2] / "resource/stand_ins"


class Bag:
    """A bag to write. `storage` is ros1, sqlite3 or mcap.

    `compression` is bz2 or lz4 for ROS 1, and for ROS 2 what zstd applies to: file, message or
    storage. A message's `time_s` of recording is its stamp unless given.
    """

    def __init__(self, path, storage="ros1", compression=None):
        self._ros1 = storage == "ros1"
        self._store = get_typestore(Stores.ROS1_NOETIC if self._ros1 else Stores.ROS2_JAZZY)
        for file in _STAND_INS.glob("[tf]*/*.msg"):
            if (name := f"{file.parent.name}/msg/{file.stem}") not in self._store.types:
                self._store.register(get_types_from_msg(file.read_text(), name))
        self._connections = {}
        if self._ros1:
            self._writer = rosbag1.Writer(path)
            if compression:
                self._writer.set_compression(self._writer.CompressionFormat[compression.upper()])
        else:
            plugin = rosbag2.StoragePlugin[storage.upper()]
            self._writer = rosbag2.Writer(path, version=9, storage_plugin=plugin)
            if compression:
                mode = rosbag2.CompressionMode[compression.upper()]
                self._writer.set_compression(mode, rosbag2.CompressionFormat.ZSTD)

    def __enter__(self):
        self._writer.open()
        return self

    def __exit__(self, *error):
        self._writer.close()

    def compressed(self, topic, stamp_s, image, *, format="jpeg", time_s=None):
        """Add a CompressedImage, from BGR pixels or from bytes that are already encoded."""
        if not isinstance(image, bytes):
            image = cv2.imencode(".png" if "png" in format else ".jpg", image)[1].tobytes()
        header, data = self._header(stamp_s), np.frombuffer(image, np.uint8)
        message = self._new("sensor_msgs/CompressedImage", header, format, data)
        self._write(topic, message, time_s or stamp_s)

    def raw(self, topic, stamp_s, image, *, encoding="bgr8", time_s=None):
        """Add an Image."""
        data = np.frombuffer(image.tobytes(), np.uint8)
        layout = (*image.shape[:2], encoding, 0, image[0].nbytes)
        message = self._new("sensor_msgs/Image", self._header(stamp_s), *layout, data)
        self._write(topic, message, time_s or stamp_s)

    def odometry(self, topic, stamp_s, x_m=0.0, y_m=0.0, yaw_rad=0.0, *, time_s=None):
        """Add an Odometry."""
        turn = self._new(
            "geometry_msgs/Quaternion", 0.0, 0.0, math.sin(yaw_rad / 2), math.cos(yaw_rad / 2)
        )
        pose = self._new("geometry_msgs/Pose", self._new("geometry_msgs/Point", x_m, y_m, 0), turn)
        still = self._new("geometry_msgs/Vector3", 0.0, 0.0, 0.0)
        twist = self._new("geometry_msgs/Twist", still, still)
        message = self._new(
            "nav_msgs/Odometry",
            self._header(stamp_s, "odom"),
            "base_link",
            self._new("geometry_msgs/PoseWithCovariance", pose, np.zeros(36)),
            self._new("geometry_msgs/TwistWithCovariance", twist, np.zeros(36)),
        )
        self._write(topic, message, time_s or stamp_s)

    def video(self, topic, kind, stamp_s, codec, packet, *, time_s=None):
        """Add a packet of video, in a CompressedImage, a CompressedVideo or an FFMPEGPacket."""
        header, data = self._header(stamp_s), np.frombuffer(packet, np.uint8)
        name, fields = {
            "image": ("sensor_msgs/CompressedImage", (header, codec, data)),
            "foxglove": ("foxglove_msgs/CompressedVideo", (header.stamp, "occam", data, codec)),
            "ffmpeg": (_FFMPEG, (header, 0, 0, f"lib{codec.replace('h', 'x')}", 0, 0, False, data)),
        }[kind]
        self._write(topic, self._new(name, *fields), time_s or stamp_s)

    def transform(self, topic, stamp_s, parent, child, xyz=(0, 0, 0), xyzw=(0, 0, 0, 1)):
        """Add a TFMessage."""
        shift = self._new("geometry_msgs/Vector3", *xyz)
        turn = self._new("geometry_msgs/Quaternion", *xyzw)
        link = (
            self._header(stamp_s, parent),
            child,
            self._new("geometry_msgs/Transform", shift, turn),
        )
        stamped = self._new("geometry_msgs/TransformStamped", *link)
        self._write(topic, self._new("tf2_msgs/TFMessage", [stamped]), stamp_s)

    def cloud(self, topic, stamp_s, frame_id, points):
        """Add a PointCloud2 with a Velodyne's 22 bytes to a point."""
        fields = [self._new("sensor_msgs/PointField", n, 4 * i, 7, 1) for i, n in enumerate("xyz")]
        data = np.zeros((len(points), 22), np.uint8)
        data[:, :12] = np.ascontiguousarray(points, "<f4").view(np.uint8)
        layout = 1, len(points), fields, False, 22, data.size, data.ravel(), True
        header = self._header(stamp_s, frame_id)
        self._write(topic, self._new("sensor_msgs/PointCloud2", header, *layout), stamp_s)

    def _new(self, name, *fields):
        return self._store.types[name.replace("/", "/msg/")](*fields)

    def _header(self, stamp_s, frame_id="occam"):
        stamp = self._new("builtin_interfaces/Time", *divmod(_nanoseconds(stamp_s), 10**9))
        return self._new("std_msgs/Header", *[0] * self._ros1, stamp, frame_id)

    def _write(self, topic, message, time_s):
        kind = message.__msgtype__
        if topic not in self._connections:
            connection = self._writer.add_connection(topic, kind, typestore=self._store)
            self._connections[topic] = connection
        serialise = self._store.serialize_ros1 if self._ros1 else self._store.serialize_cdr
        self._writer.write(self._connections[topic], _nanoseconds(time_s), serialise(message, kind))


def write_jrdb_bag(path, images, *, rate_hz=15.0, storage="ros1", compression=None, speed_m_s=0.0):
    """Write panoramas (BGR or JPEG bytes) beside ten single cameras and odometry; give the path.

    As in JRDB, a ROS 1 bag's topics have no leading slash. The robot drives straight ahead.
    """
    slash = "" if storage == "ros1" else "/"
    single = cv2.imencode(".jpg", np.full((480, 752, 3), 90, np.uint8))[1].tobytes()
    with Bag(path, storage, compression) as bag:
        for index, image in enumerate(images):
            elapsed_s = index / rate_hz
            bag.odometry(slash + ODOMETRY, START_S + elapsed_s, x_m=speed_m_s * elapsed_s)
            for camera in CAMERAS:
                bag.compressed(slash + camera, START_S + elapsed_s, single)
            bag.compressed(slash + PANORAMA, START_S + elapsed_s, image)
    return Path(path)


def _nanoseconds(time_s):
    return round(time_s * 1e6) * 1000
