"""Finding the camera's topic, and subscribing in the way that it publishes."""

import logging
import pkgutil
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from rclpy.node import Node
from rclpy.subscription import Subscription
from sensor_msgs.msg import CompressedImage, Image

from ormot_ros.io import packets
from ormot_ros.ros.meter import Meter
from ormot_ros.ros.transports import Transport, transports

_log = logging.getLogger(__name__)
_PATIENCE_S = 2.0
# With room for only one, the first piece of a frame would push out one that is being resent. Video
# needs every packet, also those that come while the node is held up.
_RAW_DEPTH, _COMPRESSED_DEPTH = 3, 30
# Humble's rclpy gives a callback no sequence numbers, and Cyclone DDS gives none to rclpy.
_NUMBERED = hasattr(Subscription, "CallbackType")
_UNSUPPORTED = 2**64 - 1


class ImageSubscription:
    """Hands over the messages that have come on `image` or under it, one transport at a time.

    A None among them stands for messages that were lost.
    """

    def __init__(
        self, node: Node, on_messages: Callable[[Sequence[Any]], None], meter: Meter
    ) -> None:
        self.topic: str = node.resolve_topic_name("image")
        self.transport: Transport | None = None
        self.offered = False
        self.counts_losses = False
        """Whether gaps show, which takes sequence numbers and a lone publisher."""
        self._node = node
        self._on_messages = on_messages
        self._meter = meter
        self._types = _installed_types()
        self._subscription: Subscription | None = None
        self._heard_s = 0.0
        self._number: int | None = None

    def review(self) -> None:
        """Follow publishers as they come and go, and leave a silent transport for another."""
        topics = (self.topic + suffix for suffix in ("", *packets.SUFFIXES))
        offers = [one for topic in topics for one in transports(self._node, topic, self._types)]
        offers.sort(key=_preference)
        self.offered = bool(offers)
        if not offers:
            return
        if self.transport not in offers:
            self._subscribe(offers[0])
        elif len(offers) > 1 and time.monotonic() - self._heard_s > _PATIENCE_S:
            self._subscribe(offers[(offers.index(self.transport) + 1) % len(offers)])
        else:
            self.transport = offers[offers.index(self.transport)]

    def elsewhere(self) -> list[str]:
        """List the image topics that other nodes publish."""
        own = self._node.resolve_topic_name("~/debug_image/compressed")
        return sorted(
            topic
            for topic, types in self._node.get_topic_names_and_types()
            if topic != own and self._types.keys() & types and self._node.count_publishers(topic)
        )

    def close(self) -> None:
        """Unsubscribe."""
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
            self._subscription = None

    def _subscribe(self, transport: Transport) -> None:
        self.close()
        depth = _RAW_DEPTH if transport.message_type is Image else _COMPRESSED_DEPTH
        callback = self._take if _NUMBERED else self._take_unnumbered
        self._subscription = transport.subscribe(self._node, callback, depth)
        self.transport = transport
        self._heard_s = time.monotonic()
        self._number = None

    def _take_unnumbered(self, message: Any) -> None:
        self._take(message, {})

    def _take(self, message: Any, info: dict[str, Any]) -> None:
        assert self._subscription is not None
        handle, taken, messages = self._subscription.handle, [(message, info)], []
        for _ in range(self._subscription.qos_profile.depth):
            with handle:
                newer = handle.take_message(type(message), False)
            if newer is None:
                break
            taken.append(newer)
        for message, info in taken:
            is_after_gap = self._count(info.get("publication_sequence_number") or _UNSUPPORTED)
            messages += [None, message] if is_after_gap else [message]
        self._meter.miss(len(taken) - 1)
        self._heard_s = time.monotonic()
        self._on_messages(messages)

    def _count(self, number: int) -> bool:
        """Count the messages lost before one, and tell whether the stream is broken there."""
        assert self.transport
        last, self._number = self._number, number
        self.counts_losses = number != _UNSUPPORTED and self.transport.publishers == 1
        if last is None:
            _log.info("Receiving %s", self.transport)
            return True
        lost = max(number - last - 1, 0) if self.counts_losses else 0
        self._meter.miss(lost)
        return lost > 0


def _installed_types() -> dict[str, type]:
    types = {"sensor_msgs/msg/Image": Image, "sensor_msgs/msg/CompressedImage": CompressedImage}
    for name in packets.TYPES:
        with suppress(ImportError):
            types[name] = pkgutil.resolve_name(name.replace("/", "."))
    return types


def _preference(offer: Transport) -> tuple[int, bool]:
    """Raw frames need no decoding, but best effort loses most of them. Video loses detail."""
    if offer.message_type is Image:
        return (0 if offer.reliable else 3), False
    return (1 if offer.message_type is CompressedImage else 2), not offer.reliable
