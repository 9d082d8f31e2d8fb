"""H.264 and H.265 over DDS."""

from array import array

import numpy as np
import pytest
from ffmpeg_image_transport_msgs.msg import FFMPEGPacket
from foxglove_msgs.msg import CompressedVideo
from sensor_msgs.msg import CompressedImage
from support.ros_rig import rig

from benchmarks.probe import Camera, stamp_ns, until
from benchmarks.streams import GROUP, packets
from ormot_ros.errors import OrmotError
from ormot_ros.ros.reception import Reception

IMAGES = [np.full((64, 256, 3), 20 + 7 * number, np.uint8) for number in range(30)]


def number_in(image):
    return round((image.mean() - 20) / 7)


@pytest.mark.parametrize(
    ("topic", "kind", "codec", "fields"),
    [
        ("image/compressed", CompressedImage, "h264", {"format": "h264"}),
        ("image", CompressedVideo, "h265", {"format": "h265"}),
        ("image/ffmpeg", FFMPEGPacket, "h265", {"encoding": "hevc;yuv420p;bgr8;bgr8"}),
    ],
)
def test_video_that_is_joined_between_keyframes(topic, kind, codec, fields):
    messages = [kind(data=array("B", data), **fields) for _, data in packets(IMAGES, codec)]
    with rig() as node, Camera(node.probe.node, topic, kind, reliable=True) as camera:
        camera.wait_for_subscriber()
        node.engine.step_s = 0.05  # Slower than the camera, so that packets queue.
        stamps = camera.play(messages[3:], 30)
        until(lambda: stamps[-1] in map(stamp_ns, node.probe.tracks.messages()))
    shown = {number_in(frame.image): frame.stamp_s for frame in node.engine.frames}
    assert GROUP <= min(shown) < 2 * GROUP
    assert shown == pytest.approx({number: stamps[number - 3] / 1e9 for number in shown}, abs=1e-3)


def test_after_a_lost_packet_nothing_is_shown_until_the_next_keyframe():
    reception = Reception()
    messages = [CompressedImage(format="h264", data=array("B", e)) for _, e in packets(IMAGES)]
    assert number_in(reception.newest(messages[:4]).image) == 3
    with pytest.raises(OrmotError, match="keyframe"):
        reception.newest([None, *messages[5:GROUP]])
    assert number_in(reception.newest(messages[GROUP : GROUP + 2]).image) == GROUP + 1
