"""Video that comes a packet to a message, live or recorded."""

import re
from collections.abc import Iterator
from typing import Any, Generic, NamedTuple, TypeVar

import av
import numpy as np

from ormot_ros.errors import OrmotError
from ormot_ros.frame import Image
from ormot_ros.io.limits import MAX_HEIGHT, MAX_WIDTH, check_size

TYPES = ("foxglove_msgs/msg/CompressedVideo", "ffmpeg_image_transport_msgs/msg/FFMPEGPacket")
SUFFIXES = ("/compressed", "/ffmpeg", "/foxglove")
"""Where image_transport puts a camera's other encodings."""
WAITING = "the video has had no keyframe with its parameter sets yet"
# Publishers name a codec, or the encoder that they use.
_DECODERS = {"264|avc": "h264", "265|hevc": "hevc", "vp9": "vp9", "av1": "libdav1d"}
_MOST_PENDING = 32
_Tag = TypeVar("_Tag")


class Origin(NamedTuple):
    """A header's fields."""

    stamp: Any
    frame_id: str


def origin_of(message: Any) -> Origin:
    """Read the header of any picture's message. A CompressedVideo has only its fields."""
    if hasattr(message, "header"):
        return Origin(message.header.stamp, message.header.frame_id)
    return Origin(message.timestamp, message.frame_id)


def codec_of(message: Any) -> str | None:
    """Name the decoder of a message that is a packet of video. A still picture has none."""
    if hasattr(message, "step"):
        return None
    name = message.format if hasattr(message, "format") else message.encoding
    for pattern, decoder in _DECODERS.items():
        if re.search(pattern, name.partition(";")[0], re.IGNORECASE):
            return decoder
    if hasattr(message, "header") and hasattr(message, "format"):
        return None
    raise OrmotError(f"cannot decode {name!r} video; publish H.264 or H.265")


def pixels(frame: av.VideoFrame) -> Image:
    """Convert a decoded frame."""
    check_size(frame.width, frame.height)
    return np.ascontiguousarray(frame.to_ndarray(format="bgr24"), np.uint8)


class PacketDecoder(Generic[_Tag]):
    """Gives nothing from its start, or from a lost packet, until the next keyframe."""

    def __init__(self) -> None:
        self.is_waiting = True
        self._name, self._count = "", 0
        self._context: Any = None
        self._pending: dict[int, tuple[float, _Tag]] = {}

    @property
    def backlog(self) -> int:
        """How many packets are still to give their frames."""
        return len(self._pending)

    def decode(
        self, codec: str, data: Any, stamp_s: float, tag: _Tag
    ) -> Iterator[tuple[av.VideoFrame, _Tag]]:
        """Take a packet, and give the frames that it completes, each with its message's tag."""
        if codec != self._name:
            self._name, self._context = codec, av.CodecContext.create(codec, "r")
            self._context.options = {"max_pixels": str(2 * MAX_WIDTH * MAX_HEIGHT)}
            self.lose()
        if len(data):  # An empty packet would end the stream.
            packet = av.Packet(bytes(data))
            packet.pts = self._count = self._count + 1
            self._pending[self._count] = stamp_s, tag
            self._pending.pop(self._count - _MOST_PENDING, None)
            yield from self._frames(packet)

    def finish(self) -> Iterator[tuple[av.VideoFrame, _Tag]]:
        """Give the frames that reordering still holds back."""
        return self._frames(None) if self._context else iter(())

    def lose(self) -> None:
        """Note that a packet is missing, without which the next pictures would be smeared."""
        self.is_waiting = True

    def _frames(self, packet: Any) -> Iterator[tuple[av.VideoFrame, _Tag]]:
        try:
            frames = self._context.decode(packet)
        except av.FFmpegError:
            # A message may hold parameter sets alone, which FFmpeg keeps and calls an error.
            self._pending.pop(self._count, None)
            self.lose()
            return
        for frame in frames:
            if frame.key_frame and self.is_waiting:
                self._pending = {k: v for k, v in self._pending.items() if k >= frame.pts}
            self.is_waiting = frame.is_corrupt or (self.is_waiting and not frame.key_frame)
            if self._pending and not self.is_waiting:
                # Frames come in the order of their stamps, even where packets do not.
                first = min(self._pending, key=lambda key: self._pending[key][0])
                yield frame, self._pending.pop(first)[1]
