"""Where the camera is on the robot and in the world, from TF and the odometry."""

import math
from dataclasses import dataclass

import numpy as np

from ormot_ros.frame import ORIGIN, Floats, Mounting, Pose
from ormot_ros.io.records import OdometryRecord, Transform
from ormot_ros.io.transforms import TransformBuffer
from ormot_ros.settings.camera import CameraSettings

# An optical frame has z forward, x right and y down.
_OPTICAL = np.array([[0.0, -1, 0, 0], [0, 0, -1, 0], [1, 0, 0, 0], [0, 0, 0, 1]])
_LOWEST_M, _LONGEST_LEGS_M = 0.15, 1.2


@dataclass(frozen=True)
class Placement:
    """The camera at one moment. Its level frame has x where the picture faces, y left and z up.

    `axes` takes points from the level frame to `frame_id`, and `odometry` to the odometry's frame.
    """

    frame_id: str
    stamp_s: float
    axes: Floats
    odometry_frame: str
    odometry: Floats | None
    mounting: Mounting

    @property
    def pose(self) -> Pose | None:
        """The pose by odometry."""
        return None if self.odometry is None else _on_ground(self.odometry)


class Rig:
    """Keeps an odometry topic apart from TF, since the two often give the same link."""

    def __init__(self, settings: CameraSettings) -> None:
        self.tf = TransformBuffer()
        self._settings = settings
        self._odometry = TransformBuffer()
        self._latest: Transform | None = None
        self._names: dict[tuple[str, ...], tuple[str, str]] = {}

    def add(self, record: Transform | OdometryRecord) -> None:
        """Take a transform or an odometry message."""
        if isinstance(record, OdometryRecord):
            self._latest = record.transform()
            self._odometry.add(self._latest)
        else:
            if record.child_frame_id not in self.tf:
                self._names.clear()
            self.tf.add(record)

    def place(self, image_frame: str, stamp_s: float) -> Placement:
        """Place the camera that took an image."""
        frame = self._settings.frame_id or image_frame.lstrip("/")
        lineage = tuple(self.tf.lineage(frame))
        base, odom = self._names.get(lineage) or self._names.setdefault(lineage, self._named(frame))
        on_base = self.tf.lookup(base, frame, stamp_s) if base != frame else None
        axes, is_upside_down = _level_axes(frame, on_base)
        odom = self._latest.frame_id if self._latest else odom
        odometry = self._in_odometry(odom, frame, axes, stamp_s)

        fixed = self._settings.fixed_frame or odom or lineage[-1]
        from_odom = None if odometry is None else self.tf.lookup(fixed, odom, stamp_s)
        if odometry is not None and from_odom is not None:
            pose = _on_ground(from_odom @ odometry)
        elif fixed != frame and (matrix := self.tf.lookup(fixed, frame, stamp_s)) is not None:
            pose = _on_ground(matrix @ axes)
        else:
            pose = None
        warning = None
        if odom and odometry is None:
            warning = (
                "the odometry is not used, because none is stamped within 0.5 s of the image; "
                "has it stopped, or is the camera on another clock?"
            )
        elif pose is None and fixed != frame:
            warning = f"positions are the camera's own, because TF does not join it to {fixed}"
        mounting = Mounting(
            fixed if pose else "",
            pose or ORIGIN,
            _height_m(base, on_base, odometry),
            is_upside_down,
            (warning,) if warning else (),
        )
        return Placement(frame, stamp_s, axes, odom, odometry, mounting)

    def into(self, camera: Placement, frame: str, stamp_s: float) -> Floats | None:
        """Give the matrix from a frame as it was at `stamp_s` to the camera's level frame now."""
        matrix = self.tf.lookup(camera.frame_id, frame, stamp_s)
        if matrix is None:
            if camera.odometry is None or frame != camera.odometry_frame:
                return None
            return np.asarray(np.linalg.inv(camera.odometry), np.float64)
        then = self._in_odometry(camera.odometry_frame, camera.frame_id, camera.axes, stamp_s)
        if then is None or camera.odometry is None:
            return camera.axes.T @ matrix
        return np.asarray(np.linalg.solve(camera.odometry, then) @ camera.axes.T @ matrix)

    def _named(self, frame: str) -> tuple[str, str]:
        """Find the robot's base and the odometry's frame by the names of REP 105 and REP 120."""
        relatives = self.tf.relatives(frame)
        ancestors = list(self.tf.lineage(frame))
        odom = next((each for each in ancestors if each.rpartition("/")[2].startswith("odom")), "")
        link = next((each for each in ancestors if each.endswith("base_link")), "")
        feet = [each for each in relatives if each.endswith("base_footprint")]
        own = [each for each in feet if each in ancestors or link in self.tf.lineage(each)]
        under_odom = ancestors[max(ancestors.index(odom) - 1, 0)] if odom else frame
        return next(iter(own), link or under_odom), odom

    def _in_odometry(self, odom: str, frame: str, axes: Floats, stamp_s: float) -> Floats | None:
        if odom and (matrix := self.tf.lookup(odom, frame, stamp_s)) is not None:
            return matrix @ axes
        if not self._latest:
            return None
        robot = self._latest.child_frame_id
        if (matrix := self._odometry.lookup(odom, robot, stamp_s)) is None:
            return None
        # Where TF does not say, the camera stands over the robot's centre and faces as it does.
        on_robot = self.tf.lookup(robot, frame, stamp_s)
        return matrix if on_robot is None else matrix @ on_robot @ axes


def _level_axes(frame: str, on_base: Floats | None) -> tuple[Floats, bool]:
    """Give the level frame in the camera's, and whether the picture is upside down."""
    if on_base is None:
        return (_OPTICAL if "optical" in frame else np.eye(4)), False
    is_optical = "optical" in frame or abs(on_base[2, 1]) > abs(on_base[2, 2])
    facing = on_base @ _OPTICAL if is_optical else on_base
    yaw_rad = _on_ground(facing).yaw_rad
    cos, sin, axes = math.cos(yaw_rad), math.sin(yaw_rad), np.eye(4)
    axes[:3, :3] = on_base[:3, :3].T @ [[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]
    return axes, bool(facing[2, 2] < 0)


def _height_m(base: str, on_base: Floats | None, odometry: Floats | None) -> float | None:
    if on_base is None:
        return None
    height_m = float(on_base[2, 3])
    # A legged robot has no footprint, and its odometry says how high its body stands.
    body_m = 0.0 if odometry is None else float(odometry[2, 3]) - height_m
    if not base.endswith("base_footprint") and 0 < body_m < _LONGEST_LEGS_M:
        height_m += body_m
    return height_m if height_m >= _LOWEST_M else None


def _on_ground(matrix: Floats) -> Pose:
    return Pose(float(matrix[0, 3]), float(matrix[1, 3]), math.atan2(matrix[1, 0], matrix[0, 0]))
