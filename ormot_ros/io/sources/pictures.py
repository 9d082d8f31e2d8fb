"""The messages of a bag's image topic, as numbered pictures."""

from collections.abc import Iterator
from typing import Any

import av

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Image
from ormot_ros.io import packets
from ormot_ros.io.images import decode
from ormot_ros.io.records import Encoded, Picture
from ormot_ros.io.sources.source import Spoilt
from ormot_ros.io.stamps import Stamps, seconds


class Pictures:
    """A picture's number is its message's. Video before the first keyframe is passed over."""

    def __init__(self, frame_id: str | None = None) -> None:
        self.stamps = Stamps()
        self._frame_id = frame_id
        self._decoder = packets.PacketDecoder[packets.Origin]()
        self._count, self._last, self._time_s = 0, -1, 0.0

    def take(self, message: Any, time_s: float) -> Iterator[Picture | Spoilt]:
        """Take the next message, which is None if it is damaged."""
        index, self._count, self._time_s = self._count, self._count + 1, time_s
        try:
            if message is None:
                raise OrmotError("the message is damaged")
            origin = packets.origin_of(message)
            if codec := packets.codec_of(message):
                stamp_s = seconds(origin.stamp)
                yield from self._of(self._decoder.decode(codec, message.data, stamp_s, origin))
            elif hasattr(message, "format"):
                yield self._picture(index, origin, Encoded(message.format, bytes(message.data)))
            else:
                yield self._picture(index, origin, decode(message))
        except OrmotError as error:
            self._decoder.lose()
            self._last = index
            yield Spoilt(index, str(error))

    def finish(self, count: int) -> Iterator[Picture | Spoilt]:
        """Give what is left, of the `count` messages that the bag should hold."""
        yield from self._of(self._decoder.finish())
        if self._count and self._last < 0:
            yield Spoilt(0, packets.WAITING)
        for lost in range(self._count, count):
            yield Spoilt(lost, "the bag is damaged or cut off")

    def _of(self, frames: Iterator[tuple[av.VideoFrame, packets.Origin]]) -> Iterator[Picture]:
        for frame, origin in frames:
            index = self._count - 1 - self._decoder.backlog
            yield self._picture(index, origin, packets.pixels(frame))

    def _picture(self, index: int, origin: packets.Origin, content: Encoded | Image) -> Picture:
        # A bag with no stamps runs on its time of recording, as its odometry then does.
        own_s = seconds(origin.stamp) or (self._time_s if self._last < 0 else 0)
        self._last = index = max(index, self._last + 1)
        stamp_s = self.stamps.mend(own_s, self._time_s)
        return Picture(index, self._time_s, stamp_s, content, self._frame_id or origin.frame_id)
