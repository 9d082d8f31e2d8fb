"""The subscriptions to the robot's other sensors: odometry, TF and lidars."""

from functools import partial
from typing import Any

from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy, qos_profile_sensor_data
from sensor_msgs.msg import LaserScan, PointCloud2
from tf2_msgs.msg import TFMessage

from ormot_ros.errors import OrmotError
from ormot_ros.io import clouds
from ormot_ros.io.records import OdometryRecord, Sweep, Transform
from ormot_ros.io.sensors import Sensors
from ormot_ros.ros.transports import Transport, transports
from ormot_ros.settings import Settings

TF_QOS = QoSProfile(depth=100)
STATIC_TF_QOS = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_ANY_TF_QOS = QoSProfile(depth=100, reliability=ReliabilityPolicy.BEST_EFFORT)
_LIDARS = dict(zip(clouds.TYPES, (PointCloud2, LaserScan), strict=True))
_LIDAR_DEPTH = 4


class Inputs:
    """Feeds `sensors`. `warnings` says which lidars cannot be read."""

    def __init__(self, node: Node, settings: Settings) -> None:
        self.sensors = Sensors(settings.camera)
        self.warnings: dict[str, str] = {}
        self._node = node
        more = filter(None, map(str.strip, settings.node.lidar_topics.split(",")))
        self._topics = list(map(node.resolve_topic_name, ("points", "scan", *more)))
        self._lidars: dict[Transport, Any] = {}
        self._steady = [
            node.create_subscription(Odometry, "odom", self._on_odometry, qos_profile_sensor_data),
            node.create_subscription(TFMessage, "/tf", partial(self._on_tf, False), _ANY_TF_QOS),
            node.create_subscription(
                TFMessage, "/tf_static", partial(self._on_tf, True), STATIC_TF_QOS
            ),
        ]

    def review(self) -> None:
        """Follow the lidars' publishers as they come and go."""
        offers = {one for topic in self._topics for one in transports(self._node, topic, _LIDARS)}
        for gone in self._lidars.keys() - offers:
            self._node.destroy_subscription(self._lidars.pop(gone))
        for new in offers - self._lidars.keys():
            on_sweep = partial(self._on_sweep, new.topic)
            self._lidars[new] = new.subscribe(self._node, on_sweep, _LIDAR_DEPTH)

    def close(self) -> None:
        """Unsubscribe."""
        for subscription in (*self._steady, *self._lidars.values()):
            self._node.destroy_subscription(subscription)

    def _on_odometry(self, message: Odometry) -> None:
        self.sensors.add(OdometryRecord.of(message))

    def _on_tf(self, is_static: bool, message: TFMessage) -> None:
        for each in message.transforms:
            self.sensors.add(Transform.of(each, is_static=is_static))

    def _on_sweep(self, topic: str, message: PointCloud2 | LaserScan) -> None:
        try:
            self.sensors.add(Sweep.of(message, topic))
            self.warnings.pop(topic, None)
        except OrmotError as error:
            self.warnings[topic] = f"the lidar on {topic} is not used, because {error}"
