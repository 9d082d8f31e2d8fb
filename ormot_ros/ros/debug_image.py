"""The annotated image, drawn off the frame's thread."""

import logging
import threading
from concurrent.futures import Future, ThreadPoolExecutor

import cv2
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import Header

from ormot_ros.frame import Image
from ormot_ros.io.drawing import draw
from ormot_ros.io.records import Encoded
from ormot_ros.result import Result
from ormot_ros.ros.records import image_message
from ormot_ros.settings import Settings

_log = logging.getLogger(__name__)
_JPEG_QUALITY = 80


class DebugImage:
    """Draws while someone subscribes, and leaves a frame out rather than fall behind."""

    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(CompressedImage, "~/debug_image/compressed", 1)
        self._painter = ThreadPoolExecutor(max_workers=1)
        self._work: Future[None] | None = None
        self._wanted = False
        self._lock = threading.Lock()

    def offer(self, header: Header, image: Image, result: Result, settings: Settings) -> None:
        """Start on a frame, if there is a subscriber and the last one is done."""
        if (self._work and not self._work.done()) or not self._publisher.get_subscription_count():
            return
        self._wanted = True
        self._work = self._painter.submit(self._publish, header, image, result, settings)
        self._work.add_done_callback(_report)

    def discard(self) -> None:
        """Keep the frame that is being drawn from being published."""
        with self._lock:
            self._wanted = False

    def close(self) -> None:
        """Stop the thread."""
        self.discard()
        self._painter.shutdown()

    def _publish(self, header: Header, image: Image, result: Result, settings: Settings) -> None:
        picture = draw(image, result, max_width=settings.node.debug_width)
        _, jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])
        message = image_message(Encoded("bgr8; jpeg compressed bgr8", jpeg.tobytes()))
        message.header = header
        with self._lock:
            if self._wanted:
                self._publisher.publish(message)


def _report(work: Future[None]) -> None:
    if error := work.exception():
        _log.error("The debug image could not be drawn: %r", error)
