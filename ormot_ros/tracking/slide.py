"""The camera's turn as the boxes show it, for when neither odometry nor the background does."""

import numpy as np

from ormot_ros.frame import Floats
from ormot_ros.geometry.ring import Ring, centres, sizes

_REACH_SHARE = 0.03
_STEP_PX = 2.0
_SHAPE_SIGMA = 0.15
_PLACE_SIGMA = 0.04
_FEWEST_VOTES = 2.0
_STEADY_VOTES = 2.0


def slide_px(ring: Ring, expected: Floats, found: Floats) -> float | None:
    """Give the sideways shift that lays the most expected boxes on found ones, if several agree."""
    offsets = centres(found)[None] - centres(expected)[:, None]
    across, heights = ring.shortest(offsets[..., 0]), sizes(expected)[:, 1:]
    growth = np.log(sizes(found)[None, :, 1] / heights)
    alike = np.exp(-(growth**2 + (offsets[..., 1] / heights) ** 2) / (2 * _SHAPE_SIGMA**2))
    reach_px = _REACH_SHARE * ring.width
    rows, columns = np.nonzero((np.abs(across) < reach_px) & (alike > 0.1))
    if not len(rows):
        return None

    shifts = np.linspace(-reach_px, reach_px, 151)
    misses = (across[rows, columns, None] - shifts) / (_PLACE_SIGMA * heights[rows] + _STEP_PX)
    support = alike[rows, columns, None] * np.exp(-(misses**2) / 2)
    # Each track votes once, with whichever box suits the shift best.
    votes = np.maximum.reduceat(support, np.unique(rows, return_index=True)[1]).sum(axis=0)
    best = int(np.argmax(votes - _STEADY_VOTES * np.abs(shifts) / reach_px))
    if votes[best] < _FEWEST_VOTES:
        return None
    return float(
        np.average(across[rows, columns], weights=support[:, best] / heights[rows, 0] ** 2)
    )
