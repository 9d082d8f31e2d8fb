"""Ranges from a lidar's points: for each person, the surface in their box that is really theirs."""

import math
from collections.abc import Sequence

import numpy as np

from ormot_ros.frame import Points
from ormot_ros.geometry.camera import AngularBox, wrapped
from ormot_ros.geometry.ranging import Range, crouching

# The camera's range may be this many of its sigmas off. Legs are too like furniture for so much.
_GATE_SIGMAS, _LEGS_GATE_SIGMAS = 4.0, 2.0
_FLOOR_M = 0.1
_BODY_DEPTH_M = 0.45
_SURFACE_TO_MIDDLE_M = 0.12
_SURFACE_SHARE = 0.15
# The middle of someone seated may be well before or behind their chest.
_SIGMA_M, _SEATED_SIGMA_M = 0.09, 0.2
_FEWEST_POINTS = 3
_LEAST_BREADTH_M = 0.08
# Tables and chairs hide the legs, so the top of the box decides where the lidar reaches it.
_UPPER_SHARE = 0.5
_FLANK_SHARE = 0.5
_MOST_SPILL = 0.5
_HIDING = 4.0
_PERSON_M = 0.4
_NEAREST_M = 0.25


def ranges(
    points: Points, people: Sequence[tuple[AngularBox, Range]], camera_height_m: float | None
) -> list[Range | None]:
    """Measure each person, given their box and the camera's range. None is no surface of theirs."""
    cloud = _Cloud(points, camera_height_m)
    measured: list[Range | None] = [None] * len(people)
    for row in sorted(range(len(people)), key=lambda row: people[row][1].metres):
        measured[row] = cloud.measure(*people[row])
    return measured


class _Cloud:
    """Points in order of bearing. Those that are found to be someone's are nobody else's."""

    def __init__(self, points: Points, camera_height_m: float | None) -> None:
        x, y, z = points.T
        metres = np.sqrt(x * x + y * y)
        usable = (metres > _NEAREST_M) & (z > _FLOOR_M - (camera_height_m or math.inf))
        rows = np.flatnonzero(usable & np.isfinite(metres + z))
        bearings = np.arctan2(y[rows], x[rows])
        order = np.argsort(bearings)
        rows, bearings = rows[order], bearings[order]
        self._bearings = np.concatenate([bearings - math.tau, bearings, bearings + math.tau])
        self._metres, self._slopes = metres[rows], z[rows] / metres[rows]

    def measure(self, seen: AngularBox, by_camera: Range) -> Range | None:
        half_rad = math.asin(min(seen.breadth / 2, 1))
        middle, reach = wrapped(seen.bearing_rad), half_rad * (1 + 2 * _FLANK_SHARE)
        start, stop = self._bearings.searchsorted(
            np.array([middle - reach, middle + reach], np.float32)
        )
        rows = np.arange(start, stop) % max(len(self._metres), 1)
        across = (self._bearings[start:stop] - middle) / half_rad
        metres, slopes = self._metres[rows], self._slopes[rows]
        down = (seen.head_slope - slopes) / seen.tallness
        level = (down > 0) & (down < 1)
        upper = level & (down < _UPPER_SHARE)
        is_inside = np.abs(across) < 1
        sigmas = np.log(metres / by_camera.metres) / by_camera.error
        if np.count_nonzero(upper & is_inside) >= _FEWEST_POINTS:
            band = upper & (np.abs(sigmas) < _GATE_SIGMAS)
        else:
            band = level & (np.abs(sigmas) < _LEGS_GATE_SIGMAS) & (crouching(seen) < 1)
        surface_m = _surface_m(metres[band], across[band], sigmas[band], half_rad)
        if surface_m is None:
            return None
        range_m = surface_m + _SURFACE_TO_MIDDLE_M
        self._metres[rows[is_inside & (np.abs(metres - range_m) < _PERSON_M)]] = math.inf
        return Range(range_m, (_SIGMA_M + _SEATED_SIGMA_M * crouching(seen)) / range_m)


def _surface_m(metres: Points, across: Points, sigmas: Points, half_rad: float) -> float | None:
    """Find the likeliest layer of points as deep as a body that ends where the box does.

    `across` is from -1 to 1 inside the box. A wall, a counter or a table goes on beside it.
    """
    order = np.argsort(metres)
    metres, across, sigmas = metres[order], across[order], sigmas[order]
    is_inside = np.abs(across) < 1
    if np.count_nonzero(is_inside) < _FEWEST_POINTS:
        return None
    starts, ends = metres.searchsorted([metres - _SIGMA_M, metres + _BODY_DEPTH_M])
    kinds = np.array([np.where(is_inside, 1 - across**2, 0), is_inside, across <= -1, across >= 1])
    sums = np.pad(kinds.cumsum(axis=1), ((0, 0), (1, 0)))
    central, inside, left, right = sums[:, ends] - sums[:, starts]
    is_bounded = np.minimum(left, right) < _MOST_SPILL * _FLANK_SHARE * inside
    # People hide what is behind them, so a layer behind another is the likelier to be a wall.
    worth = central**2 / (inside + left + right + _HIDING * sums[0, starts]) / (1 + sigmas**2 / 4)
    worth *= is_inside & is_bounded & (inside >= _FEWEST_POINTS)
    first = int(worth.argmax())
    layer = starts[first] + np.flatnonzero(is_inside[starts[first] : ends[first]])
    if not worth[first] or np.ptp(across[layer]) * half_rad * metres[first] < _LEAST_BREADTH_M:
        return None
    return float(metres[layer[int(_SURFACE_SHARE * len(layer))]])
