"""A person's own velocity over the ground, from boxes that jitter and a robot that moves."""

import math
from collections import deque
from statistics import median
from typing import NamedTuple

from ormot_ros.frame import Pose
from ormot_ros.geometry.camera import AngularBox

_SAMPLE_S = 0.19
_SHORTEST_S = 0.35
_WINDOW_S = 1.25
_FORGET_S = 3.0
_LAG_S = 0.25
# An edge this near the horizon hardly moves with range, and says nothing about it.
_LEVEL_SLOPE = 0.04
_SIZE_JITTER = 0.03
_EDGE_JITTER_PX = 1.5
_SWAY_M = 0.05
_EDGE_LEEWAY = 2


class Sample(NamedTuple):
    """A box, its range, and where the robot stood."""

    stamp_s: float
    seen: AngularBox
    range_m: float
    pose: Pose


class Speedometer:
    """Compares each box with those of about a second before."""

    def __init__(self, *, knows_horizon: bool) -> None:
        self._knows_horizon = knows_horizon
        self._samples: deque[Sample] = deque()
        self._velocity: tuple[float, float] | None = None

    def update(self, now: Sample) -> tuple[float, float] | None:
        """Give the velocity along the camera's axes, or None while it is unknown."""
        samples = self._samples
        if not samples or now.stamp_s - samples[-1].stamp_s >= _SAMPLE_S:
            while samples and now.stamp_s - samples[0].stamp_s > (
                _WINDOW_S if len(samples) > 1 else _FORGET_S
            ):
                samples.popleft()
            self._velocity = self._measure(now)
            samples.append(now)
        return self._velocity and Pose(0.0, 0.0, -now.pose.yaw_rad).place(*self._velocity)

    def _measure(self, now: Sample) -> tuple[float, float] | None:
        earlier = [s for s in self._samples if now.stamp_s - s.stamp_s >= _SHORTEST_S][:3]
        if not earlier:
            return None
        xs, ys = zip(*(self._between(then, now) for then in earlier), strict=True)
        x, y = median(xs), median(ys)
        # The newest box is in every comparison, so only time can average its jitter out.
        x0, y0 = self._velocity or (0.0, 0.0)
        kept = math.exp((self._samples[-1].stamp_s - now.stamp_s) / _LAG_S)
        return x + kept * (x0 - x), y + kept * (y0 - y)

    def _between(self, then: Sample, now: Sample) -> tuple[float, float]:
        x, y = _position(now, now.range_m)
        if_still_m = math.hypot(x - then.pose.x_m, y - then.pose.y_m) or now.range_m
        expected = math.log(if_still_m / now.range_m)
        # Walking moves every edge of the box. Sitting down or passing behind a table moves one.
        surprise = median([0.0, *self._growths(then.seen, now.seen, expected)])
        surprise *= surprise**2 / (surprise**2 + _SIZE_JITTER**2)
        x0, y0 = _position(then, if_still_m * math.exp(surprise))
        moved = (x - x0) ** 2 + (y - y0) ** 2
        rate = moved / (moved + _SWAY_M**2) / (now.stamp_s - then.stamp_s)
        return (x - x0) * rate, (y - y0) * rate

    def _growths(self, then: AngularBox, now: AngularBox, expected: float) -> tuple[float, float]:
        """Give two measures of how much more the person grew than `expected`, as logarithms."""
        slopes = []
        if not (then.head_cut or now.head_cut):
            slopes.append((then.head_slope, now.head_slope))
        if not (then.feet_cut or now.feet_cut):
            slopes.append((then.foot_slope, now.foot_slope))
        edges = [
            _beyond(math.log(new / old) - expected, _EDGE_JITTER_PX * now.pixel / abs(new))
            for old, new in slopes
            if _telling(old, new)
        ]
        if len(slopes) < 2:
            breadth = math.log(now.breadth / then.breadth) - expected
            return (edges or [breadth])[0], breadth
        size = math.log(now.tallness / then.tallness) - expected
        if not (self._knows_horizon and edges):
            return size, size
        # Size is the steadiest measure, and the edges only have to bear it out.
        return size, _EDGE_LEEWAY * min(edges, key=lambda growth: growth * size)


def _beyond(growth: float, jitter: float) -> float:
    return growth if abs(growth) > jitter else 0.0


def _telling(old_slope: float, new_slope: float) -> bool:
    return old_slope * new_slope > 0 and min(abs(old_slope), abs(new_slope)) > _LEVEL_SLOPE


def _position(sample: Sample, range_m: float) -> tuple[float, float]:
    bearing_rad = sample.seen.bearing_rad
    return sample.pose.place(range_m * math.cos(bearing_rad), range_m * math.sin(bearing_rad))
