"""Windows round single people, which show each at the size that a detector sees best."""

import numpy as np

from ormot_ros.frame import Floats
from ormot_ros.geometry.ring import Ring, around, centres, sizes

_HEIGHTS = 3.3
_LEAST_ROWS = 96
_EDGE_SHARE = 0.03


def plan(ring: Ring, boxes: Floats, aspect: float) -> Floats:
    """Give a window of whole pixels for each box, inside the image but for the seam."""
    most = min(ring.height, ring.width / aspect)
    heights = (_HEIGHTS * sizes(boxes)[:, 1:]).clip(_LEAST_ROWS, most)
    extents, middles = heights * [aspect, 1], centres(boxes)
    inside = middles.clip(extents / 2, [ring.width, ring.height] - extents / 2)
    if ring.wraps:
        inside[:, 0] = middles[:, 0]
    return around(inside, extents).round()


def region(ring: Ring, windows: Floats) -> Floats:
    """Give what each window shows, short of the edges that cut people off."""
    is_border = windows == [0, 0, ring.width, ring.height]
    is_border[:, ::2] &= not ring.wraps
    inner = around(centres(windows), sizes(windows) * (1 - 2 * _EDGE_SHARE))
    return np.where(is_border, windows, inner)
