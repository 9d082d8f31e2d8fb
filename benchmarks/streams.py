"""Video as drivers send it, a packet at a time."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import av

from ormot_ros.frame import Image

GROUP = 10


def packets(
    images: Sequence[Image], codec: str = "h264", *, reordered: bool = False
) -> list[tuple[int, bytes]]:
    """Give each packet's frame number and its bytes. Every tenth frame is a keyframe."""
    name = codec.replace("h", "x")
    encoder: Any = av.CodecContext.create(f"lib{name}", "w")
    encoder.height, encoder.width = images[0].shape[:2]
    encoder.pix_fmt, encoder.time_base = "yuv420p", Fraction(1, 15)
    options = f"keyint={GROUP}:min-keyint={GROUP}:scenecut=0:open-gop=0:b-adapt=0:repeat-headers=1"
    quiet = ":log-level=none" * (codec == "h265")
    encoder.options = {
        "preset": "veryfast",
        f"{name}-params": f"{options}:bframes={2 * reordered}{quiet}",
    }
    encoded = []
    for number, image in enumerate(images):
        frame = av.VideoFrame.from_ndarray(image, format="bgr24")
        frame.pts = number
        encoded += encoder.encode(frame)
    return [(packet.pts, bytes(packet)) for packet in (*encoded, *encoder.encode())]
