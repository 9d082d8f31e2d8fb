"""How far away someone is, from one box.

Each cue gives a range and its relative error, and they are averaged by those errors.
"""

import math
from typing import NamedTuple

from ormot_ros.geometry.camera import Sighting

STANDING_M = 1.75
_SEATED_M = 1.3
_TALLEST_M = 2.3
_BREADTH_M = 0.6
# A box's width over its height: up to the first someone stands, and from the second they sit.
_ASPECTS = (0.45, 0.7)
# No floor is level and no camera is upright, which matters more as the feet near the horizon.
_TILT_RAD = math.radians(1.7)
_FARTHEST_M = 200.0


class Range(NamedTuple):
    """A range over the ground, and its standard deviation as a share of it."""

    metres: float
    error: float


def estimate(seen: Sighting, camera_height_m: float | None) -> Range:
    """Use the feet on the ground plane where they show, and the size of the body."""
    crouch = crouching(seen)
    stature_m = STANDING_M + crouch * (_SEATED_M - STANDING_M)
    by_size = Range(stature_m / seen.tallness, 0.12 + 0.1 * crouch)
    by_breadth = Range(_BREADTH_M / seen.breadth, 0.25)
    by_feet = None
    if camera_height_m and seen.foot_slope < 0:
        by_feet = _by_slope(-camera_height_m, seen.foot_slope, 0.05)

    if seen.feet_cut or (seen.head_cut and not by_feet):
        # What is cut off can only bring the person nearer.
        limit_m = by_feet.metres if by_feet else STANDING_M / seen.tallness
        cues = [Range(0.9 * limit_m, 0.15), Range(min(by_breadth.metres, limit_m), 0.25)]
    elif by_feet and by_feet.metres * seen.tallness < _TALLEST_M * (1 + by_feet.error):
        cues = [by_feet] if seen.head_cut else [by_feet, by_size]
    elif camera_height_m:
        # A giant would be needed to stand where the box ends, so something hides the feet.
        cues = [by_breadth, Range(by_size.metres, 0.3)]
        rise_m = STANDING_M - camera_height_m
        if rise_m * seen.head_slope > 0 and not seen.head_cut:
            cues.append(_by_slope(rise_m, seen.head_slope, 0.15 / abs(rise_m)))
    else:
        cues = [by_size]
    return _fused(cues)


def crouching(seen: Sighting) -> float:
    """Give 0 for a box shaped like someone upright, rising to 1 for someone seated."""
    slim, squat = _ASPECTS
    return min(max((seen.breadth / seen.tallness - slim) / (squat - slim), 0.0), 1.0)


def _by_slope(rise_m: float, slope: float, error: float) -> Range:
    return Range(rise_m / slope, math.hypot(error, _TILT_RAD * (1 + slope**2) / slope))


def _fused(cues: list[Range]) -> Range:
    total = weight = 0.0
    for metres, error in cues:
        total += math.log(metres) / error**2
        weight += 1 / error**2
    return Range(min(math.exp(total / weight), _FARTHEST_M), weight**-0.5)
