"""The topics that the node publishes."""

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.node import Node
from std_msgs.msg import Header
from vision_msgs.msg import Detection2DArray, Detection3DArray
from visualization_msgs.msg import MarkerArray

from ormot_ros.frame import Image
from ormot_ros.msg import People
from ormot_ros.result import Answer, Result
from ormot_ros.ros import messages
from ormot_ros.ros.debug_image import DebugImage
from ormot_ros.ros.markers import markers
from ormot_ros.settings import Settings
from ormot_ros.settings.camera import CameraSettings

_DEPTH = 10


class Publishers:
    """Publishes results, the most urgent topic first."""

    def __init__(self, node: Node) -> None:
        self.diagnostics = node.create_publisher(DiagnosticArray, "/diagnostics", _DEPTH)
        self._tracks = node.create_publisher(Detection2DArray, "~/tracks", _DEPTH)
        self._tracks_3d = node.create_publisher(Detection3DArray, "~/tracks_3d", _DEPTH)
        self._people = node.create_publisher(People, "~/people", _DEPTH)
        self._markers = node.create_publisher(MarkerArray, "~/markers", _DEPTH)
        self._debug_image = DebugImage(node)

    @property
    def metres_wanted(self) -> bool:
        """Whether someone subscribes to a topic that needs the camera's geometry."""
        return any(topic.get_subscription_count() for topic in (self._tracks_3d, self._markers))

    def publish(
        self, header: Header, image: Image, reduction: int, result: Result, settings: Settings
    ) -> None:
        """Publish one frame's result, in the camera's pixels however the image was reduced."""
        width = image.shape[1] * reduction if settings.camera.wraps else None
        self._publish(header, result.enlarged(reduction), settings.camera, width)
        self._debug_image.offer(header, image, result, settings)

    def withdraw(self, header: Header, nobody: Answer, camera: CameraSettings) -> None:
        """Take back the last tracks, with one empty message on each topic."""
        self._debug_image.discard()
        self._publish(header, Result(0, 0.0, (), (nobody,)), camera, None)

    def announce(self, header: Header, nobody: Answer, camera: CameraSettings) -> None:
        """Publish the state alone, while there are no frames."""
        self._people.publish(messages.people(spatial_header(header, camera), (), nobody))

    def forget_sentence(self) -> None:
        """Drop whatever about the old sentence is still unpublished."""
        self._debug_image.discard()

    def close(self) -> None:
        """Stop drawing."""
        self._debug_image.close()

    def _publish(
        self, header: Header, result: Result, camera: CameraSettings, width: int | None
    ) -> None:
        (answer,) = result.answers
        self._tracks.publish(messages.tracks(header, answer, width))
        spatial = spatial_header(header, camera)
        self._people.publish(messages.people(spatial, result.people, answer))
        if self._tracks_3d.get_subscription_count():
            self._tracks_3d.publish(messages.tracks_3d(spatial, answer, camera.height_m))
        if self._markers.get_subscription_count():
            self._markers.publish(markers(spatial, result.people, answer, camera.height_m))


def spatial_header(header: Header, camera: CameraSettings) -> Header:
    """Give the header of what is in metres, for an image's header."""
    return Header(stamp=header.stamp, frame_id=camera.frame_id or header.frame_id)
