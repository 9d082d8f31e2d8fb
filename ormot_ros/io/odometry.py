"""The robot's pose at the moment of a frame."""

import math
from bisect import bisect_left
from collections import deque
from typing import Any

from ormot_ros.frame import Pose
from ormot_ros.io.records import OdometryRecord

_KEPT = 1000
_REACH_S = 0.5


class PoseHistory:
    """The latest odometry, which arrives at its own rate and seldom on a frame's stamp."""

    def __init__(self) -> None:
        self._stamps_s: deque[float] = deque(maxlen=_KEPT)
        self._poses: deque[Pose] = deque(maxlen=_KEPT)

    def add(self, odometry: Any) -> None:
        """Take a nav_msgs/Odometry, live or recorded, or an OdometryRecord."""
        motion = odometry if isinstance(odometry, OdometryRecord) else OdometryRecord.of(odometry)
        x, y, z, w = motion.orientation
        yaw_rad = math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)
        x_m, y_m, _ = motion.position_m
        if not math.isfinite(x_m + y_m + yaw_rad):
            return
        while self._stamps_s and self._stamps_s[-1] >= motion.stamp_s:
            self._stamps_s.pop()
            self._poses.pop()
        self._stamps_s.append(motion.stamp_s)
        self._poses.append(Pose(x_m, y_m, yaw_rad))

    def at(self, stamp_s: float) -> Pose | None:
        """Give the pose at a time, or None if no odometry lies within half a second of it."""
        count = len(self._poses)
        if not count:
            return None
        later = min(max(bisect_left(self._stamps_s, stamp_s), 1), count - 1)
        earlier = max(later - 1, 0)
        start_s, end_s = self._stamps_s[earlier], self._stamps_s[later]
        if min(abs(stamp_s - start_s), abs(stamp_s - end_s)) > _REACH_S:
            return None
        if earlier == later:
            return self._poses[later]
        # Going on for at most one more interval smooths slow odometry without amplifying its noise.
        share = min(max((stamp_s - start_s) / (end_s - start_s), 0.0), 2.0)
        start, end = self._poses[earlier], self._poses[later]
        turn_rad = math.remainder(end.yaw_rad - start.yaw_rad, math.tau)
        return Pose(
            start.x_m + share * (end.x_m - start.x_m),
            start.y_m + share * (end.y_m - start.y_m),
            math.remainder(start.yaw_rad + share * turn_rad, math.tau),
        )
