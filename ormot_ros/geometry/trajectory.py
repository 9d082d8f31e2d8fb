"""Where one person is, how they move, and a bounded memory of both."""

import math
from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from ormot_ros.frame import ORIGIN, Pose
from ormot_ros.geometry import ranging
from ormot_ros.geometry.body import STANDING_M
from ormot_ros.geometry.camera import Camera
from ormot_ros.geometry.events import Event, Events
from ormot_ros.geometry.velocity import Sample, Speedometer
from ormot_ros.result import Box, Location

_MEMORY_S = 60.0
_MOMENT_S = 0.5
_RANGE_LAG_S = 0.15
_LIDAR_HOLDS_S = 0.5
_POSTURE_LAG_S = 1.0
_UPRIGHT_ASPECT = 0.53
_NOMINAL_CAMERA_M = 1.0
_LEAST_SLOPE = 0.02
_BEARING_SIGMA_RAD = math.radians(0.8)
_OFF_CENTRE_BREADTHS = 0.14


class Moment(NamedTuple):
    """One person at one time, along the camera's axes.

    Without the camera's height, metres here rest on the size of an average adult.
    """

    stamp_s: float
    bearing_rad: float
    range_m: float
    velocity_m_s: tuple[float, float] | None
    column: float
    """The middle of the box, as a share of the image's width."""
    upright: float
    """From 0 for a seated shape to 1 for a standing one."""
    stature_m: float | None
    """The height of the head, if seen. Without the camera's height, only good for comparing."""
    wraps: bool
    events_s: Mapping[Event, float]
    has_bearing: bool = True
    """False while the projection is unknown, and the bearing only a guess."""


class Trajectory:
    """One track's geometry. `now` and `location` need one `append` first.

    A `newcomer` was not in view when tracking began, and so may have entered it.
    """

    now: Moment

    def __init__(self, camera: Camera, *, newcomer: bool = True) -> None:
        self.history: deque[Moment] = deque(maxlen=round(_MEMORY_S / _MOMENT_S))
        self._camera = camera
        self._speedometer = Speedometer(knows_horizon=camera.height_m is not None)
        self._events = Events(camera.ring, newcomer=newcomer)
        self._lidar_s, self._lidar_gain = -math.inf, 1.0

    def append(
        self, stamp_s: float, box: Box, pose: Pose, by_lidar: ranging.Range | None = None
    ) -> None:
        """Add a frame in which the person is visible."""
        camera = self._camera
        self._seen = seen = camera.angular_box(box)
        range_m, self._range_error = self._range(stamp_s, by_lidar)
        velocity = self._speedometer.update(Sample(stamp_s, seen, range_m, pose))
        upright = float(seen.head_cut or seen.breadth < _UPRIGHT_ASPECT * seen.tallness)
        stature_m = self._stature_m(range_m)
        if self.history:
            elapsed_s = max(stamp_s - self.now.stamp_s, 0.0)
            if not by_lidar:
                range_m += (self.now.range_m - range_m) * math.exp(-elapsed_s / _RANGE_LAG_S)
            kept = math.exp(-elapsed_s / _POSTURE_LAG_S)
            upright += (self.now.upright - upright) * kept
            if stature_m and self.now.stature_m:
                stature_m += (self.now.stature_m - stature_m) * kept
            stature_m = stature_m or self.now.stature_m

        self._events.see(stamp_s, box)
        if velocity:
            self._events.move(stamp_s, seen.bearing_rad, range_m, velocity)
        column = (box[0] + box[2]) / 2 / camera.ring.width % 1
        self.now = Moment(
            stamp_s,
            seen.bearing_rad,
            range_m,
            velocity,
            column,
            upright,
            stature_m,
            camera.ring.wraps,
            self._events.stamps_s,
            camera.knows_directions,
        )
        if not self.history or stamp_s - self.history[-1].stamp_s >= _MOMENT_S:
            self.history.append(self.now)

    def location(self, camera_pose: Pose = ORIGIN) -> Location:
        """Give the latest position. `camera_pose` is in the fixed frame."""
        now, seen, camera_height_m = self.now, self._seen, self._camera.height_m
        bearing_rad, range_m = now.bearing_rad, now.range_m
        sigma_rad = math.hypot(_BEARING_SIGMA_RAD, _OFF_CENTRE_BREADTHS * seen.breadth)
        if not now.has_bearing:
            return Location(math.nan, math.nan)
        if camera_height_m is None and not self._has_lidar(now.stamp_s):
            return Location(bearing_rad, sigma_rad)
        return Location(
            bearing_rad,
            sigma_rad,
            range_m,
            range_m * self._range_error,
            camera_height_m and self._head_m(camera_height_m, range_m),
            now.velocity_m_s,
            camera_pose.place(range_m * math.cos(bearing_rad), range_m * math.sin(bearing_rad)),
        )

    def _range(self, stamp_s: float, by_lidar: ranging.Range | None) -> ranging.Range:
        """Join the cues. When the lidar misses someone for a moment, its last correction holds."""
        by_camera = ranging.estimate(self._seen, self._camera.height_m)
        if by_lidar:
            fused = ranging.with_lidar(by_camera, by_lidar)
            self._lidar_s, self._lidar_gain = stamp_s, fused.metres / by_camera.metres
            return fused
        gain = self._lidar_gain if self._has_lidar(stamp_s) else 1.0
        return by_camera._replace(metres=gain * by_camera.metres)

    def _has_lidar(self, stamp_s: float) -> bool:
        return stamp_s - self._lidar_s <= _LIDAR_HOLDS_S

    def _head_m(self, camera_height_m: float, range_m: float) -> float:
        height_m = min(max(camera_height_m + self._seen.head_slope * range_m, 0.5), 2.2)
        return max(height_m, STANDING_M) if self._seen.head_cut else height_m

    def _stature_m(self, range_m: float) -> float | None:
        seen = self._seen
        if self._camera.height_m is not None:
            return self._head_m(self._camera.height_m, range_m)
        # Here the range assumes an average adult, so only the horizon tells tall from short.
        if seen.is_cut or seen.foot_slope > -_LEAST_SLOPE:
            return None
        return _NOMINAL_CAMERA_M * seen.tallness / -seen.foot_slope
