"""Finding the camera's topic, and subscribing in the way that it publishes."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription
from sensor_msgs.msg import CompressedImage, Image

from ormot_ros.ros.meter import Meter

ImageMessage: TypeAlias = Image | CompressedImage

_log = logging.getLogger(__name__)
_TYPES = {"sensor_msgs/msg/Image": Image, "sensor_msgs/msg/CompressedImage": CompressedImage}
# Raw frames need no decoding, but best effort loses most of them.
_PREFERRED = [(Image, True), (CompressedImage, True), (CompressedImage, False), (Image, False)]
_PATIENCE_S = 2.0
# With room for only one, the first piece of a frame would push out one that is being resent.
_DEPTH = 3
# Humble's rclpy gives a callback no sequence numbers.
_NUMBERED = hasattr(Subscription, "CallbackType")


@dataclass(frozen=True)
class Transport:
    """One way in which the camera is on offer."""

    topic: str
    message_type: type
    reliable: bool

    def __str__(self) -> str:
        delivery = "reliable" if self.reliable else "best effort"
        return f"{self.topic} ({self.message_type.__name__}, {delivery})"


class ImageSubscription:
    """Hands over the newest frame of `image` or `image/compressed`, one transport at a time."""

    def __init__(self, node: Node, on_image: Callable[[ImageMessage], None], meter: Meter) -> None:
        self.topic: str = node.resolve_topic_name("image")
        self.transport: Transport | None = None
        self.offered = False
        self._node = node
        self._on_image = on_image
        self._meter = meter
        self._subscription: Subscription | None = None
        self._heard_s = 0.0
        self._number: int | None = None
        self._publishers = 0

    def review(self) -> None:
        """Follow publishers as they come and go, and leave a silent transport for another."""
        offers = self._offers()
        self.offered = bool(offers)
        if not offers:
            return
        if self.transport not in offers:
            self._subscribe(offers[0])
        elif len(offers) > 1 and time.monotonic() - self._heard_s > _PATIENCE_S:
            self._subscribe(offers[(offers.index(self.transport) + 1) % len(offers)])

    def elsewhere(self) -> list[str]:
        """List the image topics that other nodes publish."""
        own = self._node.resolve_topic_name("~/debug_image/compressed")
        return sorted(
            topic
            for topic, types in self._node.get_topic_names_and_types()
            if topic != own and _TYPES.keys() & types and self._node.count_publishers(topic)
        )

    def close(self) -> None:
        """Unsubscribe."""
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
            self._subscription = None

    def _offers(self) -> list[Transport]:
        offers = []
        for topic in (self.topic, f"{self.topic}/compressed"):
            publishers = self._node.get_publishers_info_by_topic(topic)
            for name, message_type in _TYPES.items():
                policies = [p.qos_profile.reliability for p in publishers if p.topic_type == name]
                if policies:
                    reliable = all(policy == ReliabilityPolicy.RELIABLE for policy in policies)
                    offers.append(Transport(topic, message_type, reliable))
                    if offers[-1] == self.transport:
                        self._publishers = len(policies)
        return sorted(
            offers, key=lambda offer: _PREFERRED.index((offer.message_type, offer.reliable))
        )

    def _subscribe(self, transport: Transport) -> None:
        self.close()
        policy = ReliabilityPolicy.RELIABLE if transport.reliable else ReliabilityPolicy.BEST_EFFORT
        self._subscription = self._node.create_subscription(
            transport.message_type,
            transport.topic,
            self._take if _NUMBERED else self._take_unnumbered,
            QoSProfile(depth=_DEPTH, reliability=policy),
        )
        self.transport = transport
        self._heard_s = time.monotonic()
        self._number = None

    def _take_unnumbered(self, message: ImageMessage) -> None:
        self._take(message, {})

    def _take(self, message: ImageMessage, info: dict[str, Any]) -> None:
        assert self._subscription is not None
        handle = self._subscription.handle
        for _ in range(_DEPTH):
            with handle:
                newer = handle.take_message(type(message), False)
            if newer is None:
                break
            message, info = newer
        self._count(info.get("publication_sequence_number") or 0)
        self._heard_s = time.monotonic()
        self._on_image(message)

    def _count(self, number: int) -> None:
        if self._number is None:
            _log.info("Receiving %s", self.transport)
        # Each publisher has its own count, so only a lone one's gaps mean anything.
        elif self._publishers == 1 and number > self._number + 1:
            self._meter.miss(number - self._number - 1)
        self._number = number
