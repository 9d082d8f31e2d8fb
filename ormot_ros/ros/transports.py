"""The ways in which a topic is published, so that a subscription can match them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy


@dataclass(frozen=True)
class Transport:
    """One way in which a sensor is on offer."""

    topic: str
    message_type: type
    reliable: bool
    publishers: int = field(default=1, compare=False)

    def __str__(self) -> str:
        delivery = "reliable" if self.reliable else "best effort"
        return f"{self.topic} ({self.message_type.__name__}, {delivery})"

    def subscribe(self, node: Node, callback: Callable[..., None], depth: int) -> Any:
        """Take the publishers' reliability: best effort would lose most large messages."""
        policy = ReliabilityPolicy.RELIABLE if self.reliable else ReliabilityPolicy.BEST_EFFORT
        qos = QoSProfile(depth=depth, reliability=policy)
        return node.create_subscription(self.message_type, self.topic, callback, qos)


def transports(node: Node, topic: str, types: Mapping[str, type]) -> list[Transport]:
    """Give a transport for each of some types, by their names, that a topic is published in."""
    publishers, found = node.get_publishers_info_by_topic(topic), []
    for name, message_type in types.items():
        if policies := [p.qos_profile.reliability for p in publishers if p.topic_type == name]:
            reliable = all(policy == ReliabilityPolicy.RELIABLE for policy in policies)
            found.append(Transport(topic, message_type, reliable, len(policies)))
    return found
