"""The robot's own motion: from odometry when there is some, else from the background."""

import math

from ormot_ros.frame import Floats, Image, Pose
from ormot_ros.geometry.background import Background
from ormot_ros.geometry.camera import Camera, wrapped

_NOWHERE = Pose(0.0, 0.0, 0.0)
_FASTEST_M_S = 15.0
_SLACK_M = 0.3


class EgoMotion:
    """Adds up steps from either source, so the pose never jumps when odometry starts or stops."""

    def __init__(self, camera: Camera) -> None:
        self.is_blind = False
        """Whether the last step was told by neither source, and so taken as no motion."""
        self._background = Background(camera)
        self._pose = _NOWHERE
        self._stamp_s = -math.inf
        self._odometry: Pose | None = None

    def update(self, stamp_s: float, grey: Image, boxes: Floats, odometry: Pose | None) -> Pose:
        """Give the pose since the first frame. `grey` has any scale; `boxes` are full-size."""
        if odometry and not math.isfinite(odometry.x_m + odometry.y_m + odometry.yaw_rad):
            odometry = None
        step = _between(self._odometry, odometry) if self._odometry and odometry else None
        # Odometry that restarts, or a localiser that corrects itself, is not motion.
        reach_m = _SLACK_M + _FASTEST_M_S * (stamp_s - self._stamp_s)
        if step and math.hypot(step.x_m, step.y_m) <= reach_m:
            self._background.remember(grey)
        else:
            step = self._background.step(stamp_s, grey, boxes)
        self.is_blind = step is None
        self._pose = _after(self._pose, step or _NOWHERE)
        self._stamp_s, self._odometry = stamp_s, odometry
        return self._pose


def _after(start: Pose, step: Pose) -> Pose:
    cos, sin = math.cos(start.yaw_rad), math.sin(start.yaw_rad)
    return Pose(
        start.x_m + cos * step.x_m - sin * step.y_m,
        start.y_m + sin * step.x_m + cos * step.y_m,
        wrapped(start.yaw_rad + step.yaw_rad),
    )


def _between(start: Pose, end: Pose) -> Pose:
    shift = Pose(end.x_m - start.x_m, end.y_m - start.y_m, end.yaw_rad)
    return _after(Pose(0.0, 0.0, -start.yaw_rad), shift)
