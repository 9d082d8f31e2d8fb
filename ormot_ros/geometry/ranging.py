"""How far away someone is, from one box.

Each cue gives a range and its relative error, and they are averaged by those errors.
"""

import math
from typing import NamedTuple

from ormot_ros.geometry.body import SEATED_M, STANDING_M
from ormot_ros.geometry.camera import AngularBox

_TALLEST_M = 2.3
_BREADTH_M = 0.55
_BROADEST_M = 0.7
# A box's width over its height: up to the first someone stands, and from the second they sit.
_ASPECTS = (0.38, 0.6)
# No floor is level and no camera is upright, which matters more as the feet near the horizon.
_TILT_RAD = math.radians(1.7)
_FARTHEST_M = 200.0
# The cues share one box, so their errors are not independent.
_SHARED_ERROR = 1.25


class Range(NamedTuple):
    """A range over the ground, and its standard deviation as a share of it."""

    metres: float
    error: float


def estimate(seen: AngularBox, camera_height_m: float | None) -> Range:
    """Use the feet on the ground plane where they show, and the size of the body."""
    crouch = crouching(seen)
    stature_m = STANDING_M + crouch * (SEATED_M - STANDING_M)
    by_size = Range(stature_m / seen.tallness, 0.13 + 0.07 * crouch)
    if_whole_m = STANDING_M / seen.tallness
    if camera_height_m is None:
        return _cut_off(if_whole_m, seen) if seen.is_cut else by_size

    # The feet of someone seated are stretched out, tucked in or under a table.
    by_feet = _by_slope(-camera_height_m, seen.foot_slope, 0.05 + 0.2 * crouch)
    if seen.feet_cut:
        rough = _cut_off(by_feet.metres if by_feet else if_whole_m, seen)
        # The box's shape no longer tells standing from sitting, so the better fit is taken.
        heads = filter(None, (_by_head(seen, m - camera_height_m) for m in (STANDING_M, SEATED_M)))
        by_head = min(heads, key=lambda cue: abs(cue.metres - rough.metres), default=None)
        return _fused(rough, by_head)
    if seen.head_cut:
        return by_feet or _cut_off(if_whole_m, seen)
    if by_feet and by_feet.metres * seen.tallness < _TALLEST_M * (1 + by_feet.error):
        by_head = _by_head(seen, stature_m - camera_height_m) if crouch > 0.5 else None
        # Someone who is much too small for where they stand is a child.
        shortfall = math.log(by_size.metres / by_feet.metres) - by_feet.error
        return _fused(by_feet, Range(by_size.metres, max(by_size.error, shortfall)), by_head)
    # Only a giant could stand where the box ends. A whole figure is on higher ground, and
    # otherwise something hides the feet.
    if not crouch:
        return by_size
    by_breadth = Range(_BREADTH_M / seen.breadth, 0.3)
    return _fused(by_breadth, _by_head(seen, STANDING_M - camera_height_m))


def with_lidar(by_camera: Range, by_lidar: Range) -> Range:
    """Average the two, whose errors are independent."""
    metres, error = _fused(by_camera, by_lidar)
    return Range(metres, error / _SHARED_ERROR)


def crouching(seen: AngularBox) -> float:
    """Give 0 for a box shaped like someone upright, rising to 1 for someone seated."""
    slim, squat = _ASPECTS
    return min(max((seen.breadth / seen.tallness - slim) / (squat - slim), 0.0), 1.0)


def _cut_off(limit_m: float, seen: AngularBox) -> Range:
    """Whatever lies outside the image can only bring the person nearer than the limit."""
    return _fused(Range(min(0.95 * limit_m, _BROADEST_M / seen.breadth), 0.16))


def _by_head(seen: AngularBox, rise_m: float) -> Range | None:
    if seen.head_cut:
        return None
    return _by_slope(rise_m, seen.head_slope, 0.1 / max(abs(rise_m), 0.01))


def _by_slope(rise_m: float, slope: float, error: float) -> Range | None:
    if rise_m * slope <= 0:
        return None
    return Range(rise_m / slope, math.hypot(error, _TILT_RAD * (1 + slope**2) / slope))


def _fused(*cues: Range | None) -> Range:
    total = weight = 0.0
    for metres, error in filter(None, cues):
        total += math.log(metres) / error**2
        weight += 1 / error**2
    return Range(min(math.exp(total / weight), _FARTHEST_M), _SHARED_ERROR * weight**-0.5)
