"""The locked person as Nav2 takes them, and the TF frames that the node owns."""

import math

import numpy as np
from geometry_msgs.msg import Point, Pose, PoseStamped
from rclpy.node import Node
from scipy.spatial.transform import Rotation
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from ormot_ros.io.records import Transform
from ormot_ros.io.rig import Placement
from ormot_ros.result import Result
from ormot_ros.ros.inputs import TF_QOS
from ormot_ros.ros.messages import facing
from ormot_ros.ros.records import transform_message

_LEVEL = math.radians(1)


class Target:
    """Publishes `~/target`, and the frames `<node>/target` and, where needed, `<node>/camera`."""

    def __init__(self, node: Node) -> None:
        self._name = node.get_fully_qualified_name().lstrip("/")
        self.pose = node.create_publisher(PoseStamped, "~/target", 1)
        self._tf = node.create_publisher(TFMessage, "/tf", TF_QOS)

    def level_frame(self, camera: Placement) -> str:
        """Name a frame with x forward and z up: the camera's, unless that is optical or askew."""
        is_level = np.abs(camera.axes - np.eye(4)).max() < _LEVEL
        return camera.frame_id if is_level else f"{self._name}/camera"

    def publish(self, header: Header, camera: Placement, result: Result) -> None:
        """Publish what there is for one frame. `header` is in the level frame."""
        links = []
        if header.frame_id != camera.frame_id:
            turn = Rotation.from_matrix(camera.axes[:3, :3]).as_quat()
            links.append(Transform(0, 0, camera.frame_id, header.frame_id, (0, 0, 0), tuple(turn)))
        if pose := _pose(header, camera, result):
            self.pose.publish(pose)
            at, facing = pose.pose.position, pose.pose.orientation
            frames = pose.header.frame_id, f"{self._name}/target"
            links.append(Transform(0, 0, *frames, (at.x, at.y, at.z), (0, 0, facing.z, facing.w)))
        if links:
            transforms = [transform_message(link, header.stamp) for link in links]
            self._tf.publish(TFMessage(transforms=transforms))


def _pose(header: Header, camera: Placement, result: Result) -> PoseStamped | None:
    """Give the person's place on the ground, facing as a robot would that drove up to them."""
    (answer,), fixed_frame = result.answers, camera.mounting.fixed_frame
    where = answer.referred[0].location if answer.is_locked and answer.referred else None
    if not (where and where.position_m and (fixed_frame or header.frame_id)):
        return None
    (x, y), yaw_rad = where.position_m, camera.mounting.pose.yaw_rad + where.bearing_rad
    z = 0.0 if fixed_frame else -(result.setup.height_m or 0.0)
    return PoseStamped(
        header=Header(stamp=header.stamp, frame_id=fixed_frame or header.frame_id),
        pose=Pose(position=Point(x=x, y=y, z=z), orientation=facing(yaw_rad)),
    )
