"""The topics that the node publishes."""

from dataclasses import replace
from functools import partial

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.node import Node
from std_msgs.msg import Header
from vision_msgs.msg import Detection2DArray, Detection3DArray
from visualization_msgs.msg import MarkerArray

from ormot_ros.io.rig import Placement
from ormot_ros.msg import People
from ormot_ros.result import Answer, Box, Result
from ormot_ros.ros import messages
from ormot_ros.ros.debug_image import DebugImage
from ormot_ros.ros.markers import markers
from ormot_ros.ros.reception import Received
from ormot_ros.ros.target import Target
from ormot_ros.settings import Settings

_DEPTH = 10


class Publishers:
    """Publishes results, the most urgent topic first."""

    def __init__(self, node: Node, frame_id: str) -> None:
        self.diagnostics = node.create_publisher(DiagnosticArray, "/diagnostics", _DEPTH)
        self._tracks = node.create_publisher(Detection2DArray, "~/tracks", _DEPTH)
        self._tracks_3d = node.create_publisher(Detection3DArray, "~/tracks_3d", _DEPTH)
        self._people = node.create_publisher(People, "~/people", _DEPTH)
        self._markers = node.create_publisher(MarkerArray, "~/markers", _DEPTH)
        self._target = Target(node)
        self._debug_image = DebugImage(node)
        self._level_frame = frame_id

    @property
    def metres_wanted(self) -> bool:
        """Whether someone subscribes to a topic that needs the camera's geometry."""
        topics = self._tracks_3d, self._markers, self._target.pose
        return any(topic.get_subscription_count() for topic in topics)

    def publish(
        self, received: Received, camera: Placement, result: Result, settings: Settings
    ) -> Header:
        """Publish one frame's result, in the camera's pixels however the image was reduced.

        Gives the header of what is in metres.
        """
        header, image, reduction = received
        setup, self._level_frame = result.setup, self._target.level_frame(camera)
        if setup.unwrapped is not None:
            image, reduction = setup.unwrapped, 1
        whole = result.with_boxes(partial(_enlarged, reduction)) if reduction > 1 else result
        self._publish(header, whole, image.shape[1] * reduction if setup.wraps else None)
        spatial = self.spatial(header)
        self._target.publish(spatial, camera, result)
        self._debug_image.offer(header, image, result, settings)
        return spatial

    def spatial(self, header: Header) -> Header:
        """Give the header of what is in metres, for an image's header."""
        return Header(stamp=header.stamp, frame_id=self._level_frame)

    def withdraw(self, header: Header, nobody: Answer) -> None:
        """Take back the last tracks, with one empty message on each topic."""
        self._debug_image.discard()
        self._publish(header, Result(0, 0.0, (), (nobody,)), None)

    def announce(self, header: Header, nobody: Answer) -> None:
        """Publish the state alone, while there are no frames."""
        self._people.publish(messages.people(self.spatial(header), (), nobody))

    def forget_sentence(self) -> None:
        """Drop whatever about the old sentence is still unpublished."""
        self._debug_image.discard()

    def close(self) -> None:
        """Stop drawing."""
        self._debug_image.close()

    def _publish(self, header: Header, result: Result, width: int | None) -> None:
        (answer,), people, height_m = result.answers, result.people, result.setup.height_m
        self._tracks.publish(messages.tracks(header, answer, width))
        spatial = self.spatial(header)
        self._people.publish(messages.people(spatial, people, answer))
        if not spatial.frame_id:  # Metres in no frame would be taken for some other frame's.
            answer, people = replace(answer, referred=()), ()
        if self._tracks_3d.get_subscription_count():
            self._tracks_3d.publish(messages.tracks_3d(spatial, answer, height_m))
        if self._markers.get_subscription_count():
            self._markers.publish(markers(spatial, people, answer, height_m))


def _enlarged(factor: int, box: Box) -> Box:
    x1, y1, x2, y2 = box
    return factor * x1, factor * y1, factor * x2, factor * y2
