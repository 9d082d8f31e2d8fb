"""From the camera's messages to its newest picture."""

import math
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from std_msgs.msg import Header

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Image
from ormot_ros.io import packets
from ormot_ros.io.images import decode_live
from ormot_ros.io.stamps import seconds

_SAMPLE_STEP = 16


class Received(NamedTuple):
    """A picture, and how many times smaller than the camera's it is."""

    header: Header
    image: Image
    reduction: int = 1


class Reception:
    """Decodes every packet of video, and of still pictures only the last."""

    def __init__(self) -> None:
        self._decoder = packets.PacketDecoder[packets.Origin]()

    def newest(self, messages: Sequence[Any]) -> Received | None:
        """Give the newest picture, if the messages complete one. None among them is a gap."""
        if not packets.codec_of(messages[-1]):
            return Received(messages[-1].header, *decode_live(messages[-1]))
        newest = None
        for message in messages:
            if message is not None and (codec := packets.codec_of(message)):
                origin = packets.origin_of(message)
                frames = self._decoder.decode(codec, message.data, seconds(origin.stamp), origin)
                *_, newest = newest, *frames
            else:
                self._decoder.lose()
        if newest:
            frame, origin = newest
            return Received(Header(**origin._asdict()), packets.pixels(frame))
        if self._decoder.is_waiting:
            raise OrmotError(packets.WAITING)
        return None


class RepeatWatch:
    """Notices a driver that sends one picture over and over. A sensor's noise never repeats."""

    def __init__(self) -> None:
        self._sample = b""
        self._digest: int | None = None
        self._since_s = math.inf

    def repeated_s(self, image: Image, stamp_s: float) -> float:
        """Take a picture, and say for how long it has been the same."""
        sample = image[::_SAMPLE_STEP, ::_SAMPLE_STEP].tobytes()
        digest = zlib.crc32(image.data) if sample == self._sample else None
        if digest is None or self._digest not in (None, digest) or stamp_s < self._since_s:
            self._since_s = stamp_s
        self._sample, self._digest = sample, digest
        return stamp_s - self._since_s
