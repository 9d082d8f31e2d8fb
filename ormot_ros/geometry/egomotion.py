"""The robot's own motion: the turn as the picture shows it, and the travel by odometry."""

import math

from ormot_ros.frame import ORIGIN, Floats, Image, Pose
from ormot_ros.geometry.background import Background
from ormot_ros.geometry.camera import Camera, wrapped
from ormot_ros.geometry.disagreement import Disagreement

_FASTEST_M_S = 15.0
_SLACK_M = 0.3


class EgoMotion:
    """Adds up steps from either source, so the pose never jumps when odometry starts or stops."""

    def __init__(self, camera: Camera) -> None:
        self.turn_rad: float | None = None
        """The picture's last turn, or None if neither source told it."""
        self.disagreement = Disagreement()
        self._background = Background(camera)
        self._pose = ORIGIN
        self._stamp_s = -math.inf
        self._odometry: Pose | None = None

    def update(self, stamp_s: float, grey: Image, boxes: Floats, odometry: Pose | None) -> Pose:
        """Give the mount's pose since the first frame. Unlike `grey`, `boxes` are full-size."""
        if odometry and not math.isfinite(sum(odometry)):
            odometry = None
        elapsed_s, lead_rad = stamp_s - self._stamp_s, self.disagreement.lead_rad
        seen = self._background.step(stamp_s, grey, boxes)
        told = _between(self._odometry, odometry) if self._odometry and odometry else None
        # Odometry that restarts, or a localiser that corrects itself, is not motion.
        if told and math.hypot(told.x_m, told.y_m) <= _SLACK_M + _FASTEST_M_S * elapsed_s:
            self.turn_rad = self.disagreement.settle(told.yaw_rad, seen and seen.yaw_rad, elapsed_s)
            step = told._replace(yaw_rad=self.turn_rad + lead_rad - self.disagreement.lead_rad)
        else:
            self.turn_rad, step = seen and seen.yaw_rad, seen or ORIGIN
            step = Pose(*Pose(0.0, 0.0, lead_rad).place(step.x_m, step.y_m), step.yaw_rad)
        self._pose = _after(self._pose, step)
        self._stamp_s, self._odometry = stamp_s, odometry
        return self._pose


def _after(start: Pose, step: Pose) -> Pose:
    return Pose(*start.place(step.x_m, step.y_m), wrapped(start.yaw_rad + step.yaw_rad))


def _between(start: Pose, end: Pose) -> Pose:
    shift = Pose(end.x_m - start.x_m, end.y_m - start.y_m, end.yaw_rad)
    return _after(Pose(0.0, 0.0, -start.yaw_rad), shift)
