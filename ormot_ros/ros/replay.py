"""Publishing a recording under /replay, with /clock."""

import logging
import math
import os
import time
from typing import Any

import rclpy
from nav_msgs.msg import Odometry
from rclpy.duration import Duration
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CompressedImage, Image, PointCloud2
from tf2_msgs.msg import TFMessage

from ormot_ros.errors import OrmotError
from ormot_ros.io.records import Encoded, OdometryRecord, Picture, Reading, Sweep
from ormot_ros.io.sources import Source
from ormot_ros.io.sources.folder import FolderSource
from ormot_ros.msg import People
from ormot_ros.ros import records
from ormot_ros.ros.inputs import STATIC_TF_QOS, TF_QOS

_log = logging.getLogger(__name__)
_DISCOVERY_S = 1.5
_SUBSCRIBER_WAIT_S = 3.0
_CLOCK_STEP_S = 0.02
_CATCH_UP_S = 0.2


class Replay:
    """Plays a recording's images and other sensors at the pace of their recording."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._node = rclpy.create_node(
            f"ormot_replay_{os.getpid()}", start_parameter_services=False
        )
        first = next(record for record in source.records() if isinstance(record, Picture))
        # A folder may mix formats, and a subscriber takes only one transport.
        self._compressed = isinstance(first.content, Encoded) or isinstance(source, FolderSource)
        image_type = CompressedImage if self._compressed else Image
        topic = "/replay/image/compressed" if self._compressed else "/replay/image"
        # Before advertising anything, so that a refused replay disturbs nobody.
        time.sleep(_DISCOVERY_S)
        self._refuse_other_clocks(own=0)
        self._clock = self._node.create_publisher(Clock, "/clock", 1)
        self._images = self._node.create_publisher(image_type, topic, 10)
        self._odometry = self._node.create_publisher(Odometry, "/replay/odom", 100)
        self._points = self._node.create_publisher(PointCloud2, "/replay/points", 10)
        self._tf = self._node.create_publisher(TFMessage, "/replay/tf", TF_QOS)
        self._tf_static = self._node.create_publisher(TFMessage, "/replay/tf_static", STATIC_TF_QOS)
        self._static: dict[str, Any] = {}

    def wait_for_models(self, node_name: str) -> None:
        """Wait until the node with that name has loaded its models."""
        _log.info("Waiting for the models of the node %s", node_name)
        states: list[str] = []
        people = self._node.create_subscription(
            People, f"{node_name}/people", lambda message: states.append(message.state), 1
        )
        while not states or states[-1] == People.LOADING:
            rclpy.spin_once(self._node, timeout_sec=0.1)
            if states and not self._node.count_publishers(people.topic_name):
                raise OrmotError(f"the node {node_name} ended before its models were ready")
        self._node.destroy_subscription(people)

    def play(self, *, speed: float = 1.0, loop: bool = False) -> None:
        """Publish the recording once, or until interrupted."""
        deadline_s = time.monotonic() + _SUBSCRIBER_WAIT_S
        while not self._images.get_subscription_count() and time.monotonic() < deadline_s:
            time.sleep(0.05)
        _log.info("Playing %s on %s", self._source.path, self._images.topic_name)
        self._play_once(speed)
        while loop:
            time.sleep(1 / self._source.rate_hz / speed)
            self._play_once(speed)
        self._images.wait_for_all_acked(Duration(seconds=1))

    def close(self) -> None:
        """Leave the graph."""
        self._node.destroy_node()

    def _play_once(self, speed: float) -> None:
        origin_s = clock_s = -math.inf
        for record in self._source.records():
            publisher, message = self._message(record)
            # After a stall, go on from here rather than send a burst.
            if time.monotonic() - (origin_s + record.time_s / speed) > _CATCH_UP_S:
                origin_s = time.monotonic() - record.time_s / speed
            time.sleep(max(origin_s + record.time_s / speed - time.monotonic(), 0))
            is_picture = isinstance(record, Picture)
            if is_picture or record.time_s - clock_s >= _CLOCK_STEP_S:
                self._refuse_other_clocks(own=1)
                clock_s = record.time_s
                self._clock.publish(Clock(clock=records.time_message(clock_s)))
            publisher.publish(message)

    def _message(self, record: Picture | Reading) -> tuple[Any, Any]:
        if isinstance(record, Picture):
            return self._images, records.picture_message(record, compress=self._compressed)
        if isinstance(record, OdometryRecord):
            return self._odometry, records.odometry_message(record)
        if isinstance(record, Sweep):
            return self._points, records.cloud_message(record)
        transform = records.transform_message(record)
        if not record.is_static:
            return self._tf, TFMessage(transforms=[transform])
        # A late subscriber may get only the last message.
        self._static[record.child_frame_id] = transform
        return self._tf_static, TFMessage(transforms=list(self._static.values()))

    def _refuse_other_clocks(self, own: int) -> None:
        clocks = self._node.get_publishers_info_by_topic("/clock")
        if len(clocks) > own:
            others = {clock.node_name for clock in clocks} - {self._node.get_name()}
            raise OrmotError(
                f"{', '.join(sorted(others))} already publishes /clock; "
                "stop it, or replay in another ROS_DOMAIN_ID"
            )
